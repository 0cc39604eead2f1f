import tomllib

import pytest

from tests.rig.midi import cc, click, note, sweep, tap
from vitrail.control.mapping import learning
from vitrail.control.mapping.shelf import own_folder
from vitrail.problem import Problem

MINE = """# My box
device = "box"   # the grey one

# The left fader
[[control]]
cc = 1  # worn
to = "/layer/1/opacity"

# A row of knobs
[[control]]
cc = "10-12"
to = "/layer/{n}/speed"
# The end
""".replace("\n", "\r\n")


def saved(name):
    return tomllib.loads((own_folder() / f"{name}.toml").read_text())["control"]


def test_an_unknown_controller_is_learnt_and_remembered(jack, open_desk):
    desk = open_desk()
    box = desk.plug('Ödd "Box"')
    desk.set("/learn", "/master/crossfader")
    assert desk.get("/learn") == "/master/crossfader"
    desk.play(box, [0x80, 9, 0], *sweep(5, 0, 64, channel=2))
    assert desk.get("/learn") == "" and desk.get("/master/crossfader") == 64 / 127
    for address, messages in (
        ("/master/blackout", click(6)),
        ("/layer/1/scene=three", tap(36)),
        ("/master/brightness", [cc(99, 1), cc(98, 2), cc(6, 127), cc(38, 127)]),
    ):
        desk.set("/learn", address)
        desk.play(box, *messages)
    assert not desk.get("/master/blackout") and desk.get("/layer/1/scene") == "one"
    assert saved("learnt-ödd-box-out")[3] == {"nrpn": 130, "channel": 1, "to": "/master/brightness"}

    desk.close()
    desk = open_desk()
    box = desk.plug('Ödd "Box"')
    desk.play(box, *sweep(5, 0, 127, channel=2), *click(6), *tap(36))
    assert desk.get("/master/crossfader") == 1 and desk.get("/master/blackout")
    assert desk.get("/layer/1/scene") == "three"


def test_the_users_own_file_keeps_its_comments(jack, open_desk):
    desk = open_desk(MINE)
    box = desk.plug("Box")
    desk.play(box, cc(12, 50))
    for number, address in ((1, "/layer/2/opacity"), (11, "/master/brightness")):
        desk.set("/learn", address)
        desk.play(box, cc(12, 51), cc(12, 49), *sweep(number, 127, 0))
        assert desk.get(address) == 0
    assert desk.get("/layer/1/opacity") == 1 and desk.get("/layer/2/speed") == 1
    text = desk.file.read_bytes().decode()
    assert [x for x in MINE.split("\r\n") if "#" in x] == [
        x for x in text.split("\r\n") if "#" in x
    ]
    assert len(tomllib.loads(text)["control"]) == 3 and not own_folder().exists()


def test_a_bundled_mapping_is_overlaid_with_its_lights_and_encoders(jack, open_desk):
    desk = open_desk()
    apc, mini = desk.plug("APC mini mk2"), desk.plug("X-TOUCH MINI")
    desk.set("/learn", "/layer/3/slot/1")
    desk.play(apc, note(122), *tap(63), note(122, 0), *tap(1))
    assert desk.get("/layer/1/scene") == "two"
    desk.play(apc, note(122))
    desk.lit(apc, "note", 63, 21, 7)
    desk.set("/learn", "/master/crossfader")
    desk.play(mini, cc(23, 1), cc(23, 50))
    assert desk.get("/master/crossfader") == 0.5
    desk.lit(mini, "cc", 55, 38)


def test_keys_and_foreign_osc_addresses(open_desk):
    desk = open_desk()
    desk.set("/learn", "/layer/2/mute")
    desk.press("shift", "shift+k", "shift+k")
    assert desk.get("/layer/2/mute")
    desk.set("/learn", "/pointer")
    for address, arguments in (("/master/freeze", [1]), ("/pad/z", [1]), ("/a/*", [1]), ("/p", [])):
        assert not desk.surfaces.osc(address, arguments, "phone")
    assert desk.surfaces.osc("/pad", [0.5, 0.5], "phone")
    assert desk.surfaces.osc("/pad", [0.25, 1], "phone") and desk.get("/pointer") == (0.25, 1)
    assert dict(desk.surfaces.osc_feedback())["/pad"] == (0.25, 1)
    assert saved("learnt-osc") == [{"osc": "/pad", "to": "/pointer"}]


def test_nothing_is_lost_when_it_cannot_be_saved(open_desk, caplog):
    desk = open_desk('[[control]]\nkey = "k"\nto = "/master/freeze"\n')
    for wrong in ("/master/freez", "/cue/current", "/learn", "/layer/1/blend=x", "/cue/safe"):
        with pytest.raises(Problem):
            desk.set("/learn", wrong)
    desk.file.write_text("[[half an edit")
    desk.set("/learn", "/master/blackout")
    desk.press("j", "k")
    assert desk.file.read_text() == "[[half an edit" and "not saved" in caplog.text
    assert desk.get("/master/freeze") and desk.get("/learn") == ""


def test_a_forgotten_learn_lapses(open_desk, monkeypatch):
    monkeypatch.setattr(learning, "ARMED_S", 0.01)
    desk, armed = open_desk(), []
    desk.loop.call_soon(desk.set, "/learn", "/master/freeze")
    desk.loop.call_soon(lambda: armed.append(desk.get("/learn")))
    desk.until(lambda: armed and not desk.get("/learn"))
    desk.press("b")
    assert armed == ["/master/freeze"] and desk.get("/master/blackout")


def test_a_file_with_inline_controls_stays_so(open_desk):
    desk = open_desk('control = [\n  { key = "k", to = "/master/freeze" },  # mine\n]\n')
    desk.set("/learn", "/layer/1/mute")
    desk.press("j", "j", "k")
    assert desk.get("/layer/1/mute") and desk.get("/master/freeze")
    assert "# mine" in desk.file.read_text()
