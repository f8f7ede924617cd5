"""Loads the cases in corpus/. Run as `python -m support.corpus`, it records HotSpot's verdicts in them."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from support.hotspot import HotSpot, find_jdk, group_of

from verifier.assembly import assemble
from verifier.findings.catalogue import catalogue

CORPUS = Path(__file__).parents[2] / "corpus"
RECORD = re.compile(r"^; hotspot (\d+): ?(.*)$", re.MULTILINE)
EXPECTATION = re.compile(r"; expect((?: \d+)*): ([\w-]+)")
TWIN = re.compile(r"^.*; twin:(.*)$", re.MULTILINE)


class Case(NamedTuple):
    """One file at one class version. `recorded` is "ok", or the error that HotSpot threw; `lints` are to be on."""

    name: str
    version: int
    text: str
    recorded: str
    lints: list[str]

    def __str__(self):
        return f"{self.name}@{self.version}"

    @property
    def runs(self):
        """Whether the case is about links, so that HotSpot is to call its `run` method."""
        return self.name.startswith("links/")

    def classes(self):
        return assemble(self.text, self.version)

    def expectations(self):
        """The rule and line of each expected finding."""
        return [
            (rule, number)
            for number, line in enumerate(self.text.split("\n"), 1)
            for versions, rule in EXPECTATION.findall(line)
            if not versions or str(self.version) in versions.split()
        ]

    def twin(self):
        """The passing case beside this one, or None."""
        text, replaced = TWIN.subn(r"\1", self.text)
        twin = self._replace(name=f"{self.name}~twin", text=EXPECTATION.sub("", text), recorded="ok")
        return twin if replaced else None

    def ask(self, hotspot):
        return hotspot.verdict(group_of(self.classes()), runs=self.runs).error or "ok"


def cases_in(path):
    name, text = f"{path.parent.name}/{path.stem}", path.read_text(encoding="utf-8")
    lints = [rule for _, rule in EXPECTATION.findall(text) if catalogue()[rule].lint]
    return [Case(name, int(version), text, recorded, lints) for version, recorded in RECORD.findall(text)]


def files():
    return sorted(CORPUS.glob("*/*.jasm"))


def cases():
    """Every file at each of its versions, and the twins."""
    written = [case for path in files() for case in cases_in(path)]
    return written + [twin for case in written if (twin := case.twin())]


def record(path, hotspot):
    verdicts = {case.version: case.ask(hotspot) for case in cases_in(path)}
    text = RECORD.sub(lambda row: f"; hotspot {row[1]}: {verdicts[int(row[1])]}", path.read_text(encoding="utf-8"))
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    with HotSpot(find_jdk() or sys.exit("set VERIFY_JDK to the home of a JDK 25")) as jvm:
        for file in files():
            record(file, jvm)
