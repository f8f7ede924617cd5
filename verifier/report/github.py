"""The report as GitHub Actions annotations."""

from collections.abc import Iterator, Sequence

from verifier.api.results import PASSED, Report, Strictness
from verifier.report.sources import container_path, source_path
from verifier.report.terminal import printable
from verifier.report.text import place_of, summary


def render(report: Report, roots: Sequence[str], strictness: Strictness) -> Iterator[str]:
    for result, finding in report.objections():
        source = source_path(result, roots)
        properties = {"file": source or container_path(result), "title": f"verify: {finding.rule}"}
        if source and finding.line:
            properties["line"] = str(finding.line)
        level = "warning" if strictness.status([finding]) == PASSED else "error"
        where = ",".join(f"{key}={_property(value)}" for key, value in properties.items())
        message = f"{finding.message} ({', '.join(place_of(result, finding)) or result.source})"
        yield f"::{level} {where}::{_data(message)}"
    for problem in report.problems:
        yield f"::error title=verify::{_data(problem)}"
    yield summary(report)


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
