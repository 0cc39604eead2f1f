"""Each kind of control, through a real port. Bytes are as the MIDI 1.0 tables give them."""

import json
import logging

import pytest
from pytest import approx

from tests.rig.midi import cc, click, note, sweep, tap

pytestmark = pytest.mark.usefixtures("jack")
FADER = 'to = "/master/crossfader"'


def mapping(*controls, head=""):
    tables = "".join(f"  {{ {control} }},\n" for control in controls)
    return f'device = "box"\n{head}\ncontrol = [\n{tables}]\n'


@pytest.fixture
def play(open_desk):
    def start(*controls, head=""):
        desk = open_desk(mapping(*controls, head=head))
        box = desk.plug("The Box")

        def send(address, *messages):
            desk.play(box, *messages)
            return desk.get(address)

        return desk, box, send

    return start


def test_the_minimal_mapping_and_where_its_knob_waits(open_desk, caplog):
    caplog.set_level(logging.INFO)
    text = 'version = 1\ndevice = "nanoKONTROL2"\n[[control]]\ncc = 0\nchannel = 1\n'
    desk = open_desk(text + 'to = "/layer/selected/opacity"\n')
    korg = desk.plug("NANOkontrol2")
    outcomes = desk.play(korg, *sweep(0, 0, 40), cc(1, 127))
    assert outcomes[-2:] == ["/layer/selected/opacity waits for takeover: move up", "not mapped"]
    assert sum("Move it up to 100%" in line for line in caplog.messages) == 1
    desk.until(lambda: json.loads(desk.get("/status/takeover")) == {"/layer/1/opacity": 0.315})
    desk.play(korg, *sweep(0, 40, 127), *sweep(0, 127, 32))
    assert desk.get("/layer/1/opacity") == 32 / 127
    desk.until(lambda: desk.get("/status/takeover") == "{}")
    desk.set("/layer/select", 2)
    desk.until(lambda: json.loads(desk.get("/status/takeover")) == {"/layer/2/opacity": 0.252})
    assert not korg.heard


def test_the_three_encoder_encodings(play):
    desk, _, send = play(
        f'cc = 1, {FADER}, encoding = "twos-complement"',
        f'cc = 2, {FADER}, encoding = "offset"',
        f'cc = 3, {FADER}, encoding = "sign-bit"',
        'cc = 4, to = "/tempo/bpm", encoding = "offset", step = 0.5',
        'cc = 5, to = "/layer/1/scene", encoding = "offset", wrap = true',
        'cc = 6, to = "/cue/go", encoding = "offset"',
        'cc = 6, to = "/cue/back", encoding = "offset", invert = true',
    )
    fader = "/master/crossfader"
    assert send(fader, cc(1, 1), cc(1, 1), cc(1, 10), cc(1, 127), cc(1, 126)) == approx(0.09)
    assert send(fader, cc(2, 65), cc(2, 74), cc(2, 63), cc(2, 64)) == approx(0.19)
    assert send(fader, cc(3, 1), cc(3, 10), cc(3, 65), cc(3, 67)) == approx(0.26)
    assert send(fader, cc(3, 127), cc(3, 1)) == approx(0.01)
    assert send("/tempo/bpm", cc(4, 67)) == 121.5
    assert send("/layer/1/scene", cc(5, 63)) == "three"
    assert send("/cue/current", cc(6, 65), cc(6, 65)) == "second"
    assert send("/cue/current", cc(6, 63)) == "first"
    assert desk.get(fader) == 0.25


def test_fourteen_bits_and_pressure(play):
    _, _, send = play(
        *(
            f'{control}, {FADER}, takeover = "jump"'
            for control in (
                "cc14 = 1",
                "nrpn = 300",
                "nrpn = 301, travel = [0, 1000]",
                "pitch_bend = true, channel = 3",
                "aftertouch = true",
                "aftertouch = 60, invert = true",
            )
        )
    )
    fader = "/master/crossfader"
    assert send(fader, cc(1, 127)) == 1, "a device that sends no low byte still reaches the top"
    assert send(fader, cc(1, 64), cc(33, 5)) == 8197 / 16383
    assert send(fader, cc(33, 6)) == 8198 / 16383
    assert send(fader, cc(1, 65)) == 8320 / 16383
    assert send(fader, cc(99, 2), cc(98, 44), cc(6, 32), cc(38, 1)) == 4097 / 16383
    assert send(fader, cc(6, 9, channel=2), cc(101, 0), cc(100, 0), cc(6, 2)) == 4097 / 16383
    assert send(fader, cc(99, 2), cc(98, 45), cc(6, 3), cc(38, 116)) == 0.5
    assert send(fader, cc(99, 127), cc(98, 127), cc(6, 0)) == 0.5
    assert send(fader, [0xE2, 1, 96], [0xE0, 0, 0]) == 12289 / 16383
    assert send(fader, [0xD0, 127]) == 1
    assert send(fader, [0xA0, 60, 127], [0xA0, 61, 0]) == 0


