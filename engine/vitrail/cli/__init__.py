"""The `vitrail` command. Each subcommand is a module here, imported only when it runs."""

import importlib
import io
import logging
import sys

import click

from vitrail.problem import Problem

COMMANDS = ("play", "render", "check", "bench", "list", "devices", "monitor")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            click.echo(f"vitrail: {problem}", err=True)
            sys.exit(1)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="vitrail")
@click.pass_context
def main(ctx: click.Context) -> None:
    """A real-time VJ engine. With no command, it plays the demo."""
    # Redirected, Windows would write in a code page that lacks most scripts.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    if ctx.invoked_subcommand is None:
        ctx.invoke(importlib.import_module(f"{__name__}.play").command, considerate=True)
