"""Textures, and those that can be drawn into."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import moderngl

Size = tuple[int, int]
AnyTexture = moderngl.Texture | moderngl.Texture3D | moderngl.TextureCube

# Between steps: 16 bits, so that dark fades do not band, and clamped to 0..1 by the format.
PICTURE = "nu2"
BYTES = "f1"
DEPTHS = {"u8": BYTES, "f16": "f2", "f32": "f4"}


class Format(NamedTuple):
    size: tuple[int, ...]
    dtype: str = PICTURE
    type: str = "sampler2D"
    components: int = 4


def is_power_of_two(side: int) -> bool:
    return not side & (side - 1)


def tiny(form: Format) -> Format:
    """Small, but the same to a driver: llvmpipe specialises on sides that are a power of two."""
    return form._replace(size=tuple(4 if is_power_of_two(side) else 3 for side in form.size))


class Image:
    """A texture that a pass can read. Plans hold the Image, so its texture can be exchanged."""

    count = 0  # of those not yet released, so that a leak shows

    def __init__(self, ctx: moderngl.Context, form: Format, data: bytes | memoryview | None = None):
        Image.count += 1
        self.format = form
        width, height, *depth = form.size
        self.texture: AnyTexture
        if form.type == "samplerCube":
            self.texture = ctx.texture_cube((width, height), 4, data, dtype=form.dtype)
        elif form.type == "sampler3D":
            self.texture = ctx.texture3d((width, height, depth[0]), 4, data, dtype=form.dtype)
        else:
            self.texture = ctx.texture((width, height), form.components, data, dtype=form.dtype)

    def release(self) -> None:
        Image.count -= 1
        self.texture.release()


class Target(Image):
    texture: moderngl.Texture

    def __init__(self, ctx: moderngl.Context, form: Format) -> None:
        super().__init__(ctx, form)
        self.framebuffer = ctx.framebuffer([self.texture])

    def swap(self, other: "Target") -> None:
        self.__dict__, other.__dict__ = other.__dict__, self.__dict__

    def release(self) -> None:
        self.framebuffer.release()
        super().release()


class Targets:
    """Targets by key, made when first asked for."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._made: dict[Hashable, Target] = {}

    def get(self, key: Hashable, form: Format, cleared: bool = False) -> Target:
        """An existing target keeps its format: resizing a buffer needs a draw."""
        if key not in self._made:
            self._made[key] = Target(self._ctx, form)
            if cleared:
                self._made[key].framebuffer.clear()
        return self._made[key]

    def keys(self) -> list[Hashable]:
        return list(self._made)

    def release(self, keys: Iterable[Hashable]) -> None:
        for key in keys:
            self._made.pop(key).release()
