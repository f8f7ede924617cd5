"""Knows the class file format (JVMS 4)."""
