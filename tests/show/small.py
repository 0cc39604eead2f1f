"""A small library and show for tests that need no GL."""

from tests.rig.gl import isf, write
from vitrail.target import open_target


def knob(name, default, low, high):
    return {"NAME": name, "TYPE": "float", "DEFAULT": default, "MIN": low, "MAX": high}


SHAPE = {
    "NAME": "shape",
    "TYPE": "long",
    "VALUES": [10, 30],
    "LABELS": ["disc", "star"],
    "DEFAULT": 10,
}
TINT = {"NAME": "tint", "TYPE": "color", "DEFAULT": [1, 1, 1, 1]}
FILES = {
    "dots.fs": isf("gl_FragColor = tint * size;", TINT, knob("size", 6, 2, 10), SHAPE),
    "waves.fs": isf("gl_FragColor = size * IMG_THIS_PIXEL(logo);", knob("size", 1, 0, 2), "logo"),
    "plain.frag": "uniform float gain;\nvoid main() { gl_FragColor = vec4(gain); }",
    "glow.fs": isf(
        "gl_FragColor = IMG_THIS_PIXEL(inputImage) * amount;", "inputImage", knob("amount", 1, 0, 4)
    ),
    "wipe.fs": isf(
        "gl_FragColor = mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), edge);",
        "startImage",
        "endImage",
        knob("progress", 0, 0, 1),
        knob("edge", 1, 0, 1),
    ),
}
TWO_LAYERS = """\
version = 1

[[layer]]
name = "bass"
scene = "dots"
scenes = ["dots", "waves"]
effects = [{ name = "glow" }, { name = "glow", mix = 0.5 }]

[[layer]]
scene = "waves"
blend = "screen"
"""


def board_of(folder, text):
    """Its clock is `board.time[0]`."""
    write(folder, FILES)
    (folder / "show.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    time = [0.0]
    board = open_target(str(folder / "show.toml")).board(lambda: time[0])
    board.time = time
    return board


def state(board, prefixes=("/",)):
    """Every readable address with its value."""
    controls = board.tree.items()
    return {x: board.read(each) for x, each in controls if each.readable and x.startswith(prefixes)}


def lasting(board):
    """What a save keeps."""
    passing = ("/state", "/current", "/select")
    found = state(board).items()
    return {x: value for x, value in found if not x.endswith(passing) and "/show/" not in x}


def settle(board, seconds=100):
    board.time[0] += seconds
    board.tick()
