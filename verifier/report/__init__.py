"""Formats results. Text from a class file stays text in every format."""
