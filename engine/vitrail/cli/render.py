"""`vitrail render`"""

import re
from pathlib import Path

import click
from PIL import Image

from vitrail import settings
from vitrail.cli import options
from vitrail.problem import Problem
from vitrail.render.gpu import headless
from vitrail.render.offline import Offline
from vitrail.target import open_target

_NUMBER = re.compile(r"%(\d{0,2})d")


@click.command("render")
@click.argument("target")
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), metavar="FILE")
@click.option("--frames", default=1, type=click.IntRange(1), show_default=True)
@click.option(
    "--time",
    "start_s",
    default=0.0,
    type=click.FloatRange(0, 1e7),
    callback=options.finite,
    metavar="SECONDS",
    help="When the first frame is.",
)
@click.option("--fps", default=60.0, type=options.FPS, callback=options.finite, show_default=True)
@click.option("--size", default="1920x1080", type=options.SIZE, show_default=True)
@options.settings
@options.libraries
def command(
    target: str,
    output: Path,
    frames: int,
    start_s: float,
    fps: float,
    size: tuple[int, int],
    sets: tuple[str, ...],
    libraries: tuple[Path, ...],
) -> None:
    """Draws TARGET to a file: x.png keeps the last frame, and x%04d.png every frame."""
    if output.suffix.lower() != ".png":
        raise Problem("the output must end in .png.", output)
    opened = open_target(target, (*libraries, *settings.load().libraries))
    offline = Offline(headless(), opened, size, sets)
    for frame in range(frames):
        offline.draw(start_s + frame / fps)
        name = _NUMBER.sub(lambda found: f"{frame:0{found[1] or 1}d}", output.name)  # noqa: B023
        if name != output.name or frame == frames - 1:
            try:
                output.parent.mkdir(parents=True, exist_ok=True)
                Image.fromarray(offline.renderer.read()).save(
                    output.with_name(name), compress_level=1
                )
            except OSError as error:
                raise Problem(f"cannot write it: {error.strerror}.", output) from None
