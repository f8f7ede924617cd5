"""Runs the layers above over a set of inputs: sessions, the judging of one class, and worker processes."""
