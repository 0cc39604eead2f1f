"""Each bundled mapping, with no flag. Numbers are the makers', written out here a second time."""

import time

import pytest
from pytest import approx

from tests.rig.midi import board_in, cc, click, note, sweep, tap
from tests.rig.osc import Bare
from tests.rig.wait import until
from vitrail import folders
from vitrail.control.mapping import dead_ends, load_mapping
from vitrail.control.surfaces import Surfaces

pytestmark = pytest.mark.usefixtures("jack")
BUNDLED = sorted(folders.MAPPINGS.glob("*.toml"))


def replug(desk, device, name=None):
    desk.unplug(device)
    return desk.plug(name or device.name)


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_every_address_is_spelt_right(path, tmp_path):
    board = board_in(tmp_path)
    ends = dead_ends(load_mapping(path), board)
    # Saving belongs to a running show.
    assert {end.binding.to for end in ends if end.verdict != "absent"} <= {"/show/save"}


def test_nanokontrol2(open_desk):
    desk = open_desk()
    korg = desk.plug("nanoKONTROL2", ("SLIDER/KNOB", "CTRL"))
    desk.lit(korg, "cc", 64, 127)
    desk.play(korg, *sweep(1, 127, 32), *sweep(7, 0, 127), *click(49), *click(34))
    assert desk.get("/layer/2/opacity") == approx(32 / 127)
    assert desk.get("/master/crossfader") == 1
    assert desk.get("/layer/2/mute") and desk.get("/layer/3/solo")
    desk.lit(korg, "cc", 49, 127)

    # CC 0 and 32 are a fader and a button here, not a 14-bit pair.
    desk.play(korg, *sweep(0, 127, 100), *click(32))
    assert desk.get("/layer/1/opacity") == approx(100 / 127) and desk.get("/layer/1/solo")

    desk.play(korg, *click(65), *sweep(16, 0, 127), *click(71))
    assert [desk.get(f"/layer/{n}/param/size") for n in (1, 2, 3)] == [5, 10, 5]
    desk.lit(korg, "cc", 65, 127)
    assert korg.light("cc", 64) == korg.light("cc", 71) == (0, 1)

    desk.play(korg, cc(46, 127), *click(66), *sweep(7, 127, 64), *sweep(16, 127, 0))
    desk.lit(korg, "cc", 66, 127)
    desk.play(korg, cc(46, 0), *click(42))
    assert desk.get("/layer/2/scene") == "three" and desk.get("/layer/2/fx/invert/mix") == 0
    assert desk.get("/master/brightness") == approx(64 / 127)
    assert desk.get("/master/crossfader") == 1 and desk.get("/master/blackout")

    korg = replug(desk, korg, "2- nanoKONTROL2 1")
    for number in (32, 34, 42, 49, 65):
        desk.lit(korg, "cc", number, 127)
    desk.play(korg, *click(42), *click(62))
    assert not desk.get("/master/blackout") and desk.get("/cue/current") == "first"
    desk.lit(korg, "cc", 42, 0)


def test_apc_mini_mk2(open_desk):
    desk = open_desk()
    notes = desk.plug("APC mini mk2 Notes")
    apc = desk.plug("APC mini mk2 Control")
    desk.lit(apc, "note", 8, 21, 7)
    desk.lit(apc, "note", 9, 45, 3)
    desk.lit(apc, "note", 11, 0)
    desk.lit(apc, "note", 119, 1)
    assert desk.play(notes, note(9)) == ["not mapped"] and not notes.heard

    desk.play(apc, *tap(10), *tap(117), *sweep(48, 127, 0), *sweep(56, 0, 127), *tap(107))
    assert [desk.get(f"/layer/{n}/scene") for n in (1, 2, 3)] == ["one", "three", "one"]
    assert desk.get("/layer/select") == 3 and desk.get("/layer/1/opacity") == 0
    assert desk.get("/master/crossfader") == 1 and desk.get("/master/blackout")
    desk.lit(apc, "note", 10, 21, 7)
    desk.lit(apc, "note", 8, 45, 3)

    desk.set("/tempo/quantize", "phrase")
    desk.board.clock = lambda: 3.0
    desk.play(apc, *tap(1))
    desk.lit(apc, "note", 1, 13, 14)

    apc = replug(desk, apc, "APC mini mk2 Contr 24")
    desk.lit(apc, "note", 1, 13, 14)
    desk.lit(apc, "note", 107, 1)
    desk.board.clock = lambda: 17.0
    desk.board.tick()
    desk.lit(apc, "note", 1, 21, 7)
    desk.play(apc, note(122), *tap(101), note(122, 0))
    assert desk.get("/layer/2/mute") and desk.get("/cue/current") == ""

    desk.stop()
    until(lambda: all(apc.light("note", n)[0] == 0 for n in (*range(64), 107, 117)), "darkness")


