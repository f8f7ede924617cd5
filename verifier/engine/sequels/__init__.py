"""Finds what lies behind the faults of a class."""
