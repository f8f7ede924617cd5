"""Verification types, the lattice that orders them, and the frames that hold them."""
