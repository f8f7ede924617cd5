"""`verify rules [NAME]`"""

import click

from verifier.cli.options import format_option
from verifier.cli.output import print_lines
from verifier.findings.catalogue import catalogue
from verifier.findings.fault import unknown_name
from verifier.report import rules


def _complete(ctx: click.Context, parameter: click.Parameter, incomplete: str) -> list[str]:
    return [name for name in catalogue() if name.startswith(incomplete)]


@click.command("rules")
@click.argument("name", required=False, shell_complete=_complete)
@format_option("text", "markdown")
def command(name: str | None, format: str) -> int:
    """List the rules, or explain the one called NAME."""
    known = catalogue()
    if name is None:
        print_lines((rules.listing if format == "text" else rules.page)(known.values()))
    elif name in known:
        print_lines((rules.entry if format == "text" else rules.section)(known[name]))
    else:
        raise unknown_name("rule", name, known)
    return 0
