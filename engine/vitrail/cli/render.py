"""`vitrail render`"""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vitrail import settings
from vitrail.cli import options
from vitrail.problem import Problem
from vitrail.render.gpu import headless
from vitrail.render.offline import Offline
from vitrail.render.targets import Size
from vitrail.show.sound import RATE, Samples
from vitrail.target import open_target

log = logging.getLogger(__name__)

_NUMBER = re.compile(r"%(\d{0,2})d")
_VIDEOS = (".mp4", ".mov")


@click.command("render")
@click.argument("target")
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), metavar="FILE")
@click.option(
    "--frames",
    type=click.IntRange(1),
    help="How many: 1, or for a video with --audio, up to the end of the track.",
)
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
@click.option(
    "--audio",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The music that the show hears, from time 0. A video gets it as its sound.",
)
@options.settings
@options.libraries
def command(
    target: str,
    output: Path,
    frames: int | None,
    start_s: float,
    fps: float,
    size: Size,
    audio: Path | None,
    sets: tuple[str, ...],
    libraries: tuple[Path, ...],
) -> None:
    """Draws TARGET to a file: x.png keeps the last frame, x%04d.png every frame, and x.mp4 or
    x.mov is a video."""
    is_video = output.suffix.lower() in _VIDEOS
    if not is_video and output.suffix.lower() != ".png":
        raise Problem("the output must end in .png, .mp4 or .mov.", output)
    opened = open_target(target, (*libraries, *settings.load().libraries))
    offline = Offline(headless(), opened, size, sets)
    paths = dict.fromkeys(unit.path for unit in offline.board.show.units())
    for path in paths:
        for notice in opened.library.load(path).notices:
            log.warning("%s: %s", path, notice)
    if output.resolve() in (*(Path(each).resolve() for each in paths), audio and audio.resolve()):
        raise Problem("the show reads this file. Choose another name for the output.", output)
    frames = frames or (_frames_in(audio, start_s, fps) if audio and is_video else 1)
    drawn = _draw(offline, frames, start_s, fps, audio)
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        if is_video:
            _write_video(offline, drawn, output, fps, _track(audio, start_s) if audio else None)
        else:
            _write_pictures(offline, drawn, output, frames - 1)
    except OSError as error:
        raise Problem(f"cannot write it: {error.strerror}.", output) from None
    finally:
        offline.release()


def _draw(
    offline: Offline, frames: int, start_s: float, fps: float, audio: Path | None
) -> Iterator[int]:
    """Yields each frame's number while the canvas holds it."""
    if audio:
        from vitrail.control.audio import FileListener

        offline.listen = FileListener(audio).listen
    with click.progressbar(range(frames), file=sys.stderr, show_pos=True, hidden=frames < 2) as bar:
        for frame in bar:
            offline.draw(start_s + frame / fps)
            yield frame


def _write_pictures(offline: Offline, drawn: Iterator[int], output: Path, last: int) -> None:
    for frame in drawn:
        name = _NUMBER.sub(lambda found: f"{frame:0{found[1] or 1}d}", output.name)  # noqa: B023
        if name != output.name or frame == last:
            Image.fromarray(offline.renderer.read()).save(output.with_name(name), compress_level=1)


def _write_video(
    offline: Offline,
    drawn: Iterator[int],
    output: Path,
    fps: float,
    track: Iterator[Samples] | None,
) -> None:
    """A render that fails or is interrupted leaves an older file of that name as it was."""
    from vitrail.media.encoding import Movie

    draft, kind = output.with_name(f"{output.name}.part"), output.suffix[1:].lower()
    waiting: Samples = np.zeros((0, 2), np.float32)
    try:
        with (
            draft.open("wb") as file,
            closing(Movie(file, kind, offline.renderer.size, fps, track is not None)) as movie,
        ):
            for frame in drawn:
                movie.add_picture(_rgba(offline), frame)
                while track and (wanted := round((frame + 1) / fps * RATE) - movie.samples) > 0:
                    waiting = waiting if len(waiting) else next(track)
                    movie.add_sound(waiting[:wanted])
                    waiting = waiting[wanted:]
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


def _rgba(offline: Offline) -> NDArray[np.uint8]:
    canvas = offline.renderer.canvas.framebuffer
    pixels = np.frombuffer(canvas.read(components=4), np.uint8)
    return np.ascontiguousarray(pixels.reshape(canvas.height, canvas.width, 4)[::-1])


def _track(audio: Path, start_s: float) -> Iterator[Samples]:
    """The sound from `start_s` on, then silence."""
    from vitrail.media.sound_file import read_blocks

    skip = round(start_s * RATE)
    for block in read_blocks(audio):
        yield block[skip:]
        skip = max(skip - len(block), 0)
    while True:
        yield np.zeros((RATE, 2), np.float32)


def _frames_in(audio: Path, start_s: float, fps: float) -> int:
    from vitrail.media.sound_file import read_blocks

    return max(round((sum(map(len, read_blocks(audio))) / RATE - start_s) * fps), 1)
