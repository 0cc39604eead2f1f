"""Whole GLSL programs: declarations around a pass's text, and the layout of its uniforms."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vitrail.glsl.shader import Pass, Sampler, Signal, Uniform

BLOCK = "vt_block"
# What GL 3.3 promises, and macOS enforces.
MAX_SAMPLERS = 16
MAX_BLOCK_FLOATS = 16384 // 4
MAX_VARYING_FLOATS = 60 - 4  # beside `vt_uv`
# A longer fused program would be slow to load.
MAX_PROGRAM_CHARS = 60_000

COVER_FRAME = "vt_uv = vt_position * .5 + .5; gl_Position = vec4(vt_position, 0, 1);"
_SHAPE = re.compile(r"mat(?P<columns>\d)(?:x(?P<rows>\d))?|[ibu]?vec(?P<size>\d)")


@dataclass(frozen=True, slots=True)
class Source:
    """All that the driver is given, and so the key under which a program is cached."""

    vertex: str
    fragment: str


def source_of(step: Pass) -> Source:
    declared = _declare(step.uniforms, step.samplers)
    vertex = declared + step.vertex if step.vertex else f"void main() {{ {COVER_FRAME} }}"
    return Source(
        f"#version 330 core\nin vec2 vt_position;\nout vec2 vt_uv;\n{vertex}\n",
        f"#version 330 core\nin vec2 vt_uv;\nout vec4 vt_color;\n{declared}{step.fragment}\n",
    )


def layout(uniforms: Iterable[Uniform]) -> Iterator[tuple[int, Signal, bool]]:
    """Each component's std140 offset in 4-byte words, its signal, and whether it is an integer."""
    offset = 0
    for uniform in uniforms:
        shape = _SHAPE.fullmatch(uniform.type)
        rows = int(shape["rows"] or shape["columns"] or shape["size"]) if shape else 1
        padded = uniform.length > 0 or uniform.type.startswith("mat")
        offset += -offset % (4 if padded or rows == 3 else rows)
        for index, signal in enumerate(uniform.signals):
            yield offset + index // rows * 4 + index % rows, signal, uniform.type[0] in "ibu"
        offset += len(uniform.signals) // rows * 4 if padded else rows


def varying_floats(type: str, length: int = 0) -> int:
    """What a varying may take, if a driver packs it as loosely as the standard lets it."""
    shape = _SHAPE.fullmatch(type)
    if length or (shape and shape["size"] != "2"):
        return 4 * max(length, 1) * int((shape and shape["columns"]) or 1)
    return 2 if shape else 1


def _declare(uniforms: tuple[Uniform, ...], samplers: tuple[Sampler, ...]) -> str:
    members = " ".join(
        f"{each.type} {each.name}{f'[{each.length}]' if each.length else ''};" for each in uniforms
    )
    block = f"layout(std140) uniform {BLOCK} {{ {members} }};\n" if uniforms else ""
    return block + "".join(f"uniform {each.type} {each.name};\n" for each in samplers)
