"""Options that several commands share."""

import math
import re
from pathlib import Path

import click

MAX_SIDE = 16384


class _Size(click.ParamType):  # type: ignore[type-arg,unused-ignore]
    name = "WxH"

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, int]:
        found = re.fullmatch(r"\s*(\d{1,6})\s*[xX×*]\s*(\d{1,6})\s*", str(value))
        if not found or not all(0 < int(side) <= MAX_SIDE for side in found.groups()):
            self.fail(f"write it like 1280x720, with 1 to {MAX_SIDE} pixels a side.", param, ctx)
        return int(found[1]), int(found[2])


def finite(ctx: click.Context, param: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("it must be a finite number.")
    return value


SIZE = _Size()
FPS = click.FloatRange(1, 1000)

settings = click.option(
    "--set", "sets", multiple=True, metavar="ADDRESS=VALUE", help="Sets an address. Repeatable."
)
libraries = click.option(
    "--library",
    "libraries",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Adds a folder of shaders and media. Repeatable.",
)
