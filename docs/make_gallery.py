"""Writes docs/gallery.md and its pictures: python -m docs.make_gallery [NAME...]"""

import functools
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from tests.library.easel import EFFECTS, SCENES, TRANSITIONS, bundled, easel, music
from tests.library.pictures import LEGIBLE
from vitrail.render.gpu import headless
from vitrail.render.offline import Offline
from vitrail.target import open_target

DOCS = Path(__file__).parent
PICTURES = DOCS / "gallery"
DRAWN, SHOWN, HERO = (720, 405), (384, 216), (1680, 640)
TIME_S = 7.3
COLUMNS = 3
# Effects are shown on `terrain`, but for these, which say more on another scene.
SHOWN_ON = {
    "kaleidoscope": "ribbons",
    "leadlight": "marble",
    "light-rays": "truchet",
    "luma-key": "marble",
    "mirror": "marble",
    "posterize": "aurora",
    "vignette": "marble",
}
SETTINGS = LEGIBLE | {"solid": {"color": (0.9, 0.1, 0.4, 1)}, "frosted-glass": {"lens": 0.55}}

INTRODUCTION = """\
# Gallery

Everything that comes with Vitrail. `vitrail play NAME` plays one, and `vitrail list NAME` shows its
parameters with their ranges. Each is an ordinary ISF file in `scenes/` or `shaders/`, to copy and
change.

- `/layer/N/knob/1` is a scene's most playable parameter, and the rest follow in order.
- `react` sets how much a scene answers the beat and the sound. In silence the beat runs on.
- `palette` runs from 0 to 7: neon, ember, ocean, aurora, sunset, glass, candy and silver.
  A fraction blends two neighbours.
- Sizes in pixels are those of a 1080-line picture, and scale with the output's height.
- Every effect also has a `mix`.
"""
CLOSING = """\
## Classic looks

The defaults are made for a wall. This show lists the plain forms of the techniques.

```toml
[[layer]]
scenes = [
  # A ball of crumpled foil
  { name = "liquid-metal", params = { frequency = 1.5, flow = 0.5, amplitude = 0.8, octaves = 4, zoom = 1 } },
  # One soft ring
  { name = "noise-ring", params = { threads = 1, radius = 0.8, wobble = 0.1 } },
  # The CSS loader on a pale page
  { name = "glow-ring", params = { page = "#bdcddb", disc = "#acbaca", glow = 1, ripples = 0 } },
  # One grid of stars; the whole set; one sphere, shaded by depth
  { name = "star-field", params = { layers = 1, speed = 0, nebula = 0 } },
  { name = "mandelbrot", params = { depth = 0, spin = 0 } },
  { name = "spheres", params = { rows = 1, wave = 0, gloss = 0 } },
]
```

## Limits

- `liquid-metal` costs more with each octave, and does not reflect itself.
- `mandelbrot` dives to eight fixed places. The pointer pans by at most half a frame.
- `scatter-points` draws points of at most 63 pixels, since Apple's GPUs stop near there.
- With one moving layer, `star-field` goes dark between passes.
- `blur` reaches its full radius on outputs of up to 2,600 lines.
- `tile` and `transform` filter little, so fine detail sparkles in copies under a quarter of the size.
- `strobe` flashes at most 2.55 times a second until its `limit` is raised.

## Changing the library

The tests compare each file with its reference picture, and check strict GLSL 330, claims to be
opaque, phase wraps and the ends of transitions. After a change:

```sh
uv run python -m tests.library.pictures NAME   # rewrites its reference; with no NAME, all that differ
uv run python -m docs.make_gallery NAME        # rewrites this page and its picture; with no NAME, all
```
"""  # noqa: E501


def still(gpu, name, *pictures):
    time_s = 0.0 if name == "strobe" else TIME_S
    with easel(gpu, name, *pictures, frame=DRAWN, **SETTINGS.get(name, {})) as view:
        for before in range(30 if name == "trails" else 0, -1, -1):
            picture = view.picture(time_s - before / 30, music())
    return np.uint8(picture)


def section(title, note, names):
    lines = [f"## {title}", "", note, "", "|" + " |" * COLUMNS, "|" + "---|" * COLUMNS]
    for start in range(0, len(names), COLUMNS):
        row = names[start : start + COLUMNS]
        lines.append("".join(f"| ![{name}](gallery/{name}.webp) " for name in row) + "|")
        lines.append("".join(f"| **{name}**. {bundled(name).description} " for name in row) + "|")
    return "\n".join(lines) + "\n"


def draw(names):
    gpu = headless()

    @functools.cache
    def picture(name):
        if name in EFFECTS:
            return still(gpu, name, picture(SHOWN_ON.get(name, "terrain")))
        if name in TRANSITIONS:
            return still(gpu, name, picture("terrain"), picture("marble"))
        return still(gpu, name)

    if not names:
        for old in PICTURES.glob("*.webp"):
            old.unlink()
        show = Offline(gpu, open_target(str(PICTURES / "hero.toml")), HERO)
        hero = Image.fromarray(show.picture(TIME_S, music()))
        hero.save(PICTURES / "hero.jpg", quality=80, optimize=True)
    for name in names or (*SCENES, *EFFECTS, *TRANSITIONS):
        small = Image.fromarray(picture(name)).resize(SHOWN, Image.Resampling.LANCZOS)
        small.save(PICTURES / f"{name}.webp", quality=72, method=6)


def page():
    sections = [
        section("Scenes", "At their defaults, but for the colour of `solid`.", SCENES),
        section(
            "Effects",
            "At their defaults, but `frosted-glass` has its lens open, and `crt` and `halftone`\n"
            "are coarser so that they show at this size.",
            EFFECTS,
        ),
        section(
            "Transitions",
            "On the way from `terrain` to `marble`. The default, `dissolve`, is built in.",
            TRANSITIONS,
        ),
    ]
    return "\n".join([INTRODUCTION, *sections, CLOSING])


if __name__ == "__main__":
    draw(sys.argv[1:])
    (DOCS / "gallery.md").write_text(page(), encoding="utf-8", newline="\n")
