"""Converts classes to or from text, even invalid ones."""

from verifier.assembly.classes import AssembledClass, assemble
from verifier.assembly.tokens import AssemblyError

__all__ = ["AssembledClass", "AssemblyError", "assemble"]
