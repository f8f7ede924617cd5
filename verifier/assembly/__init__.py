"""A text form of class files, which can also state invalid ones. docs/assembler.md gives the syntax."""

from verifier.assembly.classes import AssembledClass, assemble
from verifier.assembly.tokens import AssemblyError

__all__ = ["AssembledClass", "AssemblyError", "assemble"]
