"""The options that the commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from verifier.cli.settings import apply_settings
from verifier.engine.environment import Environment

Command = Callable[..., int]

_ENVIRONMENT_OPTIONS = [
    click.option(
        "--class-path", "-cp", "--classpath", "class_path", multiple=True, metavar="PATHS",
        help="Where to look classes up, as java reads it (dir/* too). They are not verified.",
    ),
    click.option(
        "--jdk", type=click.Path(), metavar="HOME",
        help="Take the platform's classes from this JDK instead of the bundled index of JDK 25.",
    ),
    click.option(
        "--release", type=click.IntRange(1, 65_491), metavar="N", help="Refuse the class versions that Java N refuses."
    ),
    click.option("--enable-preview", is_flag=True, help="With --release, accept that release's preview classes."),
    click.option(
        "--config", type=click.Path(), metavar="FILE", is_eager=True, expose_value=False, callback=apply_settings,
        help="Read settings from this file, or 'none'. Default: the nearest verify.toml or pyproject.toml.",
    ),
]  # fmt: skip

jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Use at most N processes. Default: one a core."
)
exclude_option = click.option(
    "--exclude", multiple=True, metavar="GLOB", help="Skip classes whose name or path matches, as in com/acme/gen/*."
)


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option("--format", type=click.Choice(formats), default=formats[0], show_default=True)


def environment_options(command: Command) -> Command:
    """Adds the options that describe the JVM, and passes them on as `environment`."""

    @functools.wraps(command)
    def with_environment(
        class_path: tuple[str, ...], jdk: str | None, release: int | None, enable_preview: bool, **others: Any
    ) -> int:
        with Environment(class_path, jdk=jdk, release=release, enable_preview=enable_preview) as environment:
            return command(environment=environment, **others)

    decorated: Command = with_environment
    for option in reversed(_ENVIRONMENT_OPTIONS):
        decorated = option(decorated)
    return decorated
