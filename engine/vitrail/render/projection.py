"""The last step: from the canvas to a screen."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import moderngl
import numpy as np

from vitrail.glsl.fuse import DITHER
from vitrail.media.card import alignment_card
from vitrail.param import Value
from vitrail.render import placement
from vitrail.render.gpu import Gpu
from vitrail.render.programs import Sampling
from vitrail.render.targets import BYTES, Format, Image, Size, Target
from vitrail.show.model import MASTER
from vitrail.show.output import CANVAS, CORNERS, PASSING, SIDES, TEST_CARD, VENUE

_SETTINGS = {**VENUE, TEST_CARD: PASSING[TEST_CARD]}
_BLACKOUT = f"{MASTER}/blackout"
_KEYS = (*_SETTINGS, CANVAS, _BLACKOUT)
# With these at their defaults, the picture is only moved.
_FINISH = [x for x in VENUE if x.split("/")[2] in ("corner", "mask", "brightness", "gamma", "trim")]

_VERTEX = """
uniform mat3 to_frame;
uniform vec4 crop;
out vec3 ray;
out vec2 straight;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    ray = to_frame * vec3(corner, 1);
    straight = crop.xy + crop.zw * ray.xy;
    gl_Position = vec4(corner * 2. - 1., 0, 1);
}
"""
_FRAGMENT = """
uniform sampler2D picture;
uniform vec4 crop, mask;
uniform vec3 gain;
uniform float roundness, softness, aspect, power;
in vec3 ray;
in vec2 straight;
out vec4 color;

vec4 tap(vec2 uv) { return textureLod(picture, uv, 0.); }

vec4 look(vec2 uv) {
#if defined(SMALLER)
    vec2 x = dFdx(uv) * .25, y = dFdy(uv) * .25;
    return (tap(uv - x - y) + tap(uv + x - y) + tap(uv - x + y) + tap(uv + x + y)) * .25;
#elif defined(LARGER)
    // Catmull-Rom without its four corner texels, as five bilinear taps.
    vec2 size = vec2(textureSize(picture, 0)), at = floor(uv * size - .5) + .5, t = uv * size - at;
    vec2 before = -.5 * t * (1. - t) * (1. - t), after = -.5 * t * t * (1. - t);
    vec2 inner = 1. - before - after;
    vec2 mid = (at + t * (.5 + t * (2. - 1.5 * t)) / inner) / size;
    vec2 low = (at - 1.) / size, high = (at + 2.) / size;
    vec4 sum = tap(mid) * (inner.x * inner.y)
        + (tap(vec2(low.x, mid.y)) * before.x + tap(vec2(high.x, mid.y)) * after.x) * inner.y
        + (tap(vec2(mid.x, low.y)) * before.y + tap(vec2(mid.x, high.y)) * after.y) * inner.x;
    return clamp(sum / sum.a, 0., 1.);
#else
    return tap(uv);
#endif
}

