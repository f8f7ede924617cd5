"""Finds where a malformed class is damaged. It runs only after the reader has failed."""
