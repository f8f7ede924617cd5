"""The one place where a text among the inputs becomes classes in memory, before a session starts."""

import os
from collections.abc import Sequence

from verifier.classpath.translated import TranslatedFile
from verifier.engine.environment import Environment

ASSEMBLER_SUFFIX = ".jasm"

# What a session is made of.
SessionInput = str | bytes | TranslatedFile


def translate(inputs: Sequence[SessionInput], environment: Environment) -> list[SessionInput]:
    """A translator is imported only for an input that needs it."""
    if not any(map(is_assembler_text, inputs)):
        return list(inputs)
    from verifier.api.assembler_texts import AssembledText, finish_texts, read_text

    texts: list[SessionInput | AssembledText] = [
        read_text(item, environment) if isinstance(item, str) and is_assembler_text(item) else item for item in inputs
    ]
    return finish_texts(texts, environment)


def is_assembler_text(item: SessionInput) -> bool:
    return (
        isinstance(item, str) and item[-len(ASSEMBLER_SUFFIX) :].lower() == ASSEMBLER_SUFFIX and not os.path.isdir(item)
    )
