"""Concrete execution. It shares the decoder with the verifier, and no typing rule or stack effect."""
