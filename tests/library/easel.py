"""Draws one library shader by itself, over pictures given as arrays."""

import json
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from tests.rig.gl import isf, write
from vitrail.glsl.load import load_shader
from vitrail.render.frame import SILENCE
from vitrail.render.grouping import Fusion
from vitrail.render.offline import Offline
from vitrail.show.sound import FFT_BINS, WAVE_SAMPLES, Sound
from vitrail.target import BUNDLED, open_target

SIZE = (320, 180)
SCENES, EFFECTS, TRANSITIONS = (sorted(x.stem for x in folder.glob("*.fs")) for folder in BUNDLED)
EVERYTHING = SCENES + EFFECTS + TRANSITIONS
PATHS = {path.stem: path for folder in BUNDLED for path in folder.glob("*.fs")}

_SHOWS_PICTURE = (
    "gl_FragColor = texelFetch(picture, ivec2(isf_FragNormCoord * IMG_SIZE(picture)), 0);"
)
_SHOWS_LEVEL = "gl_FragColor = vec4(vec3(level), 1.0);"
_PLACES = {
    "scene": "/layer/2/param",
    "effect": "/layer/2/fx/{}/param",
    "transition": "/master/transition/param",
}


@cache
def bundled(name):
    return load_shader(PATHS[name])


def card(size=SIZE, opaque=False):
    """Hues, a grey ramp, a bright disc and fine lines. Unless `opaque`, it has a soft hole too,
    whose clear pixels hold a green that must never show."""
    y, x = (np.mgrid[: size[1], : size[0]] + 0.5) / size[1]
    across = x * size[1] / size[0]
    rgb = 0.45 + 0.4 * np.cos(2 * np.pi * (across[..., None] + [0, 0.33, 0.67]))
    rgb *= 1.1 - y[..., None]
    rgb[y > 0.85] = across[y > 0.85, None]
    rgb[np.hypot(x - 0.55, y - 0.4) < 0.16] = (1, 0.95, 0.8)
    rgb[(np.abs((x + y) * 5 % 1 - 0.5) < 0.07) & (across > 0.55) & (y < 0.5)] = (0.2, 0.9, 1)
    alpha = np.clip(np.hypot(x - 1.3, y - 0.65) * 12 - 1.2, float(opaque), 1)
    rgb[alpha == 0] = (0, 1, 0)
    return (np.dstack([rgb, alpha]) * 255).round().astype(np.uint8)


def second_card(size=SIZE, opaque=False):
    return card(size, opaque)[::-1, ::-1][..., [2, 1, 0, 3]]


def music():
    """One fixed moment of a chord over a bass drum."""
    t, bins = np.linspace(0, 2 * np.pi, WAVE_SAMPLES), np.arange(FFT_BINS)
    wave = (
        0.5
        + 0.2 * np.sin([3 * t, 3 * t + 1])
        + 0.1 * np.sin([7 * t, 8 * t])
        + 0.03 * np.sin(31 * t)
    )
    fft = (0.6 + 0.35 * np.cos(9 * np.log(bins + 2))) / (1 + bins / 120)
    return Sound(
        (0.6, 0.7, 0.4, 0.3, 0.2),
        wave.astype(np.float32),
        np.array([fft, fft], np.float32),
        (np.array([fft, wave[0, :FFT_BINS]]) * 255).astype(np.uint8),
    )


class Easel:
    def __init__(self, offline, shader):
        self.offline = offline
        self._place = _PLACES[shader.role].format(shader.path.stem)

    def set(self, **params):
        for name, value in params.items():
            address = "/master/crossfader" if name == "progress" else f"{self._place}/{name}"
            self.offline.board.set(address, value)
        return self

    def over(self, level, time_s=0.0, sound=SILENCE):
        """The frame over a grey backdrop, as RGB in 0..255, top row first."""
        self.offline.board.set("/layer/1/param/level", level)
        return self.offline.picture(time_s, sound).astype(int)

    def picture(self, time_s=0.0, sound=SILENCE):
        return self.over(0.0, time_s, sound)

    def alpha(self, time_s=0.0):
        return 255 - (self.over(1.0, time_s) - self.over(0.0, time_s)).max(axis=2)


@contextmanager
def easel(gpu, shader, *pictures, frame=None, fusion=Fusion.STEPS, **params):
    """`shader` is a bundled name or a Shader. Its input pictures are the cards, unless given."""
    shader = bundled(shader) if isinstance(shader, str) else shader
    size = frame or (pictures[0].shape[1::-1] if pictures else SIZE)
    path = json.dumps(str(shader.path))
    layers = {
        "scene": f"[[layer]]\nscene = {path}",
        "effect": f'[[layer]]\nscene = "first"\neffects = [{{ name = {path} }}]',
        "transition": '[[layer]]\nscene = "first"\nside = "a"\n[[layer]]\nscene = "second"\n'
        f'side = "b"\n[master]\ncrossfader = 0.45\ntransition = {path}',
    }
    if shader.role != "scene":
        pictures = pictures or (card(size), second_card(size))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files = {
            "show.toml": f'[[layer]]\nscene = "backdrop"\n{layers[shader.role]}\n',
            "backdrop.fs": isf(_SHOWS_LEVEL, {"NAME": "level", "TYPE": "float", "DEFAULT": 0}),
        }
        for name, picture in zip(("first", "second"), pictures, strict=False):
            Image.fromarray(np.uint8(picture)).save(folder / f"{name}.png", compress_level=0)
            files[f"{name}.fs"] = isf(_SHOWS_PICTURE, IMPORTED={"picture": {"PATH": f"{name}.png"}})
        write(folder, files)
        opened = open_target(str(folder / "show.toml"))
        opened.library.loaded[str(shader.path)] = shader
        offline = Offline(gpu, opened, size, ["/master/flash_guard=0"], fusion)
        try:
            yield Easel(offline, shader).set(**params)
        finally:
            offline.renderer.release()
            gpu.images.trim(set())
