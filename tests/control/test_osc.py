import asyncio
import logging
import math
import random
import socket
import subprocess
import time
from types import SimpleNamespace

import pytest

from tests.rig.osc import App, Bare, bundle, message
from tests.rig.wait import free_port, until
from vitrail.control.osc import OscServer, server
from vitrail.control.traffic import Traffic
from vitrail.problem import Problem
from vitrail.settings import Settings


@pytest.fixture
def desk(tmp_path, caplog):
    with Bare(tmp_path) as desk:
        yield desk
    assert not [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]


def opacities(desk):
    return [desk.get(f"/layer/{n}/opacity") for n in (1, 2, 3)]


def flashes(desk):
    return desk.board.show.values.get(desk.board.tree.find("/layer/1/param/flash").key, 0)


def test_liblo_sends_every_type_of_number(desk):
    for words, expected in [
        (("f", 0.25), 0.25),
        (("i", 2), 2),
        (("h", 3), 3),
        (("d", 1.5), 1.5),
        (("T",), 1),
        (("F",), 0),
        (("s", "0.5"), 0.5),
        (("S", "0.75"), 0.75),
        (("f", 99), 10),
    ]:
        desk.oscsend("/layer/back/param/size", *words)
        assert desk.get("/layer/1/param/size") == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("r", 0xFF336680), (1, 0.2, 0.4, 128 / 255)),
        (("fff", 1, 0.2, 0.4), (1, 0.2, 0.4, 1)),
        (("[ffff]", 1, 0.2, 0.4, 0.5), (1, 0.2, 0.4, 0.5)),
        (("iii", 255, 51, 102), (1, 0.2, 0.4, 1)),
        (("iiii", 0, 1, 0, 255), (0, 1 / 255, 0, 1)),
        (("ffff", 255, 51, 102, 0.5), (1, 0.2, 0.4, 0.5)),
        (("iii", 1, 0, 1), (1, 0, 1, 1)),
        (("fff", 3.5, -1, 0.5), (1, 0, 0.5, 1)),
        (("s", "#ff3366"), (1, 0.2, 0.4, 1)),
    ],
)
def test_colours_as_apps_send_them(desk, arguments, expected):
    desk.send(message("/layer/1/param/tint", *arguments))
    assert desk.get("/layer/1/param/tint") == pytest.approx(expected)


def test_a_press_and_its_release_fire_once(desk, caplog):
    for address in ("/layer/1/param/flash", "/cue/store"):
        desk.send(message(address, "f", 1), message(address, "f", 0))
    assert (flashes(desk), len(desk.board.cues)) == (1, 1)
    desk.send(*(message("/layer/1/param/flash", tags) for tags in ("", "T", "F", "I", "N")))
    assert flashes(desk) == 5
    assert not caplog.records


def test_a_scene_by_name_or_number_but_never_by_path(desk, tmp_path_factory, caplog):
    outside = tmp_path_factory.mktemp("outside") / "secret.frag"
    outside.write_text("void main() { gl_FragColor = vec4(1.0); }")
    desk.oscsend("/layer/1/scene", "s", "gradient")
    assert desk.get("/layer/1/scene") == "gradient"
    desk.send(*(message("/layer/1/scene", "f", value) for value in (1, 0)))
    assert desk.get("/layer/1/scene") == "probe"
    assert not caplog.records
    desk.oscsend("/layer/1/scene", "s", outside)
    assert desk.get("/layer/1/scene") == "probe"
    assert str(outside) not in desk.board.library.loaded


def test_words_from_max_are_one_text(desk):
    desk.send(message("/cue/store", "ssi", "big", "drop", 2))
    assert [cue.name for cue in desk.board.cues] == ["big drop 2"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("/layer/*/opacity", [0, 0, 0]),
        ("/layer/[!2]/opacity", [0, 1, 0]),
        ("/layer/{front,3}/op?city", [1, 0, 0]),
        ("/Layer/back/Opac*", [0, 1, 1]),
        ("/layer/[12]/opacity/normalized", [0, 0, 1]),
        ("/*/opacity", [1, 1, 1]),
    ],
)
def test_patterns(desk, pattern, expected):
    desk.oscsend(pattern, "f", 0)
    assert opacities(desk) == expected


def test_a_pattern_reaches_each_thing_once_and_follows_the_show(desk):
    desk.send(message("/layer/*/param/flash"), message("/layer/{1,back}/param/flash"))
    assert flashes(desk) == 2
    desk.send(message("/layer/*/opacity", "f", 0), message("/layer/add"))
    desk.send(message("/layer/*/opacity", "f", 0.5))
    assert desk.get("/layer/4/opacity") == 0.5
    desk.send(message("/layer/[12]/remove"))
    assert (len(desk.board.show.layers), desk.get("/layer/1/scene")) == (2, "gradient")