def test_midimix(open_desk):
    desk = open_desk(layers=10)
    akai = desk.plug("MIDI Mix")
    desk.play(akai, *sweep(49, 127, 0), *sweep(21, 127, 0), *tap(4), *tap(9), *sweep(20, 0, 127))
    assert desk.get("/layer/5/opacity") == 0 and desk.get("/layer/2/fx/invert/mix") == 0
    assert desk.get("/layer/2/mute") and desk.get("/layer/3/param/glow") == 1
    desk.play(akai, *sweep(18, 127, 64), note(27), *tap(2), note(27, 0))
    assert desk.get("/layer/1/speed") == approx(1, abs=0.02) and desk.get("/layer/1/solo")
    for number in (2, 4, 9, 25):
        desk.lit(akai, "note", number, 127)

    desk.play(akai, *tap(26), *sweep(23, 127, 64), *tap(1))
    assert desk.get("/layer/10/opacity") == approx(64 / 127) and desk.get("/layer/2/opacity") == 1
    assert desk.get("/layer/9/mute")
    desk.lit(akai, "note", 4, 0)
    desk.lit(akai, "note", 26, 127)

    akai = replug(desk, akai, "MIDImix MIDI 1")
    desk.lit(akai, "note", 26, 127)
    desk.lit(akai, "note", 1, 127)
    desk.play(akai, *sweep(62, 0, 127))
    assert desk.get("/master/crossfader") == 1


def test_launch_control_xl(open_desk):
    desk = open_desk()
    xl = desk.plug("Launch Control XL")
    desk.lit(xl, "note", 73, 60, 9)
    assert [240, 0, 32, 41, 2, 17, 119, 8, 247] in xl.heard
    assert desk.play(xl, cc(77, 127, channel=1)) == ["not mapped"]

    desk.play(xl, *sweep(79, 127, 0, 9), *tap(42, 9), *tap(75, 9), *sweep(14, 0, 127, 9))
    assert desk.get("/layer/3/opacity") == 0 and desk.get("/layer/2/scene") == "three"
    assert desk.get("/layer/2/param/glow") == 1
    desk.lit(xl, "note", 75, 60, 9)
    desk.lit(xl, "note", 76, 12, 9)
    desk.play(xl, *tap(106, 9), *tap(73, 9), *sweep(49, 127, 0, 9), *click(107, 9))
    assert desk.get("/layer/1/mute") and desk.get("/master/fx/vignette/mix") == 0
    assert desk.get("/layer/2/scene") == "one"
    desk.lit(xl, "note", 73, 15, 9)

    xl = replug(desk, xl, "Launch Control XL-07")
    desk.lit(xl, "note", 42, 62, 9)
    desk.play(xl, *tap(108, 9), *tap(74, 9))
    assert desk.get("/master/crossfader") == 0.75
    desk.lit(xl, "note", 74, 60, 9)


def test_x_touch_mini_in_standard_mode(open_desk):
    desk = open_desk()
    mini = desk.plug("X-TOUCH MINI")
    desk.lit(mini, "cc", 1, 64, 11)
    desk.lit(mini, "note", 8, 127, 11)
    desk.play(mini, cc(1, 70, 11), *tap(23, 11), *tap(33, 11), cc(13, 100, 11))
    assert desk.get("/layer/1/param/size") == approx(700 / 127) and desk.get("/master/blackout")
    assert desk.get("/layer/2/mute") and desk.get("/layer/3/opacity") == approx(100 / 127)
    desk.play(mini, *tap(1, 11))
    desk.set("/layer/2/param/size", 10)
    desk.lit(mini, "cc", 1, 127, 11)

    mini = replug(desk, mini, "X-TOUCH MINI 3")
    desk.lit(mini, "cc", 13, 100, 11)
    desk.lit(mini, "note", 23, 127, 11)
    desk.play(mini, *sweep(9, 0, 127, 11))
    assert desk.get("/master/crossfader") == 1


