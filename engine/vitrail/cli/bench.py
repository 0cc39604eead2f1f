"""`vitrail bench`"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from vitrail import settings
from vitrail.cli import options
from vitrail.render.gpu import headless
from vitrail.render.profile import Profile, profile
from vitrail.target import open_target


@click.command("bench")
@click.argument("target")
@click.option("--frames", default=60, type=click.IntRange(1, 100_000), show_default=True)
@click.option("--size", default="1920x1080", type=options.SIZE, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Prints one object.")
@options.settings
@options.libraries
def command(
    target: str,
    frames: int,
    size: tuple[int, int],
    as_json: bool,
    sets: tuple[str, ...],
    libraries: tuple[Path, ...],
) -> None:
    """Draws TARGET as fast as it can, and prints its times, by layer and effect."""
    libraries = (*libraries, *settings.load().libraries)
    found = profile(headless(), lambda: open_target(target, libraries), size, sets, frames)
    click.echo(json.dumps(asdict(found)) if as_json else "\n".join(_lines(found)))


def _lines(found: Profile) -> Iterator[str]:
    width, height = found.size
    yield f"{found.frames} frames at {width}x{height} on {found.gpu}"
    yield (
        f"{found.frame_ms:.2f} ms a frame ({found.fps:.0f} fps), in {found.passes} "
        f"{'pass' if found.passes == 1 else 'passes'}. "
        f"The mean is {found.mean_ms:.2f} ms, 99% are within {found.p99_ms:.2f}, "
        f"and the longest took {found.max_ms:.2f}."
    )
    yield "\nEach shader in passes of its own, in ms. Sharing a pass makes the frame cheaper."
    for layer in found.layers:
        yield f"{layer.ms:8.2f}  {layer.address} {layer.name}".rstrip()
        for shader in layer.shaders:
            note = "" if shader.is_drawn else ", not drawn"
            yield f"{shader.ms:8.2f}      {shader.name} ({shader.role}{note})"
