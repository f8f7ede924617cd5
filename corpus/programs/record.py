"""Compiles the programs here and records what `java` prints. Usage: python record.py JDK_25_HOME"""

import shutil
import subprocess
import sys
from pathlib import Path

PROGRAMS = Path(__file__).parent


def transcript(out, err, status):
    return out + (f"--- standard error\n{err}" if err else "") + (f"--- status {status}\n" if status else "")


def record(jdk, folder):
    sources, classes = sorted(PROGRAMS.glob("*.java")), folder / "classes"
    shutil.rmtree(classes, ignore_errors=True)
    subprocess.run([jdk / "bin/javac", "-d", classes, *sources], check=True)
    for source in sources:
        command = [
            jdk / "bin/java",
            "-Dstdout.encoding=UTF-8",
            "-Duser.language=en",
            "-cp",
            classes,
            source.stem,
        ]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        text = transcript(done.stdout, done.stderr, done.returncode)
        (folder / f"{source.stem}.out").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]), PROGRAMS)