def test_x_touch_mini_in_mc_mode(open_desk):
    desk = open_desk()
    mini = desk.plug("X-TOUCH MINI")
    desk.lit(mini, "cc", 48, 38)
    desk.play(mini, cc(16, 7), cc(16, 5), cc(16, 66), *tap(90), [0xE8, 0, 0], [0xE8, 0, 127])
    assert desk.get("/layer/1/scene") == "two" and desk.get("/master/crossfader") == 1
    desk.play(mini, *tap(89))
    assert desk.get("/layer/1/param/size") == approx(6)
    desk.lit(mini, "cc", 48, 39)
    desk.play(mini, *tap(85), cc(17, 64 + 50))
    assert desk.get("/layer/2/opacity") == approx(0.5)
    desk.lit(mini, "note", 85, 127)
    desk.lit(mini, "cc", 48, 43)
    desk.lit(mini, "cc", 51, 0)


def test_program_changes_recall_cues_only_when_asked_for(open_desk):
    desk = open_desk(names=("Program Change",))
    pedal = desk.plug("Pedal")
    desk.play(pedal, [0xC5, 1])
    assert desk.get("/master/crossfader") == 0.75
    desk.play(pedal, [0xC0, 99], [0xC0, 0])
    assert desk.get("/master/crossfader") == 0.25
    desk.close()
    plain = open_desk()
    assert plain.play(plain.plug("Pedal"), [0xC0, 1]) == ["not mapped"]


def test_touchosc_through_liblo(tmp_path):
    foreign = (lambda *message: surfaces.osc(*message), lambda: surfaces.osc_feedback())
    bare = Bare(tmp_path, foreign)
    surfaces = Surfaces(bare.board, bare.settings, bare.traffic, tmp_path)
    assert not list(surfaces.osc_feedback())
    with bare:
        bare.set("/layer/2/load", "gradient")
        bare.set("/cue/store", "start")
        bare.oscsend("/1/fader2", "f", 0.25)
        bare.oscsend("/1/fader5", "f", 0.5)
        bare.oscsend("/2/toggle1", "f", 1)
        bare.oscsend("/3/xy", "ff", 0.25, 0.125)
        bare.oscsend("/4/multitoggle/2/2", "f", 1)
        assert bare.get("/layer/2/opacity") == 0.25 and bare.get("/master/crossfader") == 0.5
        assert bare.get("/master/blackout") and bare.get("/pointer") == (0.25, 0.875)
        assert bare.get("/layer/2/scene") == "gradient"

        bare.oscsend("/feedback/subscribe", "i", bare.app.port)
        for address, shown in (
            ("/1/fader2", [0.25]),
            ("/3/xy", [0.25, 0.125]),
            ("/4/multitoggle/2/2", [1]),
            ("/4/multitoggle/1/2", [0]),
        ):
            until(lambda a=address, s=shown: bare.app.heard(a)[-1:] == [s], address)
        bare.oscsend("/2/push1", "f", 1)
        bare.oscsend("/2/push1", "f", 0)
        until(lambda: bare.call(bare.board.tick) or bare.app.heard("/1/fader2")[-1] == [1])
        bare.oscsend("/2/toggle1", "f", 0)
        assert not bare.get("/master/blackout")


def test_the_keyboard_plays_any_show(open_desk):
    desk = open_desk()
    desk.press("2", "w", "down", "down", "m", "9", "right", "right", "b")
    assert desk.get("/layer/2/scene") == "two" and desk.get("/layer/2/opacity") == 0.9
    assert desk.get("/layer/2/mute") and desk.get("/layer/select") == 2
    assert desk.get("/master/crossfader") == 0.1 and desk.get("/master/blackout")
    desk.press("b", ".", "c")
    assert desk.get("/layer/2/scene") == "three" and desk.get("/master/crossfader") == 1
    assert not desk.get("/master/blackout")
    desk.press("f2")
    assert desk.get("/master/crossfader") == 0.75
    desk.press("cmd+z")
    assert desk.get("/master/crossfader") == 1
    desk.press("return", "shift+enter")
    assert len(desk.board.cues) == 3
    start = time.perf_counter()
    for beat in range(4):
        with desk.board.at(start + beat * 0.4):
            desk.press("space")
    assert desk.get("/tempo/bpm") == approx(150)
    assert "b: blackout" in "\n".join(desk.surfaces.key_help())
