"""The report for people."""

from collections import Counter
from collections.abc import Callable, Iterator

from verifier.api.results import Report
from verifier.findings.records import BASELINE, IGNORED, WARNING, ClassResult, Finding, Limit
from verifier.findings.traits import OK, REJECTED, TRAITS, UNRESOLVED, leaves_open, traits_of
from verifier.report.terminal import coloured, columns, counted, printable

# Further lines on a finding, by the position of its class in the report.
Explainer = Callable[[int, Finding], list[str]]

_MOST_MISSING = 12
_MOST_REPEATS = 3


def render(report: Report, explain: Explainer | None = None) -> Iterator[str]:
    if len(report.classes) == 1 and report.classes[0].methods:
        yield from _method_table(report.classes[0])
    is_alone = len(report.classes) == 1
    seen: Counter[str] = Counter()
    for position, result in enumerate(report.classes):
        for finding in result.findings:
            seen[finding.rule] += 1
            is_repeat = traits_of(finding.rule).is_wholesale and seen[finding.rule] > _MOST_REPEATS
            if (finding.missing is None or is_alone) and not is_repeat:
                yield from finding_lines(result, finding)
                yield from explain(position, finding) if explain else ()
                yield ""
    for rule, traits in TRAITS.items():
        if traits.is_wholesale and seen[rule] > _MOST_REPEATS:
            yield f"{rule}: {counted(seen[rule] - _MOST_REPEATS, 'more class')}; --format json lists all"
            yield ""
    yield from missing_classes(report)
    if report.classes or report.excluded:
        yield summary(report)


def finding_lines(result: ClassResult, finding: Finding) -> list[str]:
    label = UNRESOLVED if leaves_open(finding.rule) else finding.severity
    return [
        f"{coloured(f'{label}[{finding.rule}]', label)}: {printable(finding.message)}",
        f"  --> {printable(result.source)}{''.join(f', {printable(part)}' for part in place_of(result, finding))}",
    ]


def place_of(result: ClassResult, finding: Finding) -> list[str]:
    parts = [".".join(filter(None, [result.name, finding.method]))]
    if finding.offset is not None:
        parts.append(f"offset {finding.offset}")
    if finding.line is not None:
        parts.append(f"{result.source_file}:{finding.line}" if result.source_file else f"line {finding.line}")
    return [part for part in parts if part]


def _method_table(result: ClassResult) -> Iterator[str]:
    yield f"{printable(result.name or '')} in {printable(result.source)}"
    yield from columns(
        [("method", "verdict", "max_stack", "max_locals")]
        + [
            (
                printable(each.name + each.descriptor),
                coloured(each.verdict),
                _limit(each.max_stack),
                _limit(each.max_locals),
            )
            for each in result.methods
        ]
    )
    yield ""


def _limit(limit: Limit) -> str:
    return f"declared {limit.declared}, computed {'?' if limit.computed is None else limit.computed}"


def missing_classes(report: Report) -> Iterator[str]:
    missing = Counter(finding.missing for _, finding in report.findings() if finding.missing is not None)
    if not missing:
        return
    yield f"{coloured('missing', UNRESOLVED)}: {counted(len(missing), 'class')} that the JVM would load"
    yield from columns(
        [
            (printable(name), f"needed by {counted(count, 'class')}")
            for name, count in missing.most_common(_MOST_MISSING)
        ]
    )
    if len(missing) > _MOST_MISSING:
        yield f"  and {len(missing) - _MOST_MISSING:,} more; --format json lists all"
    in_jdk = any(name.startswith(("java/", "javax/", "jdk/", "sun/", "com/sun/")) for name in missing)
    yield f"  Supply them with --class-path{' or --jdk' * in_jdk}, or let them pass with --allow-unresolved."
    yield ""


def summary(report: Report) -> str:
    verdicts, exemptions = report.verdicts(), report.exemptions()
    tally = [f"{verdicts[kind]:,} {coloured(kind)}" for kind in (OK, REJECTED, UNRESOLVED) if verdicts[kind]]
    warnings = sum(finding.severity == WARNING for _, finding in report.findings())
    notes = [
        (report.is_inferred, "by inference, without the declared frames"),
        (warnings, counted(warnings, "warning")),
        (report.excluded, f"{counted(report.excluded, 'class')} excluded"),
        (exemptions[IGNORED], f"{counted(exemptions[IGNORED], 'finding')} ignored"),
        (exemptions[BASELINE], f"{counted(exemptions[BASELINE], 'finding')} already in the baseline"),
        (len(report.problems), f"{counted(len(report.problems), 'input')} not read"),
        (report.settings_file, f"settings from {printable(report.settings_file or '')}"),
    ]
    head = counted(len(report.classes), "class") + (f": {', '.join(tally)}" if tally else "")
    return "; ".join([head, *(note for count, note in notes if count)])
