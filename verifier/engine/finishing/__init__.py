"""Rewrites a class as far as the verifier accepts the result."""
