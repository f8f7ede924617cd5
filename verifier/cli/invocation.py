"""What one call of the command line has read before any command starts."""

import click


class Invocation:
    """The options of `main` are the settings. `settings_file` is known only if it sets something for this command."""

    def __init__(self, main: click.Command) -> None:
        self.main = main
        self.files_read: list[str] = []
        self.settings_file: str | None = None


def current_invocation() -> Invocation:
    invocation: Invocation = click.get_current_context().obj
    return invocation
