"""Rewrites limits, frames and slots in a class, and puts changed classes back into their files."""
