"""Cables and processes that come and go."""

import logging
import os
import signal
import time

import pytest

from tests.rig.midi import Device, cc, click, note, sweep, tap, workers
from vitrail.control.midi import port_names, ports
from vitrail.control.midi.worker import steady_name

FLASH = '[[control]]\nnote = 1\nto = "/master/blackout"\nmode = "hold"\n'
COUNT = '[[control]]\nnote = 1\nto = "/layer/1/param/flash"\n'


def test_several_controllers_and_an_unknown_one(jack, open_desk, caplog):
    caplog.set_level(logging.INFO)
    desk = open_desk()
    korg, twin, odd = map(desk.plug, ("nanoKONTROL2", "nanoKONTROL2", "Odd Box"))
    desk.play(korg, cc(46, 127))
    desk.play(twin, *click(42))
    assert desk.get("/master/blackout"), "one controller's shift is not another's"
    desk.lit(korg, "cc", 46, 127)
    desk.lit(twin, "cc", 42, 127)
    assert twin.light("cc", 46) == (0, 1)
    assert desk.play(odd, cc(42, 127)) == ["not mapped"] and not odd.heard
    assert sum("Odd Box" in line and "Learn" in line for line in caplog.messages) == 1
    assert "Odd Box:out: no mapping" in desk.controllers()
    assert [name for name in port_names() if "Odd" in name or "Vitrail" in name] == ["Odd Box:out"]


def test_a_pulled_cable_lets_go_and_a_quick_replug_is_seen(jack, open_desk):
    desk = open_desk(FLASH)
    pad = desk.plug("Pad")
    desk.play(pad, note(1))
    assert desk.get("/master/blackout")
    pad.blip()
    desk.until(lambda: not desk.get("/master/blackout"), "the hold to end")
    desk.until(lambda: pad.send(note(1)) or desk.get("/master/blackout"), "the new port")


def test_a_reader_that_ends_is_replaced(jack, open_desk):
    desk = open_desk(FLASH)
    pad = desk.plug("Pad")
    (reader,) = workers("read\0jack")
    os.kill(reader, signal.SIGTERM)
    desk.until(lambda: pad.send(note(1)) or desk.get("/master/blackout"), "a new reader")


def test_no_trigger_is_lost_while_other_devices_come_and_go(jack, open_desk):
    desk = open_desk(COUNT + '[[control]]\ncc = 0\nto = "/layer/1/opacity"\n')
    pad = desk.plug("Pad")
    for _ in range(4):
        other = Device("nanoKONTROL2")
        for _ in range(5):
            desk.play(pad, *tap(1) * 50, *sweep(0, 127, 27))
        other.unplug()
    assert desk.board.show.values[desk.board.tree.find("/layer/1/param/flash").key] == 1000
    assert desk.get("/layer/1/opacity") == 27 / 127


def test_clock_arrives_with_its_time(jack, open_desk):
    desk, heard = open_desk(), []
    desk.surfaces.on_clock = lambda port, data, at: heard.append((port, list(data), at))
    drum = desk.plug("Drum")
    sent = [[0xFA], [0xF8], [0xF2, 16, 1], [0xFC], [0xFB]]
    before = time.perf_counter()
    for message in [[0xFE], [0xF0, 1, 2, 3, 0xF7], *sent]:
        drum.send(message)
    desk.until(lambda: len(heard) == len(sent))
    assert [each[:2] for each in heard] == [("Drum:out", data) for data in sent]
    assert all(before < each[2] < time.perf_counter() for each in heard)


def test_a_port_that_repeats_its_input_makes_no_loop(jack, open_desk):
    desk = open_desk()
    korg = desk.plug("nanoKONTROL2")
    repeated = 0

    def repeat():
        nonlocal repeated
        for message in korg.heard[repeated:]:
            korg.send(message)
            repeated += 1

    desk.set("/layer/1/mute", True)
    desk.until(lambda: repeat() or korg.light("cc", 48) == (127, 1))
    korg.send(cc(42, 127))
    desk.until(lambda: repeat() or korg.light("cc", 42) == (127, 1))
    for _ in range(20):
        repeat()
        desk.wait(0.02)
    assert desk.get("/layer/1/mute") and desk.get("/master/blackout")
    assert len(korg.heard) < 40


def test_a_device_can_be_left_to_another_program(jack, open_desk):
    desk = open_desk('device = "ddj"\nignore = true\n')
    deck = Device("DDJ-400")
    try:
        desk.plug("Pad")
        desk.wait(0.2)
        assert desk.controllers() == ["Pad:out: no mapping"]
    finally:
        deck.unplug()


@pytest.mark.parametrize(
    ("api", "names", "device"),
    [
        (
            "alsa",
            ["MIDI Mix:MIDI Mix MIDI 1 20:0", "MIDI Mix:MIDI Mix MIDI 1 28:0"],
            "MIDI Mix MIDI 1",
        ),
        ("winmm", ["MIDI Mix 0", "MIDI Mix 3", "2- MIDI Mix 1"], "MIDI Mix"),
        ("jack", ["seq:out", "seq-01:out"], "seq:out"),
        ("core", ["Launchkey 49"], "Launchkey 49"),
    ],
)
def test_a_device_keeps_its_name_across_plugs(api, names, device):
    assert {ports.Port(api, steady_name(api, name)).device for name in names} == {device}


def test_hardware_that_alsa_and_jack_both_list_is_opened_once():
    listed = ports.Ports(lambda: None)
    jack = ["a2j:MIDI Mix [20] (capture): MIDI 1", "system:midi_capture_1", "ardour:out"]
    listed.hear("jack", [jack, [], []])
    assert len(listed.inputs) == 3
    listed.hear("alsa", [["MIDI Mix:MIDI 1 20:0"], [], []])
    assert {port.name for port in listed.inputs} == {"ardour:out", "MIDI Mix:MIDI 1 20:0"}


def test_a_fault_with_one_message_leaves_the_controller_playing(jack, open_desk, caplog):
    desk = open_desk(FLASH)
    desk.surfaces.on_clock = lambda *_: 1 / 0
    pad = desk.plug("Pad")
    pad.send([0xFA])
    desk.until(lambda: "ZeroDivisionError" in caplog.text)
    desk.play(pad, note(1))
    assert desk.get("/master/blackout")
