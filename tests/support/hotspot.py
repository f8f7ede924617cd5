"""Asks a live HotSpot whether classes load and link. Tests get one from the `hotspot` fixture."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from verifier.classfile import utf8

JUDGE = Path(__file__).with_name("Judge.java")
OPTIONS = [
    "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx512m",
    "-XX:+IgnoreUnrecognizedVMOptions", "-Xlog:disable", "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
    "-XX:+SuppressFatalErrorMessage", "-XX:-CreateCoredumpOnCrash",
]  # fmt: skip


class Verdict(NamedTuple):
    """`verdict` is ok, rejected, unresolved or crashed; `error` is the simple name of what the JVM threw."""

    verdict: str
    error: str
    message: str


def find_jdk():
    """The home of a JDK 25, or None."""
    named = [Path(home) for name in ("VERIFY_JDK", "JAVA_HOME") if (home := os.environ.get(name))]
    return next(filter(_is_jdk_25, [*named, *sorted(Path("/usr/lib/jvm").glob("*"))]), None)


def _is_jdk_25(home):
    release = home / "release"
    return release.is_file() and 'JAVA_VERSION="25' in release.read_text() and (home / "bin/javac").exists()


class HotSpot:
    """One JVM for any number of questions. Use it in a `with` statement.

    A group maps internal names to class files. Its first class is judged; the others can be loaded.
    `jdk` may be of any release from 8.
    """

    def __init__(self, jdk):
        self._classes = tempfile.TemporaryDirectory()
        subprocess.run([jdk / "bin/javac", "-d", self._classes.name, JUDGE], check=True)
        self._command = [jdk / "bin/java", *OPTIONS, "-cp", self._classes.name, JUDGE.stem]
        self._start()

    def _start(self):
        self._jvm = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.release = int(self._jvm.stdout.readline())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._jvm.communicate()
        self._classes.cleanup()

    def verdict(self, group, *, runs=False):
        """If it `runs`, the class's `static run()V` is called too, and what that throws is the error."""
        request = [bytes([len(group)])]
        for name, data in group.items():
            raw = utf8.encode(name)
            request += [len(raw).to_bytes(2), raw, len(data).to_bytes(4), data]
        self._jvm.stdin.write(b"".join(request) + bytes([runs]))
        self._jvm.stdin.flush()
        answer = self._jvm.stdout.readline().decode().removesuffix("\n")
        if answer:
            return Verdict(*answer.replace("\f", "\n").split("\t"))
        # A few odd hierarchies crash HotSpot itself, which then has no verdict to compare with.
        self._jvm.communicate()
        crash = Verdict("crashed", "crash", f"the JVM ended with status {self._jvm.returncode}")
        self._start()
        return crash

    def verdicts(self, groups):
        return [self.verdict(group) for group in groups]


def group_of(classes):
    """The group for what `assemble` returns."""
    return {cls.name: cls.data for cls in classes}
