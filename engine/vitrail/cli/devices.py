"""`vitrail devices`"""

from collections.abc import Callable, Sequence

import click

from vitrail.control.audio import input_names
from vitrail.control.midi import port_names
from vitrail.live.display import native
from vitrail.live.display.common import NoDisplay
from vitrail.media import camera
from vitrail.problem import Problem
from vitrail.render.gpu import headless


def _screens() -> list[str]:
    try:
        return [f"{place}  {screen}" for place, screen in enumerate(native.screens(), 1)]
    except NoDisplay:
        return []


def _gpu() -> list[str]:
    gpu = headless()
    return [f"{gpu.name}, OpenGL {gpu.ctx.info['GL_VERSION']}"]


@click.command("devices")
def command() -> None:
    """Lists screens, MIDI ports, audio inputs, cameras and the GPU."""
    kinds: dict[str, Callable[[], Sequence[str]]] = {
        "Screens": _screens,
        "MIDI ports": port_names,
        "Audio inputs": input_names,
        "Cameras": camera.names,
        "GPU": _gpu,
    }
    for title, find in kinds.items():
        try:
            lines = find() or ["none"]
        except Problem as problem:
            lines = [f"none: {problem}"]
        click.echo("\n  ".join([f"{title}:", *lines]))
