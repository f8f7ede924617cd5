"""`verify explain` as one self-contained page."""
