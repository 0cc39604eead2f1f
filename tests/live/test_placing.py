"""Which screen the output takes, as screens come, go and change places."""

import pytest

from vitrail.live.messages import Options, Screen, Wish
from vitrail.live.placing import Placer
from vitrail.settings import Settings
from vitrail.target import open_target


def screens(names):
    """Side by side, and the first is primary."""
    return tuple(
        Screen(name, 1000 * place, 0, 800, 600, place == 0)
        for place, name in enumerate(names.split())
    )


# Each step is the screens that there are or the key F, then the screen that is covered, if any.
STORIES = {
    "the lid closes and opens": (
        {},
        [("laptop beamer", "beamer"), ("beamer", "beamer"), ("laptop beamer", "beamer")],
    ),
    "the projector becomes primary, and another takes its cable": (
        {},
        [
            ("laptop beamer", "beamer"),
            ("beamer laptop", "beamer"),
            ("laptop", None),
            ("spare laptop", "spare"),
        ],
    ),
    "a monitor does not stand in for the projector": (
        {},
        [
            ("laptop beamer monitor", "beamer"),
            ("laptop monitor", None),
            ("laptop monitor beamer", "beamer"),
        ],
    ),
    "a number follows its screen": (
        {"screen": "2"},
        [
            ("laptop beamer monitor", "beamer"),
            ("beamer monitor", "beamer"),
            ("laptop monitor", None),
        ],
    ),
    "a window that was made to cover leaves the laptop free": (
        {"window": (320, 180)},
        [
            ("laptop", None),
            ("laptop beamer", None),
            ("F", "beamer"),
            ("laptop", None),
            ("laptop beamer", "beamer"),
        ],
    ),
    "a window waits on the named screen": (
        {"screen": "beam", "window": (320, 180)},
        [("laptop", None), ("laptop monitor beamer", None), ("F", "beamer"), ("F", None)],
    ),
}


@pytest.mark.parametrize("story", STORIES)
def test_the_output_covers_the_projector_and_no_screen_beside_it(story, show_file):
    given, steps = STORIES[story]
    options = Options(Settings(screen=given.get("screen", "")), window=given.get("window"))
    placer = Placer(open_target(str(show_file)).board(lambda: 0.0), options, lambda _: None)
    for step, covered in steps:
        placer.hear(Wish("toggle")) if step == "F" else placer.see(screens(step))
        placement = placer.placement
        assert (None if placement.window else placement.screen.name) == covered, step