void main() {
#ifdef FINISH
    vec2 at = ray.xy / max(ray.z, 1e-6);
    vec2 sides = (mask.zw - mask.xy) * .5, inside = sides - abs(at - mask.xy - sides);
    vec2 radii = max(sides * roundness, 1e-6), out_of = max(1. - inside / radii, 0.);
    vec2 pixel = max(fwidth(at), 1e-9), fade = max(softness / vec2(aspect, 1), pixel);
    // The distance to the edge, in widths of the fade, which is at least a pixel.
    vec2 depth = inside / fade;
    float bend = (1. - length(out_of)) * length(out_of) / max(length(out_of / radii * fade), 1e-9);
    vec2 cover = clamp(depth + .5 * pixel / fade, 0., 1.);
    if (roundness > 0. && min(out_of.x, out_of.y) > 0.)
        cover = min(cover, clamp(bend + .5 * pixel.y / fade.y, 0., 1.));
    cover = smoothstep(0., 1., cover);
    vec3 lit = pow(look(crop.xy + crop.zw * at).rgb, vec3(power)) * gain * min(cover.x, cover.y);
    color = vec4((ray.z > 0. ? lit : vec3(0)) + vt_dither(), 1);
#else
    color = look(straight);
#endif
}
"""


class _Job(NamedTuple):
    viewport: tuple[int, int, int, int] = (0, 0, 0, 0)
    program: moderngl.VertexArray | None = None
    filter: str = "linear"


class Projector:
    """Every program is made at the start, so that no knob waits for one."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        # Where the CPU draws, a sharper enlargement would cost more than shrinking the canvas won.
        self.enlarges_with = "PLAIN" if gpu.is_software else "LARGER"
        self._programs: dict[tuple[str, bool], moderngl.VertexArray] = {}
        self._given: object = None
        self._job = _Job()
        self._corners: Any = placement.SQUARE
        self._card: Image | None = None

    def present(
        self, picture: Target, screen: moderngl.Framebuffer, size: Size, values: Mapping[str, Value]
    ) -> None:
        screen.viewport = screen.scissor = (0, 0, *size)
        screen.use()
        if not self._programs:
            self._warm_up(picture, screen)
        given = (picture.format.size, size, *map(values.get, _KEYS))
        if given != self._given:
            self._given, self._job = given, self._prepare(picture.texture.size, size, values)
        if self._job.viewport != (0, 0, *size):
            screen.clear(0, 0, 0, 1)
        self._draw(self._card or picture, screen, self._job)
        screen.viewport = (0, 0, *size)

    def release(self) -> None:
        self._show_card(None)
        for each in self._programs.values():
            each.program.release()
            each.release()
        self._programs.clear()
        self._given = None

    def _draw(self, picture: Image, screen: moderngl.Framebuffer, job: _Job) -> None:
        if job.program:
            screen.viewport = job.viewport
            picture.texture.use(0)
            self._gpu.programs.sampler(Sampling(job.filter)).use(0)
            job.program.render(moderngl.TRIANGLE_STRIP, 4)

    def _warm_up(self, picture: Target, screen: moderngl.Framebuffer) -> None:
        ctx = self._gpu.ctx
        for scaling in {"PLAIN", "SMALLER", self.enlarges_with}:
            for finish in (False, True):
                head = f"#version 330 core\n#define {scaling}\n{'#define FINISH' * finish}\n"
                program = ctx.vertex_array(
                    ctx.program(head + _VERTEX, head + DITHER + _FRAGMENT), []
                )
                self._programs[scaling, finish] = program
                self._draw(picture, screen, _Job((0, 0, 1, 1), program))
        self._draw(picture, screen, _Job((0, 0, 1, 1), self._programs["PLAIN", False], "nearest"))

    def _prepare(self, picture: Size, screen: Size, values: Mapping[str, Value]) -> _Job:
        settings: dict[str, Any] = {
            key.removeprefix("/output/"): values.get(key, param.default)
            for key, param in _SETTINGS.items()
        }
        full: Any = values.get(CANVAS, picture)
        canvas = (round(full[0]), round(full[1]))
        self._show_card(canvas if settings["test_card"] and not values.get(_BLACKOUT) else None)
        corners = [settings[f"corner/{name}"] for name in CORNERS]
        if placement.is_convex(corners):  # else a corner is being dragged past the others
            self._corners = corners
        placed = placement.place(canvas, screen, settings, self._corners)
        if placed is None or not all((viewport := placed.bounds(screen))[2:]):
            return _Job()
        finish = any(values.get(key, VENUE[key].default) != VENUE[key].default for key in _FINISH)
        texels = np.multiply(canvas if self._card else picture, placed.crop[2:]) / placed.size_px
        is_exact = np.allclose(texels, 1)
        scaling = "PLAIN" if texels.min() > 0.999 else self.enlarges_with
        program = self._programs["SMALLER" if texels.max() > 1.5 else scaling, finish]
        left, bottom, right, top = (settings[f"mask/{side}"] for side in SIDES)
        is_open = left + right < 1 and bottom + top < 1
        for name, value in {
            "to_frame": tuple(placed.from_viewport(viewport).T.flat),
            "crop": placed.crop,
            "mask": (left, bottom, 1 - right, 1 - top),
            "gain": tuple(each * settings["brightness"] * is_open for each in settings["trim"]),
            "roundness": settings["mask/round"],
            "softness": settings["mask/soft"],
            "aspect": placed.size_px[0] / placed.size_px[1],
            "power": 1 / settings["gamma"],
        }.items():
            if isinstance(uniform := program.program.get(name, None), moderngl.Uniform):
                uniform.value = value
        return _Job(viewport, program, "nearest" if is_exact and not finish else "linear")

    def _show_card(self, size: Size | None) -> None:
        if self._card and self._card.format.size != size:
            self._card.release()
            self._card = None
        if size and not self._card:
            self._card = Image(self._gpu.ctx, Format(size, BYTES), alignment_card(size))
