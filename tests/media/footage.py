"""Clips that the ffmpeg program makes, and what it decodes from them."""

import json
import subprocess

import numpy as np

from tests.rig.gl import write
from vitrail.media.shelf import cued
from vitrail.render.frame import Renderer
from vitrail.render.offline import Offline, compile_shader
from vitrail.show.model import Show
from vitrail.target import open_target

SIZE = (64, 48)
H264 = "-c:v libx264 -crf 12 -pix_fmt yuv420p"
UNGUARDED = "/master/flash_guard=off"


def ffmpeg(*words, data=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, words)]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def ffprobe(path):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-count_frames", path]
    done = subprocess.run(command, capture_output=True, check=True)
    return {each["codec_type"]: each for each in json.loads(done.stdout)["streams"]}


def encode(path, frames, options=H264, fps=30):
    """`frames` is RGBA, top row first."""
    height, width = frames.shape[1:3]
    raw = ["-f", "rawvideo", "-pix_fmt", "rgba", "-s", f"{width}x{height}", "-r", fps, "-i", "-"]
    ffmpeg(*raw, *options.split(), path, data=frames.tobytes())
    return path


def decode(path, size=SIZE, before=""):
    exact = ["-sws_flags", "accurate_rnd+full_chroma_int", "-fps_mode", "passthrough"]
    raw = ffmpeg(*before.split(), "-i", path, *exact, "-f", "rawvideo", "-pix_fmt", "rgba", "-")
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 4)


def patches(size=SIZE, alpha=False):
    """Four by three flat colours."""
    colours = np.random.default_rng(3).integers(0, 256, (3, 4, 4), np.uint8)
    colours[0, :, :3] = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]
    colours[2, 0, :3] = 0
    colours[..., 3] = [255, 0, 128, 200] if alpha else 255
    return colours[np.arange(size[1]) * 3 // size[1]][:, np.arange(size[0]) * 4 // size[0]]


def centres(picture, across=4, down=3):
    height, width = picture.shape[:2]
    rows, columns = (
        (2 * np.arange(n) + 1) * x // (2 * n) for n, x in ((down, height), (across, width))
    )
    return picture[rows][:, columns].astype(float)


def numbered(count):
    """Each frame shows its number in binary, as eight stripes."""
    frames = np.full((count, SIZE[1], SIZE[0], 4), 255, np.uint8)
    bits = np.arange(count)[:, None] >> (np.arange(SIZE[0]) // 8) & 1
    frames[..., :3] = bits[:, None, :, None] * 255
    return frames


def number_in(picture):
    return int(sum((x > 127) << n for n, x in enumerate(centres(picture, 8, 1)[0, :, 1])))


def offline(gpu, target, *settings, size=SIZE):
    return Offline(gpu, open_target(str(target)), size, [UNGUARDED, *settings])


def show_file(folder, text):
    write(folder, {"show.toml": text})
    return folder / "show.toml"


class Live:
    """A renderer that never waits, as the stage has, on a clock that the test moves."""

    def __init__(self, gpu, target):
        self.now = 0.0
        self.board = open_target(str(target)).board(lambda: self.now)
        self.renderer = Renderer(gpu, SIZE, patient=False)
        self.players = self.renderer.players
        shows = (self.board.show, *(cue.look for cue in self.board.cues))
        paths = {unit.path for show in shows for unit in show.units(listed=True)}
        self.players.named = {path: self.board.library.load(path) for path in paths}
        self.players.cued = cued(self.board.cues)
        for shader in self.players.named.values():
            compile_shader(gpu, shader)

    def picture(self, step_s=0.0):
        self.now += step_s
        self.board.tick()
        if isinstance(changes := self.board.take_changes(), Show):
            self.renderer.load(changes, self.players.named)
        else:
            self.renderer.apply(changes)
        self.renderer.draw(self.now)
        return self.renderer.read()
