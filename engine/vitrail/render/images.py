"""The textures that shaders read besides each other's output: pictures and sound."""

from collections.abc import Collection
from dataclasses import replace

import moderngl
import numpy as np
from numpy.typing import NDArray

from vitrail.glsl.shader import Sampler
from vitrail.media.pictures import pixels_for
from vitrail.render.targets import BYTES, Format, Image
from vitrail.show.sound import Sound

SOUNDS = ("wave", "fft", "sound")


def identity(sampler: Sampler) -> Sampler:
    """Equal for samplers that read the same texture."""
    return replace(sampler, name="", repeat=False)


class Images:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._images: dict[Sampler, Image] = {}
        self._heard: dict[Sampler, Sound] = {}
        self.nothing = Image(ctx, Format((1, 1), BYTES), bytes(4))

    def get(self, sampler: Sampler) -> Image:
        if identity(sampler) not in self._images:
            is_sound = sampler.source in SOUNDS
            self.put(sampler, _sound_pixels(sampler, Sound()) if is_sound else pixels_for(sampler))
        return self._images[identity(sampler)]

    def put(self, sampler: Sampler, pixels: NDArray[np.uint8] | NDArray[np.float32]) -> None:
        """Uploads pixels that were decoded elsewhere, off the frame loop."""
        shape = pixels.shape[:3] if sampler.type == "sampler3D" else pixels.shape[-3:-1]
        form = Format(shape[::-1], BYTES if pixels.dtype == np.uint8 else "f4", sampler.type)
        image = Image(self._ctx, form, np.ascontiguousarray(pixels).data)
        if sampler.filter == "mipmap":
            image.texture.build_mipmaps()
        if old := self._images.get(identity(sampler)):
            old.release()
            old.texture, old.format = image.texture, form
        else:
            self._images[identity(sampler)] = image

    def hear(self, sampler: Sampler, sound: Sound) -> None:
        if self._heard.get(sampler) is not sound:
            self._heard[sampler] = sound
            texture = self._images[sampler].texture
            assert isinstance(texture, moderngl.Texture)
            texture.write(_sound_pixels(sampler, sound))
            if sampler.filter == "mipmap":
                texture.build_mipmaps()

    def trim(self, in_use: Collection[Sampler]) -> None:
        for sampler in [each for each in self._images if each not in in_use]:
            self._images.pop(sampler).release()
            self._heard.pop(sampler, None)


def _sound_pixels(sampler: Sampler, sound: Sound) -> NDArray[np.float32]:
    if sampler.source == "sound":
        rows = sound.shadertoy.astype(np.float32) / np.float32(255)
    else:
        rows = sound.wave if sampler.source == "wave" else sound.fft
        if 0 < sampler.width < rows.shape[1]:
            edges = np.linspace(0, rows.shape[1], sampler.width + 1).astype(np.intp)
            rows = np.add.reduceat(rows, edges[:-1], axis=1) / np.diff(edges).astype(np.float32)
    pixels = np.zeros((*rows.shape, 4), np.float32)
    pixels[..., : 1 if sampler.source == "sound" else 3] = rows[..., None]
    pixels[..., 3] = 1
    return pixels
