"""Makes classes of a `.java` file, with the `javac` on the PATH."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from verifier.classpath.translated import TranslatedClass, TranslatedFile
from verifier.engine.environment import Environment
from verifier.findings.fault import InputError

_PATIENCE_SECONDS = 120
# No annotation processor may run: that would execute code from the class path.
_OPTIONS = ("-g", "-proc:none", "-encoding", "UTF-8", "-Xprefer:source")
# For so short a run, the JVM's second compiler costs more than it saves.
_QUICK_START = "-J-XX:TieredStopAtLevel=1"
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)")
_PACKAGE = re.compile(r"\s*package\s+([\w$.]+)")
_DECLARATION = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")


def compile_java(path: str, environment: Environment, *, with_neighbours: bool) -> TranslatedFile:
    """The file's main class comes first. Its neighbours are the source files beside it that it uses."""
    try:
        if not os.path.isfile(path):
            os.stat(path)
            raise InputError("this is not a regular file")
        text = _COMMENT.sub(" ", Path(path).read_text(encoding="utf-8", errors="replace"))
        with tempfile.TemporaryDirectory() as folder:
            class_path = os.pathsep.join([*environment.elements, _package_root(path, text)])
            options = [
                *_OPTIONS,
                *_release_options(environment),
                "-implicit:class" if with_neighbours else "-implicit:none",
            ]
            # javac takes a name that starts with - or @ for an option.
            file = os.path.join(os.curdir, path) if path.startswith(("-", "@")) else path
            done = _javac(*options, "-cp", class_path, "-d", folder, file)
            if done.returncode != 0:
                said = tuple(done.stdout.rstrip().expandtabs().split("\n"))
                return TranslatedFile(path, problems=(f"{path}: javac cannot compile it",), transcript=said)
            files = _main_class_first(sorted(Path(folder).rglob("*.class")), path, text)
            if not files:
                raise InputError("it declares no class")
            return TranslatedFile(path, tuple(TranslatedClass(each.read_bytes()) for each in files))
    except OSError as error:
        return TranslatedFile(path, problems=(f"{path}: {error.strerror}",))
    except InputError as error:
        return TranslatedFile(path, problems=(f"{path}: {error}",))


def _javac(*arguments: str) -> subprocess.CompletedProcess[str]:
    javac = shutil.which("javac")
    if javac is None:
        raise InputError("this is Java source, and there is no javac on the PATH to compile it")
    try:
        return subprocess.run(
            [javac, _QUICK_START, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, errors="replace", timeout=_PATIENCE_SECONDS,
        )  # fmt: skip
    except subprocess.TimeoutExpired:
        raise InputError(f"javac has not compiled it in {_PATIENCE_SECONDS} seconds") from None


def _release_options(environment: Environment) -> list[str]:
    """A javac that is older than the wanted release makes classes that suit it anyway."""
    if environment.release is None and not environment.enable_preview:
        return []
    version = re.search(r"javac (\d+)", _javac("-version").stdout)
    own = int(version[1]) if version else 0
    if environment.release is not None and environment.release < own:
        return ["--release", str(environment.release)]
    return ["--release", str(own), "--enable-preview"] if environment.enable_preview else []


def _package_root(path: str, text: str) -> str:
    """The folder above those that spell the file's package, or else its own."""
    folder, package = Path(path).absolute().parent, _PACKAGE.match(text)
    names = tuple(package[1].split(".")) if package else ()
    return str(folder.parents[len(names) - 1] if names and folder.parts[-len(names) :] == names else folder)


def _main_class_first(files: list[Path], path: str, text: str) -> list[Path]:
    """That is the class named after the file, or else the first that it declares."""
    names = [Path(path).stem, *_DECLARATION.findall(text)]
    classes = [file for file in files if file.stem != "module-info"]
    return sorted(classes, key=lambda file: names.index(file.stem) if file.stem in names else len(names))
