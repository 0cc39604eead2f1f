"""Loaders that make scenes of clips, pictures, fonts and cameras."""

from collections.abc import Callable
from pathlib import Path

from vitrail import tomlfile
from vitrail.glsl import footage
from vitrail.glsl.shader import Rate, Shader, Uniform
from vitrail.media import stills, text
from vitrail.media.placing import FITS
from vitrail.media.sources import Camera, Layout, Media, Size, Text
from vitrail.param import Param, choice, number, switch, whole
from vitrail.param import text as words
from vitrail.show.library import FONTS, PICTURES

CLIPS = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts", ".m2ts"),
    *(".wmv", ".flv", ".ogv", ".mxf", ".apng", ".dxv"),
)

_POSITION = Param("point", (0.5, 0.5), ((-0.5, 1.5),) * 2, "Where its centre is; y is up.")
_PLACING = {
    "fit": choice("fit", FITS, "Shows all of it, covers the canvas, or distorts it to fit."),
    "scale": number(1, 0, 4, "Its size after that."),
    "position": _POSITION,
}
_CAMERA_SIZES = ("640x480", "1280x720", "1920x1080", "3840x2160")
# The shares of red and blue in luma, by H.273's number for the matrix. Untagged is BT.601.
_BT601, _BT709 = (0.299, 0.114), (0.2126, 0.0722)
_WEIGHTS = {1: _BT709, 4: (0.3, 0.11), 7: (0.212, 0.087), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
_UNTAGGED = 2


def load_clip(path: Path) -> Shader:
    from vitrail.media.opening import probe

    probed = probe(path)
    clip, layout = probed.clip, probed.clip.layout
    params = {
        "speed": number(1, -4, 4, "How fast it plays; below 0, backwards."),
        **_PLACING,
        "in": number(0, 0, clip.seconds, "The second at which it starts."),
        "out": number(clip.seconds, 0, clip.seconds, "The second at which it ends."),
        "mode": choice("loop", ("loop", "once", "bounce"), "What it does at the end."),
        "beats": whole(0, 0, 256, "Stretches it over this many beats; 0 uses `speed`."),
    }
    weights = _WEIGHTS.get(probed.matrix, _BT601)
    colors, black = _colors(layout, weights, probed.is_full_range)
    uniforms = [Uniform("colors", "mat3", colors), Uniform("black", "vec3", black)]
    if layout.order == "yuv" and probed.matrix == _UNTAGGED and clip.size[1] > 576:
        params["bt709"] = switch(False, "Reads its untagged colours as Rec. 709, not 601.")
        uniforms.append(Uniform("other", "mat3", _colors(layout, _BT709, probed.is_full_range)[0]))
    if layout.chroma:
        siting = _siting(clip.size, layout.chroma, probed.chroma_is_left)
        uniforms += [Uniform("siting", "vec4", siting), Uniform("gain", "float", (_gain(layout),))]
    form = "planes" if layout.chroma else "packed"
    about = f"A clip of {clip.seconds:.1f} s, {clip.size[0]}x{clip.size[1]}."
    step, inline = footage.shader_of(form + "-alpha" * layout.has_alpha, params, uniforms)
    return Shader(
        *(path, "clip", "scene", (step,), params, (Rate("speed", float("inf")),)),
        inline=inline,
        files=(path,),
        description=about,
        categories=("Clip",),
        notices=probed.notices,
        media=Media(clip, probed.shape, not layout.has_alpha, probed.turn),
    )


def load_picture(path: Path) -> Shader:
    still, has_alpha, is_animation = stills.inspect(path)
    if is_animation:
        return load_clip(path)
    about = f"A picture, {still.size[0]}x{still.size[1]}."
    return _scene(
        path, "picture", Media(still, still.size[0] / still.size[1], not has_alpha), _PLACING, about
    )


def load_font(path: Path) -> Shader:
    return _text(path, path, f"Text in {text.font_name(path)}.")


def load_source(path: Path) -> Shader:
    """The small files that give `camera` and `text` their library names."""
    table = tomlfile.load(path)
    with table.at("kind"):
        kind = choice("", ("camera", "text")).coerce(table.get("kind", str, tomlfile.REQUIRED))
    table.finish()
    if kind == "text":
        return _text(path, None, "Any text, such as an artist's name.")
    params = {
        "device": words("", "A part of the camera's name, or its number; empty takes the first."),
        "size": choice("1280x720", _CAMERA_SIZES, "What the camera is asked for."),
        **_PLACING,
        "mirror": switch(False, "Shows it as a mirror would."),
    }
    return _scene(path, "camera", Media(Camera(), 0, True), params, "A camera or a capture card.")


LOADERS: dict[str, Callable[[Path], Shader]] = {
    **dict.fromkeys(PICTURES, load_picture),
    **dict.fromkeys(CLIPS, load_clip),
    **dict.fromkeys(FONTS, load_font),
    ".source": load_source,
}


def _text(path: Path, font: Path | None, about: str) -> Shader:
    params = {
        "text": words("Vitrail", "What it says. \\n starts a new line."),
        "font": words("", "An installed font, by the name of its file."),
        "align": choice("center", ("left", "center", "right"), "How several lines line up."),
        "size": number(0.25, 0, 1, "The letters' height, unless the text must shrink to fit."),
        "position": _POSITION,
        "color": Param("color", (1.0,) * 4, ((0, 1),) * 4, "The letters' colour."),
    }
    return _scene(path, "text", Media(Text(font), 0, False), params, about)


def _scene(path: Path, kind: str, media: Media, params: dict[str, Param], about: str) -> Shader:
    step, inline = footage.shader_of(kind, params)
    return Shader(
        *(path, kind, "scene", (step,), dict(params)),
        inline=inline,
        files=(path,),
        description=about,
        categories=(kind.title(),),
        media=media,
    )


def _gain(layout: Layout) -> float:
    """From a texel to 0..1 over the codes that the file uses."""
    return float((255 if layout.bits == 8 else 65535) / (2**layout.bits - 1))


def _colors(
    layout: Layout, weights: tuple[float, float], is_full_range: bool
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The matrix, by columns, that gives RGB from the texels once black is taken off; and black."""
    if layout.order != "yuv":
        columns = [_gain(layout) * (x == y) for x in layout.order for y in "rgb"]
        return tuple(columns), (0.0, 0.0, 0.0)
    full, unit = 255 if layout.bits == 8 else 65535, 2 ** (layout.bits - 8)
    luma, chroma = (_gain(layout),) * 2 if is_full_range else (full / 219 / unit, full / 224 / unit)
    red, blue = weights
    green, by_u, by_v = 1 - red - blue, 2 * (1 - blue) * chroma, 2 * (1 - red) * chroma
    matrix = (luma, luma, luma, 0.0, -by_u * blue / green, by_u, by_v, -by_v * red / green, 0.0)
    return matrix, (0.0 if is_full_range else 16 * unit / full, *(128 * unit / full,) * 2)


def _siting(size: Size, chroma: Size, is_left: bool) -> tuple[float, ...]:
    """The scale and shift from luma's texture coordinates to chroma's."""
    steps = [round(side / part) for side, part in zip(size, chroma, strict=True)]
    scale = (side / (step * part) for side, step, part in zip(size, steps, chroma, strict=True))
    return (*scale, is_left * (steps[0] - 1) / (2 * steps[0] * chroma[0]), 0.0)
