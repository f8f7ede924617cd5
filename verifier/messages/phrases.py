"""Finds rules by the words of the JVM."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from verifier.findings.catalogue import Rule, catalogue

GAP = "..."


class _Phrase(NamedTuple):
    """`rank` is its place among those of its rule, which lists the most typical first."""

    rule: Rule
    text: str
    rank: int


def known_errors() -> list[str]:
    return sorted({error for rule in catalogue().values() for error in rule.jvm})


def rules_for_line(line: str) -> list[Rule]:
    """For a phrase, some words of one, the name of an error, or a whole line of a log. The likeliest comes first."""
    named = re.search(rf"\b({'|'.join(known_errors())})\b:?", line)
    thrown, words = (named[1], line[named.end() :]) if named else (None, line)
    if found := rules_for(thrown, words) if words.strip() else []:
        return found
    words = _folded(words)
    partial = [phrase for phrase in _phrases(thrown) if " " in words and words in _folded(phrase.text)]
    return _rules_of(partial or (list(_phrases(thrown)) if thrown else []))


def rules_for(thrown: str | None, headline: str) -> list[Rule]:
    """Those with the longest phrase that fits. One that has no words of its own fits only if the error is known."""
    headline = _folded(headline)
    fits = [each for each in _phrases(thrown) if (thrown or each.text != GAP) and _fits(each.text, headline)]
    longest = max(map(_weight, fits), default=0)
    return _rules_of([phrase for phrase in fits if _weight(phrase) == longest])


def _phrases(thrown: str | None) -> Iterator[_Phrase]:
    for rule in catalogue().values():
        for error, texts in rule.jvm.items():
            if thrown in (None, error):
                yield from (_Phrase(rule, text, rank) for rank, text in enumerate(texts))


def _rules_of(phrases: list[_Phrase]) -> list[Rule]:
    return list({each.rule.name: each.rule for each in sorted(phrases, key=lambda each: each.rank)}.values())


def _weight(phrase: _Phrase) -> int:
    return len(phrase.text.replace(GAP, ""))


def _fits(phrase: str, headline: str) -> bool:
    for words in _folded(phrase).split(GAP):
        start = headline.find(words.strip())
        if start < 0:
            return False
        headline = headline[start + len(words.strip()) :]
    return True


def _folded(text: str) -> str:
    return " ".join(text.lower().split())
