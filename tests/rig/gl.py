"""Small shows and shaders, written to a folder and drawn with real GL."""

import json

from vitrail.render.grouping import Fusion
from vitrail.render.offline import Offline
from vitrail.target import open_target


def isf(body, *inputs, **header):
    """An ISF file whose `main` is `body`. An input is a dict, or the name of an image."""
    listed = [{"NAME": each, "TYPE": "image"} if isinstance(each, str) else each for each in inputs]
    return f"/*{json.dumps({'INPUTS': listed, **header})}*/\nvoid main() {{\n{body}\n}}\n"


def flat(red, green, blue, alpha=1.0, **header):
    return isf(f"gl_FragColor = vec4({red}, {green}, {blue}, {alpha});", **header)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")


def show(gpu, folder, text, size=(48, 27), settings=(), fusion=Fusion.WHOLE):
    """`text` as the folder's show, ready to be drawn."""
    write(folder, {"show.toml": text})
    return Offline(gpu, open_target(str(folder / "show.toml")), size, settings, fusion)