@pytest.mark.parametrize("delay_s", [None, 0.05])
def test_a_bundle_is_never_seen_half_applied(desk, delay_s):
    seen = set()

    def look():
        seen.add(tuple(desk.board.get(f"/layer/{n}/opacity") for n in (1, 3)))

    # The desk sends to the stage in just this way.
    desk.board.on_change = lambda: desk.loop.call_soon(look)
    filler = [message("/layer/2/opacity", "f", 0.5)] * 1500
    first, last = (message(f"/layer/{n}/opacity", "f", 0) for n in (1, 3))
    desk.send(bundle(first, *filler, bundle(last), at=delay_s and time.time() + delay_s))
    until(lambda: (0, 0) in seen)
    assert seen <= {(1, 1), (0, 0)}


def test_timetags_wait_in_order_and_hold_nothing_up(desk, caplog):
    moments = []
    desk.board.on_change = lambda: moments.append((time.time(), desk.board.get("/layer/1/speed")))
    now = time.time()
    desk.send(
        bundle(message("/layer/1/opacity", "f", 0), at=now + 500),
        bundle(message("/layer/2/opacity", "f", 0), at=now + 3600),
        bundle(message("/layer/3/opacity", "f", 0), at=now - 3600),
        bundle(message("/layer/1/speed", "f", 2), message("/layer/1/speed", "f", 3), at=now + 0.3),
    )
    until(lambda: desk.get("/layer/1/speed") == 3)
    assert min(moment for moment, speed in moments if speed != 1) >= now + 0.299
    assert opacities(desk) == [1, 1, 0]
    assert "Check the sender's clock" in caplog.text


def test_a_mistake_is_told_once_with_its_mend(desk, caplog):
    desk.send(*[message("/layer/1/opacty", "f", n / 50) for n in range(50)])
    desk.send(*[message("/layer/1/opacity", "f", bad) for bad in (math.nan, math.inf)])
    desk.send(
        message("/layer/1/scene", "s", "gradiant\x1b[2J"), message("/status/osc/port", "i", 1)
    )
    first, second, third, fourth = caplog.messages
    assert 'Did you mean "/layer/1/opacity"?' in first
    assert "finite number" in second
    assert 'Did you mean "gradient"?' in third and "\x1b" not in third
    assert "read-only" in fourth
    assert opacities(desk) == [1, 1, 1]


def test_a_flood_of_wrong_addresses_is_counted_and_hardly_logged(desk, caplog):
    start = time.monotonic()
    desk.send(bundle(*(message(f"/{n}") for n in range(200))), b"junk", bundle() + b"\xff" * 4)
    assert len(caplog.records) <= 11 + time.monotonic() - start
    until(lambda: desk.get("/status/osc/refused") == 200)
    until(lambda: desk.get("/status/osc/malformed") == 2)


def test_fuzzed_input_leaves_the_show_running(desk):
    draw = random.Random(5)
    addresses = [address for address, _ in desk.board.tree.items()]
    values = {
        "f": [0, 1, -1, 0.5, 3e38, math.nan, -math.inf],
        "d": [1e308, 5e-324, 2],
        "i": [0, 1, 2, -(2**31)],
        "h": [2**63 - 1],
        "r": [0, 2**32 - 1],
        "s": [
            "",
            "solid",
            "invert",
            "lfo",
            "../x",
            "/layer/1",
            "/layer/1/opacity",
            "²",
            "a: 9",
            "#",
        ],
    }

    def any_message():
        parts = draw.choice(addresses).split("/")
        if draw.random() < 0.3:
            odd = ["*", "?", "[", "[!]", "{,}", "*?" * 50, "", "..", "²", "selected", "9" * 40]
            parts[draw.randrange(1, len(parts))] = draw.choice(odd)
        parts += draw.choices(["normalized", "x", "r"], k=draw.choice([0, 0, 0, 1, 2]))
        tags = "".join(draw.choices("ffssdihrTFNI[]", k=draw.choice([0, 1, 1, 1, 1, 2, 3, 4])))
        args = [draw.choice(values[tag]) for tag in tags if tag in values]
        return message("/".join(parts), tags, *args)

    def any_packet():
        data = any_message()
        while draw.random() < 0.3:
            data = bundle(data, any_message())
        data = bytearray(data)
        if draw.random() < 0.4:
            at = draw.randrange(len(data))
            data[at : at + draw.choice([1, 4, 999])] = draw.randbytes(draw.choice([0, 1, 4]))
        return bytes(data)

    for _ in range(60):
        desk.send(*(any_packet() for _ in range(100)))
        desk.call(desk.board.tick)
        desk.call(desk.board.take_changes)
        if not desk.board.show.layers:
            desk.set("/layer/add", "probe")
        addresses = desk.call(lambda: [address for address, _ in desk.board.tree.items()])
    desk.oscsend("/master/brightness", "f", 0.125)
    assert desk.get("/master/brightness") == 0.125
    assert min(desk.osc.dispatcher.counts[name] for name in ("refused", "malformed")) > 500


