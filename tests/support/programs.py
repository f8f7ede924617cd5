"""The Java programs in corpus/programs."""

from support.corpus import CORPUS

PROGRAMS = CORPUS / "programs"
CLASSES = PROGRAMS / "classes"
NAMES = sorted(source.stem for source in PROGRAMS.glob("*.java"))
