"""Writes docs/gallery.md and its pictures: python -m docs.make_gallery"""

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
## Changing the library

`pytest tests/library` compares each file with its reference picture, and checks strict GLSL 330,
claims to be opaque, phase wraps and the ends of transitions.

| Command, after `uv run` | Does |
|---|---|
| `python -m tests.library.pictures [NAME...]` | Rewrites reference pictures. |
| `python -m docs.make_gallery` | Writes this page and its pictures. |
| `python -m bench.library` | Lists what each one costs. |

## Limits

`blur` reaches its full radius on outputs of up to 2,600 lines. `tile` and `transform` read the
picture with little filtering, so fine detail sparkles in copies under a quarter of its size.
`strobe` flashes at most 2.55 times a second until its `limit` is raised.
"""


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


def main():
    gpu = headless()
    pictures = {name: still(gpu, name) for name in SCENES}
    for name in EFFECTS:
        pictures[name] = still(gpu, name, pictures[SHOWN_ON.get(name, "terrain")])
    for name in TRANSITIONS:
        pictures[name] = still(gpu, name, pictures["terrain"], pictures["marble"])

    for old in PICTURES.glob("*.webp"):
        old.unlink()
    for name, picture in pictures.items():
        small = Image.fromarray(picture).resize(SHOWN, Image.Resampling.LANCZOS)
        small.save(PICTURES / f"{name}.webp", quality=72, method=6)
    hero = Offline(gpu, open_target(str(PICTURES / "hero.toml")), HERO).picture(TIME_S, music())
    Image.fromarray(hero).save(PICTURES / "hero.jpg", quality=80, optimize=True)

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
    page = "\n".join([INTRODUCTION, *sections, CLOSING])
    (DOCS / "gallery.md").write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
