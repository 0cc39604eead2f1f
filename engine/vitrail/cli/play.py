"""`vitrail play`"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from vitrail import settings
from vitrail.cli import options
from vitrail.live.messages import Options
from vitrail.live.supervisor import Supervisor

_PORT = click.IntRange(0, 65535)
_OF_THE_MACHINE = [
    click.option("--screen", metavar="NAME", help="The screen to cover; see `vitrail devices`."),
    click.option("--audio", metavar="DEVICE_OR_FILE", help="The sound to move with."),
    click.option(
        "--mapping",
        "mappings",
        multiple=True,
        metavar="NAME_OR_FILE",
        help="A mapping. Repeatable.",
    ),
    options.libraries,
    click.option("--osc-port", type=_PORT, metavar="N", help="[default: 9000]"),
    click.option("--http-port", type=_PORT, metavar="N", help="[default: 9001]"),
    click.option("--lan/--no-lan", default=None, help="Lets other machines control the show."),
    click.option(
        "--sender",
        "senders",
        multiple=True,
        metavar="ADDRESS",
        help="With --lan, only these. Repeatable.",
    ),
    click.option(
        "--feedback", multiple=True, metavar="HOST:PORT", help="Sends OSC feedback. Repeatable."
    ),
    click.option("--link/--no-link", default=None, help="Joins an Ableton Link session."),
]


def _machine_options(command: Any) -> Any:
    for option in reversed(_OF_THE_MACHINE):
        command = option(command)
    return command


@click.command("play")
@click.argument("target", required=False)
@click.option("--window", type=options.SIZE, help="Plays in a window of this size.")
@click.option("--headless", is_flag=True, help="Plays with no window.")
@click.option("--size", type=options.SIZE, help="The canvas. [default: the output's size]")
@click.option(
    "--fps",
    type=options.FPS,
    callback=options.finite,
    help="[default: the screen's rate; about 30 with no GPU]",
)
@options.settings
@click.option("--blackout", is_flag=True, help="Starts dark.")
@click.option("--fresh", is_flag=True, help="Does not resume after a crash or a power cut.")
@click.option(
    "--restore",
    type=click.IntRange(0),
    default=0,
    is_flag=False,
    flag_value=1,
    metavar="[N]",
    help="Brings back unsaved work: the newest, or the Nth newest.",
)
@click.option("--browser/--no-browser", default=True, help="Whether to open the console.")
@_machine_options
@click.option(
    "--save-settings", is_flag=True, help="Keeps the options from --screen on for later runs."
)
def command(save_settings: bool, considerate: bool = False, **given: Any) -> None:
    """Plays TARGET: a show file, a shader, a library name or a folder. With none, the demo."""
    machine = {name: given.pop(name) for name in settings.Settings.__dataclass_fields__}
    saved = settings.load()
    chosen = replace(saved, **{name: x for name, x in machine.items() if x not in (None, ())})
    libraries: tuple[Path, ...] = (*machine["libraries"], *saved.libraries)
    chosen = replace(chosen, libraries=tuple(dict.fromkeys(libraries)))
    if save_settings:
        click.echo(f"Saved {settings.save(chosen)}.", err=True)
    Supervisor(Options(chosen, considerate=considerate, **given)).run()
