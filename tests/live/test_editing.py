"""Files that change while the show plays."""

import os
import signal
import time

import pytest

from tests.live.conftest import FILES, KNOB
from tests.rig.gl import flat, isf, write
from tests.rig.live import playing
from tests.rig.screen import xvfb
from tests.rig.wait import until


@pytest.fixture
def display():
    with xvfb(64, 36) as display:
        yield display


@pytest.fixture
def show(display, show_file):
    with playing(show_file, "--fps", "30", env=display.env) as show:
        display.wait_for((255, 0, 0))
        yield show


def test_a_saved_shader_plays_with_its_knobs_and_a_broken_one_does_not(show, display, show_file):
    folder = show_file.parent
    show.send("/layer/1/param/level", 0.4)
    display.wait_for((102, 0, 0))

    write(folder, {"parts/tone.glsl": "vec3 tone() { return vec3(0, 1, 0); }"})
    text = isf("gl_FragColor = vec4(tone() * level, 1);", {"NAME": "first", "TYPE": "float"}, KNOB)
    text = text.replace("void main", '#include "parts/tone.glsl"\nvoid main')
    (folder / "red.fs.new").write_text(text)
    (folder / "red.fs.new").replace(folder / "red.fs")
    display.wait_for((0, 102, 0))

    with (folder / "parts/tone.glsl").open("w") as file:
        file.write("vec3 tone() { ret")
        file.flush()
        time.sleep(0.3)
        file.write("urn vec3(0, 1, 1); }")
    display.wait_for((0, 102, 102))

    (folder / "red.fs").write_text(text.replace("tone() *", "tune() *"))
    show.wait_for_log("red.fs:4:")
    assert "tune" in show.get("/status/errors")
    assert display.shows((0, 102, 102))
    (folder / "red.fs").write_text(FILES["red.fs"])
    display.wait_for((102, 0, 0))
    show.wait_for("/status/errors", "")


def test_new_files_join_the_library_and_a_bad_one_never_reaches_the_stage(show, display, show_file):
    files = {"new/yellow.fs": flat(1, 1, 0), "new/bad.fs": isf("gl_FragColor = nonsense;")}
    write(show_file.parent, files)
    until(lambda: show.send("/layer/1/load", "bad") or show.get("/layer/1/slot/2/name"), "the file")
    show.send("/layer/1/scene", "bad")
    show.wait_for_log("bad.fs:3:")
    show.wait_for("/layer/1/scene", "red")
    assert display.shows((255, 0, 0))
    # The probe is replaced unseen.
    os.kill(show.pid("probe"), signal.SIGKILL)
    show.send("/layer/1/scene", "yellow")
    display.wait_for((255, 255, 0))
    assert show.quit() == 0
    assert "stage" not in show.log


def test_an_edited_show_keeps_what_was_played(show, display, show_file):
    show.send("/layer/1/param/level", 0.4)
    display.wait_for((102, 0, 0))
    text = show_file.read_text()
    show_file.write_text(
        f'[[layer]]\nscene = "green"\n\n{text}'.replace('"a"', '"a"\nblend = "screen"')
    )
    display.wait_for((102, 255, 0))
    show_file.write_text(text.replace("side", "sid"))
    show.wait_for_log('Did you mean "side"?')
    assert display.shows((102, 255, 0))

    show.send("/show/save")
    show.wait_for_log("Saved")
    assert show_file.read_text() == text.replace("side", "sid")
    assert "level = 0.4" in (show_file.parent / "show-live.toml").read_text()


def test_a_fault_goes_when_the_show_no_longer_names_its_file(show, show_file):
    text = show_file.read_text()
    show_file.write_text(text.replace('side = "b"', 'side = "b"\nscenes = ["blue", "./nope.fs"]'))
    until(lambda: "nope.fs" in show.get("/status/errors"), "the fault")
    show_file.write_text(text)
    show.wait_for("/status/errors", "")


def test_a_mapping_is_reloaded(display, show_file):
    mapping = show_file.parent / "phone.toml"
    mapping.write_text('[[control]]\nosc = "/a"\nto = "/master/blackout"\n')
    with playing(show_file, "--mapping", mapping, "--fps", "30", env=display.env) as show:
        display.wait_for((255, 0, 0))
        mapping.write_text('[[control]]\nosc = "/b"\nto = "/master/crossfader"\n')
        until(lambda: show.send("/b", 1.0) or display.shows((0, 0, 255)), "the new mapping")


def test_a_shader_that_is_up_when_the_stage_crashes_twice_is_benched(display, show_file):
    # So few frames that green is plainly the newer, and each crash comes between two of them.
    with playing(show_file, "--fps", "2", env=display.env) as show:
        display.wait_for((255, 0, 0))
        show.send("/layer/add", "green")
        show.send("/layer/3/opacity", 0.5)
        display.wait_for((127.5, 127.5, 0))
        for color in ((127.5, 127.5, 0), (255, 0, 0)):
            old = show.pid("stage")
            os.kill(old, signal.SIGSEGV)
            until(lambda: show.pid("stage") not in (None, old), "a new stage")  # noqa: B023
            display.wait_for(color)
        assert show.get("/status/benched").endswith("green.fs")
        show.send("/show/unbench")
        display.wait_for((127.5, 127.5, 0))


def test_the_shader_that_hangs_the_stage_is_benched_and_not_a_newer_one(display, show_file):
    # llvmpipe ends any one loop after 65,535 turns, so the whole canvas must add up to a hang.
    body = "float x = gl_FragCoord.x; for (float n = 0.; n < level * 6e4; n++) x = sin(x + n);"
    stuck = isf(f"{body} gl_FragColor = vec4(1, 0, step(9e9, x * x), 1);", KNOB | {"DEFAULT": 0})
    write(show_file.parent, {"red.fs": stuck})
    with playing(show_file, "--size", "1280x720", "--fps", "5", env=display.env) as show:
        display.wait_for((255, 0, 0))
        time.sleep(0.3)
        show.send("/layer/add", "green")
        show.send("/layer/3/opacity", 0.5)
        display.wait_for((127.5, 127.5, 0))
        show.send("/layer/1/param/level", 1.0)
        assert until(lambda: show.get("/status/benched"), "a benching").endswith("red.fs")
        display.wait_for((0, 127.5, 0))
        assert show.quit() == 0
    assert show.log.count("The stage stopped answering") == 2
