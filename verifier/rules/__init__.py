"""The typing rule of every instruction, written once. A rule changes a Step, and never sees the graph."""
