"""Reads what a jar says of itself."""
