"""Saving, autosaving and resuming."""

import multiprocessing
import os
import random
import resource
import shutil
import struct
import time
import tomllib

import pytest

from tests.live.conftest import FILES
from tests.rig.gl import write
from tests.rig.live import playing
from tests.rig.wait import until
from vitrail.target import open_target
from vitrail.tomlwrite import write_atomically

QUIETLY = ("--headless", "--size", "32x18", "--fps", "20")


def autosaved(home, words):
    return any(words in path.read_bytes() for path in home.glob("state/autosave/*/live.state"))


def play_then_cut_the_power(show_file, home):
    with playing(show_file, *QUIETLY) as show:
        for change in (
            ("/layer/1/scene", "green"),
            ("/cue/store", "mine"),
            ("/master/blackout", 1),
        ):
            show.send(*change)
        show.send("/master/crossfader", 0.625)
        until(lambda: autosaved(home, struct.pack(">d", 0.625)), "the autosave")


def test_the_same_command_resumes_after_a_power_cut(show_file, home):
    play_then_cut_the_power(show_file, home)
    with playing(show_file, *QUIETLY) as show:
        show.wait_for_log("Resumed")
        addresses = (
            "/layer/1/scene",
            "/master/crossfader",
            "/master/blackout",
            "/cue/current",
            "/show/unsaved",
        )
        assert [show.get(each) for each in addresses] == ["green", 0.625, True, "mine", True]
        assert show_file.read_text() == FILES["show.toml"]
        show.send("/show/save")
        show.wait_for("/show/unsaved", False)
    assert 'scene = "green"  # the left one' in show_file.read_text()
    assert "blackout" not in show_file.read_text()


@pytest.mark.parametrize("why", ["fresh", "newer file", "torn"])
def test_it_starts_anew_and_keeps_the_old_state(show_file, home, why):
    play_then_cut_the_power(show_file, home)
    if why == "newer file":
        show_file.write_text(show_file.read_text() + "brightness = 0.5\n")
    elif why == "torn":
        os.truncate(next(home.glob("state/autosave/*/live.state")), 200)
    with playing(show_file, *QUIETLY, *["--fresh"] * (why == "fresh")) as show:
        assert show.get("/layer/1/scene") == "red"
    assert len(list(home.glob("state/autosave/*/unsaved-*.state"))) == 1


def test_unsaved_work_survives_a_normal_quit(show_file):
    with playing(show_file, *QUIETLY) as show:
        show.send("/layer/1/opacity", 0.25)
        show.wait_for("/show/unsaved", True)
        show.quit()
    with playing(show_file, *QUIETLY, "--blackout") as show:
        show.wait_for_log("--restore")
        assert (show.get("/layer/1/opacity"), show.get("/master/blackout")) == (1, True)
        show.quit()
    with playing(show_file, *QUIETLY, "--restore") as show:
        assert show.get("/layer/1/opacity") == 0.25


def test_a_disk_that_takes_nothing_stops_nothing(show_file, home):
    # No file may grow past nothing, as on a full disk; root would ignore a read-only folder.
    with playing(show_file, *QUIETLY) as show:
        resource.prlimit(show.pid("desk"), resource.RLIMIT_FSIZE, (0, 0))
        show.send("/layer/1/opacity", 0.25)
        show.send("/show/save")
        until(
            lambda: (
                "cannot autosave" in show.get("/status/message")
                or "not saved" in show.get("/status/message")
            )
        )
        frames = show.get("/status/frames")
        until(lambda: show.get("/status/frames") > frames, "more frames")
        assert show.get("/show/unsaved")
    assert show_file.read_text() == FILES["show.toml"]
    assert not list(show_file.parent.glob(".*"))


def test_a_collected_show_opens_on_another_machine(show_file, tmp_path):
    shader = '#include "../shared/tone.glsl"\nvoid main() { gl_FragColor = tone(); }'
    tone = "vec4 tone() { return vec4(1); }"
    write(tmp_path, {"lib/pack/white.frag": shader, "lib/shared/tone.glsl": tone})
    with playing(show_file, *QUIETLY, "--library", tmp_path / "lib") as show:
        show.send("/layer/1/scene", "white")
        show.send("/layer/1/fx/add", "invert")
        show.send("/show/collect")
        show.wait_for_log("Saved")
    shutil.rmtree(tmp_path / "lib")
    moved = show_file.parent.rename(tmp_path / "elsewhere")
    opened = open_target(str(moved / "show.toml"))
    assert not opened.document.problems
    assert opened.board(float).get("/layer/1/scene") == "white"
    assert not list(moved.rglob("invert*"))


def test_new_save_as_and_open(show_file, home):
    with playing(show_file, *QUIETLY) as show:
        show.send("/show/save_as", "../escape")
        show.send("/show/save_as", "encore")
        show.wait_for("/show/name", "encore")
        show.send("/layer/1/opacity", 0.5)
        show.send("/show/open", "show")
        show.wait_for("/show/name", "show")
        assert (show.get("/layer/1/opacity"), show.get("/show/unsaved")) == (1, False)
        show.wait_for_log('encore.toml" --restore')
        show.send("/show/new")
        show.wait_for("/show/name", "untitled")
        show.send("/layer/1/scene", "solid")
        show.send("/show/save")
        show.wait_for_log("untitled.toml")
    assert sorted(x.name for x in show_file.parent.parent.rglob("*.toml")) == [
        "encore.toml",
        "show.toml",
    ]
    saved = tomllib.loads((home / "documents/untitled/untitled.toml").read_text())
    assert [layer["scene"] for layer in saved["layer"]] == ["solid"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_hundred_kills_during_saving_never_leave_an_unreadable_file(tmp_path):
    path, moments = tmp_path / "show.toml", random.Random(1)
    versions = [f"version = 1\n{f'# {n}' * 40_000}\nend = {n}\n".encode() for n in range(2)]
    path.write_bytes(versions[0])

    def save_for_ever():
        while True:
            for version in versions:
                write_atomically(path, version)

    seen = set()
    for _ in range(100):
        saver = multiprocessing.get_context("fork").Process(target=save_for_ever)
        saver.start()
        time.sleep(moments.uniform(0.005, 0.03))
        saver.kill()
        saver.join()
        seen.add(path.read_bytes())
    assert seen == set(versions)
