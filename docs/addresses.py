"""Writes addresses.md from the tree of a running show: `python -m docs.addresses`."""

import asyncio
import re
import tempfile
from pathlib import Path

import aiohttp

from tests.rig.gl import isf, write
from tests.rig.live import playing
from tests.rig.screen import xvfb
from tests.rig.wait import until

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """\
# Addresses

Every control has one address, which [mappings, OSC, keys, the console](control.md) and `--set` all
use. `uv run python -m docs.addresses` writes this page from the tree of a running show.

- `N` counts layers from 1, at the bottom. A layer's name, or `selected`, serves as `N` too.
- `EFFECT` is an effect's library name, or its place from 1; a second copy in a chain is `EFFECT-2`.
  `/master/fx` and `/master/transition` work as a layer's do.
- `LFO`, `AUDIO`, `ENVELOPE` and `STEPS` stand for the name of a modulator of that kind, and `NAME`
  for that of any. A macro has the same addresses as `/mod/NAME/`, under `/macro/NAME/`.
- Beside each `param/NAME`, `knob/K` is the shader's K-th float parameter as 0..1,
  so one mapping plays any scene.
- `ADDRESS/normalized` takes any range as 0..1.
- `ADDRESS/x`, `/y`, or `/r`, `/g`, `/b`, `/a`, is one part of a point or a colour.
- Letter case does not matter. Some of `/status` appears only once there is something to report.
"""

_PARAM = {"NAME": "NAME", "TYPE": "float", "DESCRIPTION": "A parameter of the shader."}
_USED = "gl_FragColor = NAME * IMG_THIS_PIXEL(IMAGE)"
# One of everything, each named as its placeholder.
SAMPLE = {
    "SCENE.fs": isf(f"{_USED};", _PARAM, "IMAGE"),
    "EFFECT.fs": isf(f"{_USED} + IMG_THIS_PIXEL(inputImage);", _PARAM, "inputImage", "IMAGE"),
    "FADE.fs": isf(
        "gl_FragColor = IMG_THIS_PIXEL(startImage) + IMG_THIS_PIXEL(endImage) * progress * NAME;",
        *(_PARAM, "startImage", "endImage", {"NAME": "progress", "TYPE": "float"}),
    ),
    "show.toml": """
modulator = [
  { name = "LFO", kind = "lfo", to = [{ address = "/layer/1/speed" }] },
  { name = "AUDIO", kind = "audio" },
  { name = "ENVELOPE", kind = "envelope" },
  { name = "STEPS", kind = "steps" },
]
macro = [{ name = "NAME", to = [{ address = "/layer/1/speed" }] }]
layer = [{ scene = "SCENE", effects = ["EFFECT"], transition = "FADE" }]
master = { effects = ["EFFECT"], transition = "FADE" }
cue = [{ name = "NAME" }]
""",
}
_KINDS = {"float": "number", "int": "whole number", "bool": "switch", "color": "colour"}


def running_tree():
    async def first_news(port):
        url = f"http://127.0.0.1:{port}/console/socket"
        async with aiohttp.ClientSession() as session, session.ws_connect(url) as feed:
            return await feed.receive_json()

    with tempfile.TemporaryDirectory() as scratch, xvfb(64, 36) as display:
        write(Path(scratch, "show"), SAMPLE)
        env = display.env | {"VITRAIL_HOME": scratch}
        with playing(Path(scratch, "show", "show.toml"), "--fps", 10, env=env) as show:
            for address in ("/status/layer/1/ms", "/status/controllers", "/status/errors"):
                until(lambda address=address: show.get(address) is not None, address)
            return asyncio.run(first_news(show.http_port))["tree"]


def takes(address, param, writable):
    kind = param["kind"]
    words = _KINDS.get(kind, kind)
    if kind == "choice":
        words = ", ".join(f"`{each}`" for each in param["choices"])
    elif address.endswith("/param/NAME"):
        words = "as the shader declares"
    elif address.endswith(("/move", "/select")):
        words = "a place, from 1"
    elif kind in ("float", "int", "point") and writable:
        words += ", {:.10g} to {:.10g}".format(*param["ranges"][0])
    return words if writable else f"{words} (read-only)"


def default(address, param, key):
    value = param["default"]
    if not key or param["kind"] == "trigger" or value == "" or address.endswith("/param/NAME"):
        return ""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str):
        return f"`{value}`"
    return " ".join(f"{each:g}" for each in (value if isinstance(value, list) else [value]))


def folded(rows):
    """Without the rows that the introduction derives from others."""
    of_any_kind = r"/mod/[A-Z]+/(?=(depth|kind|remove|to/[^`]+)`)"
    rows = list(dict.fromkeys(re.sub(of_any_kind, "/mod/NAME/", row) for row in rows))
    twins = ("`/master/", "`/layer/N/"), ("`/macro/NAME/", "`/mod/NAME/")
    return [
        row for row in rows if not any(a in row and row.replace(a, b, 1) in rows for a, b in twins)
    ]


def page():
    rows = []
    for section in running_tree().values():
        for address, place, _, writable, key in section["controls"]:
            param = section["params"][place]
            spelt = re.sub(r"/(slot|to)/1\b", r"/\1/K", address.replace("/layer/1", "/layer/N"))
            cells = takes(address, param, writable), default(address, param, key)
            rows.append(f"| `{spelt}` | {' | '.join(cells)} | {param['description']} |")
    sections = {}
    for row in sorted(folded(rows), key=lambda row: row.startswith("| `/mod/NAME/")):
        sections.setdefault(re.search(r"/(\w+)", row)[1], []).append(row)
    first = ["layer", "master", "pointer", "cue", "autopilot", "mod", "macro", "tempo"]
    text = INTRODUCTION
    for name in [*first, *sorted(sections.keys() - {*first, "status"}), "status"]:
        # What comes from devices and other processes arrives in no fixed order.
        rows = sections[name] if name in first else sorted(sections[name])
        text += f"\n## /{name}\n\n| Address | Takes | Default | Does |\n|---|---|---|---|\n"
        text += "".join(f"{row}\n" for row in rows)
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
