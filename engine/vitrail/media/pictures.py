"""Still pictures for samplers: read from files, or generated where a shader's own are missing."""

import zlib
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from vitrail.glsl.shader import Sampler
from vitrail.problem import Problem

Pixels = NDArray[np.uint8]
Field = NDArray[np.float64]
MAX_SIDE_PX = 8192


def pixels_for(sampler: Sampler) -> Pixels:
    """RGBA with row 0 at the bottom: (h, w, 4), (6, h, w, 4) for a cube, (d, h, w, 4) for 3D."""
    if sampler.type == "sampler3D":
        return _noise((32, 32, 32))
    if sampler.type == "samplerCube":
        if len(sampler.files) != 6:
            return _sky()
        faces = [open_picture(path) for path in sampler.files]
        side = faces[0].width
        return np.stack([np.asarray(face.resize((side, side))) for face in faces])
    if sampler.files:
        rows = np.asarray(open_picture(sampler.files[0]))
        return np.ascontiguousarray(rows[::-1] if sampler.upright else rows)
    if sampler.ref == "keyboard":
        return np.zeros((3, 256, 4), np.uint8)
    if sampler.ref == "black":
        return np.zeros((1, 1, 4), np.uint8)
    if sampler.ref == "texture":
        return _stone()
    if sampler.ref == "noise-small":
        return _noise((64, 64))
    if "noise" in sampler.ref.lower() or sampler.ref.startswith("iChannel"):
        return _noise((256, 256))
    if sampler.ref.startswith("card "):
        return test_card(*map(int, sampler.ref.split()[1:]))
    return test_card(640, 360, 1 + zlib.crc32(sampler.ref.encode()) % 3)


@lru_cache(maxsize=8)
def test_card(width: int, height: int, variant: int = 0) -> Pixels:
    """An opaque landscape with gradients, edges, fine lines and every hue. Row 0 is the bottom."""
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    turn = variant * 0.29
    picture = _hue(0.08 + turn - 0.45 * (y - 0.35)) * (1.15 - 0.6 * y)[..., None]

    def paint(depth: Field, colour: Field | tuple[float, ...]) -> None:
        cover = np.clip(depth * height + 0.5, 0, 1)[..., None]
        picture[...] += (np.asarray(colour) - picture) * cover

    sun = np.hypot((x - (0.3 + 0.4 * (variant % 2))) * width / height, y - 0.68)
    paint(0.17 - sun, (1.0, 0.97, 0.85))
    for index, level in enumerate((0.5, 0.4, 0.3)):
        ridge = 0.07 * np.sin(x * (7 + 3 * index) + 2 * index + variant) + 0.02 * np.sin(x * 31)
        paint(level + ridge - y, _hue(0.6 + turn + 0.2 * x) * (0.6 - 0.24 * index))
    checks = (np.floor(x * 32) + np.floor(y * 18)) % 2
    paint(1 / 6 - y, (checks * x)[..., None])
    paint(1 / 18 - y, _hue(x + turn) ** 2)
    return _opaque(picture)


def _hue(turns: Field) -> Field:
    return np.asarray(0.55 + 0.45 * np.cos(2 * np.pi * (turns[..., None] - np.arange(3) / 3)))


def _opaque(colours: Field) -> Pixels:
    rgba = np.concatenate([colours, np.ones_like(colours[..., :1])], axis=-1)
    return np.asarray(np.clip(rgba, 0, 1) * 255 + 0.5, np.uint8)


def open_picture(path: Path) -> Image.Image:
    try:
        with Image.open(path) as image:
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I;16"):
                upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            result = upright.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise Problem(f"cannot read the picture: {error}", path) from None
    result.thumbnail((MAX_SIDE_PX, MAX_SIDE_PX))
    return result


@lru_cache
def _noise(shape: tuple[int, ...]) -> Pixels:
    pixels = np.random.default_rng(1).integers(0, 256, (*shape, 4), np.uint8)
    if len(shape) == 2:
        # Shadertoy's 3D noise functions read the next slice from green, which is red moved over.
        pixels[..., 1::2] = np.roll(pixels[..., ::2], (17, 37), (0, 1))
    return pixels


@lru_cache
def _stone() -> Pixels:
    """Clouds that tile, in earthy colours, as most of Shadertoy's photographs are."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(256), np.fft.fftfreq(256)))
    white = np.random.default_rng(2).normal(size=(256, 256))
    clouds = np.fft.ifft2(np.fft.fft2(white) / (frequency + 0.01) ** 1.3).real
    shade = 0.5 + 0.16 * (clouds - clouds.mean()) / clouds.std()
    return _opaque(shade[..., None] * np.array([1.0, 0.88, 0.74]))


@lru_cache
def _sky() -> Pixels:
    s, t = np.meshgrid(*[(np.arange(128) + 0.5) / 64 - 1] * 2)
    one = np.ones_like(s)
    faces = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    ray = np.array(faces).transpose(0, 2, 3, 1)
    ray /= np.linalg.norm(ray, axis=-1, keepdims=True)
    stops = [-1.0, -0.05, 0.02, 0.4, 1.0]
    colours = [
        (0.1, 0.3, 0.95, 0.45, 0.2),
        (0.09, 0.26, 0.85, 0.62, 0.35),
        (0.08, 0.2, 0.75, 0.85, 0.7),
    ]
    sky = np.stack([np.interp(ray[..., 1], stops, channel) for channel in colours], axis=-1)
    return _opaque(sky + np.maximum(ray @ np.array([0.6, 0.53, 0.6]), 0)[..., None] ** 60)