def test_buttons(play):
    desk, _, send = play(
        'note = 1, to = "/master/blackout"',
        'note = 2, to = "/master/freeze", mode = "hold"',
        f'note = 3, {FADER}, mode = "hold", velocity = true',
        f'note = 4, {FADER}, mode = "hold", value = 0.9',
        f"note = 5, {FADER}, value = 0.3, off = 0.6",
        'note = 6, to = "/layer/1/blend", value = "Screen"',
        'note = 7, to = "/layer/selected/solo", mode = "hold"',
        'note = 8, to = "/layer/1/side"',
        'cc = 9, to = "/layer/1/next"',
        'cc = 10, to = "/layer/1/mute"',
        'program = "0-127", to = "/layer/2/scene"',
    )
    fader = "/master/crossfader"
    assert send("/master/blackout", *tap(1)) and not send("/master/blackout", note(1, 9))
    assert send("/master/freeze", note(2)) and not send("/master/freeze", note(2, 0))
    desk.set(fader, 0.1)
    assert send(fader, note(3, 64)) == 64 / 127 and send(fader, note(4)) == 0.9
    assert send(fader, note(4, 0)) == 64 / 127
    assert send(fader, note(4), note(3, 0)) == 0.9 and send(fader, note(4, 0)) == 0.1
    assert send(fader, *tap(5)) == 0.3 and send(fader, *tap(5)) == 0.6
    assert send("/layer/1/blend", *tap(6), *tap(6)) == "screen"
    assert send("/layer/1/solo", note(7))
    desk.set("/layer/select", 2)
    assert not send("/layer/1/solo", note(7, 0))
    assert send("/layer/1/side", *tap(8), *tap(8)) == "a"
    assert send("/layer/1/scene", *sweep(9, 0, 127), cc(9, 0)) == "two"
    assert send("/layer/1/scene", cc(9, 127), cc(9, 127)) == "one", "some buttons send no zero"
    assert send("/layer/1/mute", cc(10, 127)) and not send("/layer/1/mute", cc(10, 0))
    assert send("/layer/2/scene", [0xC0, 2]) == "three"


def test_ranges_curves_and_several_addresses(play):
    jump = 'takeover = "jump", travel = [0, 100]'
    desk, _, send = play(
        f'cc = 1, to = "/layer/1/param/size", range = [2, 4], {jump}',
        f'cc = 1, to = ["/layer/2/opacity", "/layer/3/param/tint/g"], invert = true, {jump}',
        f'cc = 1, to = "/layer/1/speed", curve = 3, {jump}',
        f'cc = 1, to = "/tempo/bpm", curve = "log", range = [20, 320], {jump}',
        'cc = 2, to = "/layer/3/scene"',
        'cc = 3, to = "/layer/3/knob/7"',
    )
    assert send("/layer/1/param/size", cc(1, 25)) == 2.5
    assert desk.get("/layer/2/opacity") == 0.75
    assert desk.get("/layer/3/param/tint") == (1, 0.75, 1, 1)
    assert desk.get("/layer/1/speed") == 4 / 64 and desk.get("/tempo/bpm") == approx(40)
    assert [send("/layer/3/scene", cc(2, x)) for x in (42, 43, 84, 85)] == [
        "one",
        "two",
        "two",
        "three",
    ]
    assert send("/layer/3/scene", cc(3, 5)) == "three"


def test_a_knob_is_smoothed_and_a_button_is_not(play):
    desk, _, send = play(f'cc = 1, {FADER}, takeover = "jump"', f"note = 1, {FADER}, value = 0")
    show, fader = desk.board.show, "/master/crossfader"
    with desk.board.at(100.0):
        send(fader, cc(1, 127))
        assert 0 < show.read(fader, 0, 100.0) < 1 == show.read(fader, 0, 100.05)
        send(fader, note(1))
        assert show.read(fader, 0, 100.0) == 0


def test_motors_follow_the_show_but_not_their_own_hand(play):
    desk, box, send = play(
        f"pitch_bend = true, channel = 2, {FADER}, feedback = true",
        'cc14 = 7, to = "/layer/1/opacity", feedback = true',
        'nrpn = 130, to = "/layer/2/opacity", feedback = true',
    )
    desk.set("/master/crossfader", 0.3)
    desk.until(lambda: [0xE1, 51, 38] in box.heard)
    assert [cc(7, 127), cc(39, 127)] == [x for x in box.heard if x[1] in (7, 39)]
    assert box.heard.count(cc(99, 1)) == box.heard.count(cc(98, 2)) == 1
    assert send("/master/crossfader", [0xE1, 51, 38]) == 0.3, "the motor reports its arrival"
    box.heard.clear()
    assert send("/master/crossfader", [0xE1, 0, 40], [0xE1, 0, 50]) == 6400 / 16383
    desk.wait(0.35)
    desk.set("/layer/1/opacity", 0)
    desk.until(lambda: len(box.heard) >= 2)
    assert box.heard == [cc(7, 0), cc(39, 0)]


def test_a_one_colour_light_blinks_while_queued_and_is_put_right_after_a_press(play):
    desk, box, _ = play('note = 1, to = "/layer/1/slot/2"', head="feedback = true")
    desk.set("/tempo/quantize", "phrase")
    desk.board.clock = lambda: 3.0
    desk.play(box, *tap(1))
    desk.until(lambda: box.heard.count(note(1, 127)) >= 2)
    desk.board.clock = lambda: 17.0
    desk.board.tick()
    desk.wait(0.1)
    desk.lit(box, "note", 1, 127)
    desk.play(box, note(1))
    box.heard.clear()
    desk.play(box, note(1, 0))
    desk.lit(box, "note", 1, 127)


def test_a_refused_value_is_said_once_and_broken_messages_do_nothing(play, caplog):
    desk, box, _ = play('cc = 1, to = "/layer/1/scene", value = "tow"')
    outcomes = desk.play(box, *click(1), *click(1), [0xB0, 1], [0xB0, 1, 200], [0x01], [0xF6])
    assert 'Did you mean "two"' in outcomes[0] and outcomes[4:] == ["not mapped"] * 4
    assert len(caplog.messages) == 1 and desk.get("/layer/1/scene") == "one"
    assert str(desk.traffic.since(0)[0].message) == "cc 1 channel 1 = 127"
