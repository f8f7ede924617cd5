"""The Java programs in corpus/programs, and small classes to run."""

import os
import subprocess
import sys
from pathlib import Path

from support.corpus import CORPUS

import verifier
from verifier.assembly import assemble

ROOT = Path(verifier.__file__).parents[1]
PROGRAMS = CORPUS / "programs"
CLASSES = PROGRAMS / "classes"
NAMES = sorted(source.stem for source in PROGRAMS.glob("*.java"))


def class_bytes(text, version=49):
    """Version 49 needs no frames."""
    return [cls.data for cls in assemble(text, version)]


def write_classes(folder, text, version=49):
    """Returns the file of the first."""
    classes = assemble(text, version)
    for cls in classes:
        (folder / f"{cls.name}.class").write_bytes(cls.data)
    return folder / f"{classes[0].name}.class"


def command(*arguments, root=ROOT, cwd=None):
    """`verify`, from the package that lies in `root`."""
    line = [sys.executable, "-P", "-m", "verifier", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(root)}
    return subprocess.run(line, capture_output=True, encoding="utf-8", env=environment, cwd=cwd)
