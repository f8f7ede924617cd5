"""Prints a class file as the text from which the assembler makes the same bytes."""