def test_a_subscriber_gets_the_whole_state_and_then_changes(desk):
    app = App(desk.app.target)
    app.send(message("/feedback/subscribe"))
    until(lambda: app.heard("/status/osc/strangers"))
    assert app.heard("/layer/2/scene") == [["solid"]]
    assert app.heard("/pointer") == [[0.5, 0.5]]
    desk.oscsend("/master/blackout", "T")
    until(lambda: app.heard("/master/blackout") == [[0], [1]])
    assert app.heard("/layer/2/scene") == [["solid"]]


def test_a_moving_fader_hears_no_echo_but_is_corrected(desk):
    app = App(desk.app.target)
    app.send(message("/feedback/subscribe", "is", app.port, "/layer/*/opacity"))
    until(lambda: app.heard("/layer/3/opacity"))
    for step in range(20):
        app.send(message("/layer/1/opacity", "f", step / 30))
        time.sleep(0.005)
    app.send(message("/layer/1/speed/normalized", "f", 0.3), message("/layer/2/opacity", "f", 7))
    until(lambda: app.heard("/layer/2/opacity") == [[1], [1]])
    desk.set("/layer/1/speed", 2)
    until(lambda: app.heard("/layer/1/speed/normalized") == [[0.5]])
    assert app.heard("/layer/1/opacity") == [[1]]
    assert not app.heard("/master/blackout")


def test_unsubscribing_ends_feedback(desk):
    gone, stays = App(desk.app.target), App(desk.app.target)
    desk.send(*(message("/feedback/subscribe", "f", app.port) for app in (gone, stays)))
    until(lambda: gone.heard("/pointer"))
    desk.send(message("/feedback/unsubscribe", "i", gone.port))
    desk.set("/pointer", [0, 0])
    until(lambda: [0, 0] in stays.heard("/pointer"))
    assert gone.heard("/pointer") == [[0.5, 0.5]]


def test_feedback_cannot_loop_back(desk, caplog):
    desk.send(message("/feedback/subscribe", "i", desk.osc.port))
    assert "would come back" in caplog.text


def test_liblo_reads_feedback_at_a_fixed_port_foreign_addresses_included(tmp_path):
    port, fader = free_port(socket.SOCK_DGRAM), [0.0]

    def foreign(address, args, source):
        if address == "/1/fader1":
            fader[:] = args
        return address == "/1/fader1"

    mapping = foreign, lambda: [("/1/fader1", fader[0]), ("/1/label1", "größe")]
    with subprocess.Popen(["oscdump", "-L", str(port)], stdout=subprocess.PIPE, text=True) as dump:
        try:
            listing = ["ss", "-Huln", f"sport = {port}"]
            until(lambda: subprocess.check_output(listing), "oscdump")
            with Bare(tmp_path, mapping, feedback=(f"localhost:{port}",)) as desk:
                lines = (line.strip().partition(" ")[2] for line in dump.stdout)
                assert "/layer/1/param/tint ffff 1.000000 1.000000 1.000000 1.000000" in lines
                assert '/1/label1 s "größe"' in lines
                desk.oscsend("/1/fader1", "f", 0.25)
                assert "/1/fader1 f 0.250000" in lines
                assert desk.osc.dispatcher.counts["refused"] == 0
        finally:
            dump.terminate()


def test_a_busy_port_is_named(desk):
    second = OscServer(desk.board, Settings(osc_port=desk.osc.port), Traffic())
    with pytest.raises(Problem, match=f"UDP port {desk.osc.port} is busy.*--osc-port"):
        asyncio.run(second.start())


def test_on_windows_feedback_to_a_closed_app_does_not_stop_the_input(tmp_path, monkeypatch):
    """Its loop hands the bounce over as a packet from nobody."""
    monkeypatch.setattr(server, "sys", SimpleNamespace(platform="win32"))
    desk, bounces = Bare(tmp_path), [(b"", None)] * 3
    receive = desk.loop.sock_recvfrom

    async def bouncing(*arguments):
        return bounces.pop() if bounces else await receive(*arguments)

    desk.loop.sock_recvfrom = bouncing
    with desk:
        desk.send(message("/layer/1/opacity", "f", 0.25))
        assert opacities(desk) == [0.25, 1, 1]
