"""What users stored with a release must open, whole, in every later one."""

import shutil
from pathlib import Path

import pytest

from vitrail.live.autosave import Autosave
from vitrail.live.messages import Options
from vitrail.settings import Settings
from vitrail.target import open_target

STORED = Path(__file__).parent / "stored"
EXPECTED = {
    "/layer/floor/scene": "gradient",
    "/layer/floor/opacity": 0.75,
    "/layer/floor/transition": "wipe",
    "/layer/floor/fx/frosted-glass/mix": 0.5,
    "/layer/floor/fx/frosted-glass/param/radius": 12,
    "/layer/2/blend": "screen",
    "/layer/2/mask": "/layer/1",
    "/tempo/bpm": 128,
    "/mod/sway/to/1/depth": 0.25,
    "/cue/7/fade": 2,
}


def from_the_autosave():
    """It was made from the show, by an installation that has since gone."""
    autosave = Autosave(Options(Settings(), "/shows/tonight/show.toml"))
    folder = Autosave._folder_for("/shows/tonight/show.toml")
    folder.mkdir(parents=True)
    shutil.copy(STORED / "version-1.state", folder / "live.state")
    return autosave.recall(is_restart=False).live


@pytest.mark.parametrize(
    "opened", [lambda: open_target(str(STORED / "version-1.toml")), from_the_autosave]
)
def test_version_1(opened):
    board = opened().board(float)
    assert {address: board.get(address) for address in EXPECTED} == EXPECTED
    board.set("/layer/1/next")
    assert board.get("/layer/1/param/color") == (1, 0, 0, 1)
    board.set("/cue/drop/go")
    assert board.show.values["/layer/floor/opacity"] == 0.5
