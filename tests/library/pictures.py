"""The reference picture of each bundled shader. After changing a shader on purpose, run

    python -m tests.library.pictures [NAME...]

and look at what it wrote. With no name, it rewrites every reference that no longer matches.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from tests.library.easel import EVERYTHING, bundled, easel, music
from vitrail.render.gpu import headless
from vitrail.render.grouping import Fusion

REFERENCES = Path(__file__).parent / "references"
TIME_S = 3.05
# Not black, so that a change of alpha shows.
BACKDROP = 0.25
# Drivers differ in their sines, filters and derivatives. That moves many pixels a little, and a
# few along edges a lot.
MAX_MEAN_ERROR = 2.0
FAR_OFF, MAX_SHARE_FAR_OFF = 24, 0.025
# At their defaults, these are finer than a small picture's pixels, or all but black.
LEGIBLE = {"halftone": {"size": 60}, "crt": {"lines": 40}, "dip": {"progress": 0.25}}


def drawn(gpu, name, **params):
    """At half the size that it is drawn at, which evens out how drivers treat edges."""
    remembers = any(buffer.persistent for buffer in bundled(name).buffers)
    with easel(gpu, name, fusion=Fusion.WHOLE, **LEGIBLE.get(name, {}) | params) as view:
        for before in range(15 if remembers else 0, -1, -1):
            picture = view.over(BACKDROP, TIME_S - before / 30, music())
    return halved(picture)


def halved(picture):
    return np.asarray(Image.fromarray(np.uint8(picture)).reduce(2)).astype(int)


def reference(name):
    with Image.open(REFERENCES / f"{name}.png") as image:
        return np.asarray(image).astype(int)


def mismatch(picture, expected):
    """What is wrong, or nothing if the two agree."""
    error = np.abs(picture - expected)
    far_off = (error.max(axis=2) > FAR_OFF).mean()
    if error.mean() > MAX_MEAN_ERROR or far_off > MAX_SHARE_FAR_OFF:
        return f"the mean error is {error.mean():.2f}/255, and {far_off:.1%} of pixels are far off"
    return ""


def save(picture, path):
    Image.fromarray(np.uint8(picture)).save(path, optimize=True)


def main(names):
    if unknown := set(names) - set(EVERYTHING):
        sys.exit(f"Not bundled: {', '.join(sorted(unknown))}")
    gpu = headless()
    for name in names or EVERYTHING:
        picture, path = drawn(gpu, name), REFERENCES / f"{name}.png"
        if names or not path.exists() or mismatch(picture, reference(name)):
            save(picture, path)
            print(path)


if __name__ == "__main__":
    main(sys.argv[1:])
