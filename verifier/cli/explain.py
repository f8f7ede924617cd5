"""`verify explain CLASS [METHOD]`"""

from importlib import import_module

import click

from verifier.api.explaining import explain
from verifier.cli.options import allow_missing_option, environment_options, format_option
from verifier.cli.output import complain_of, print_lines, write_lines
from verifier.engine.environment import Environment

_EXAMPLES = """\b
Examples:
  verify explain Foo.java
  verify explain Foo.class 'run(J)I'
  verify explain -cp app.jar com.acme.Main main --format html -o main.html
  verify explain Foo.class run --format dot | dot -Tsvg > run.svg

\b
Exit status: that of `verify` on the class, counting only the methods that are shown."""

_RENDERERS = {"text": "listing", "dot": "dot", "html": "page.document"}


@click.command("explain", epilog=_EXAMPLES, no_args_is_help=True)
@click.argument("cls", metavar="CLASS")
@click.argument("method", required=False, metavar="[METHOD]")
@format_option(*_RENDERERS)
@click.option("--output", "-o", type=click.Path(), metavar="FILE", help="Write to this file.")
@click.option("--infer", is_flag=True, help="Show the frames that the code alone gives, ignoring StackMapTable.")
@click.option("--links/--no-links", default=True, help="Also resolve what each instruction names. On by default.")
@click.option(
    "--source-root",
    multiple=True,
    type=click.Path(),
    metavar="DIR",
    help="Where the source files lie, if not beside the class.",
)
@click.option("--allow-unresolved", is_flag=True, help="Do not fail for missing classes.")
@allow_missing_option
@environment_options
@click.option("--jobs", type=click.IntRange(min=1), expose_value=False, hidden=True)
def command(
    *,
    cls: str,
    method: str | None,
    format: str,
    output: str | None,
    infer: bool,
    links: bool,
    source_root: tuple[str, ...],
    allow_unresolved: bool,
    allow_missing: tuple[str, ...],
    environment: Environment,
) -> int:
    """Show the stack and locals before each instruction, and the control-flow graph.

    CLASS is a class file, a .java or .jasm file, or a name on the class path. METHOD is a name, with its
    descriptor if that is ambiguous; the default is every method.
    """
    explanation = explain(cls, method, environment, infer=infer, links=links, source_roots=source_root)
    complain_of((), explanation.report.warnings)
    lines = import_module(f"verifier.report.{_RENDERERS[format]}").render(explanation)
    if output is None:
        print_lines(lines)
    else:
        sources = [explanation.source.path] if explanation.source else []
        write_lines(lines, output, sessions=[explanation.report.session], files=sources)
    return explanation.report.exit_status(allow_unresolved=allow_unresolved, allow_missing=allow_missing)
