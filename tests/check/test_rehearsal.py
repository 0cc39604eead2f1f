import json
import subprocess
import sys

import pytest

from tests.rig.gl import flat, isf, write
from vitrail import settings
from vitrail.check.rehearsal import rehearse
from vitrail.check.rehearsal_looks import crossfades, fresh, still_looks
from vitrail.render.offline import Offline
from vitrail.target import open_target

RATE = {"NAME": "rate", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.0, "MAX": 30.0}
FILES = {
    "red.fs": flat(1, 0, 0),
    "green.fs": flat(0, 1, 0),
    "blue.fs": flat(0, 0, 1),
    "blink.fs": isf("gl_FragColor = vec4(vec3(step(.5, fract(TIME * rate))), 1);", RATE),
    "broken.fs": isf("gl_FragColor = nothing;"),
}
DECKS = """
[[layer]]
side = "a"
scene = "red"
scenes = ["red", "green"]
[[layer]]
name = "top"
side = "b"
scene = "blue"
[[cue]]
name = "one"
layer = [{ scene = "green" }]
[[cue]]
name = "two"
fade = 2
layer = [{ scene = "red" }]
"""


def opened(folder, text):
    write(folder, {**FILES, "show.toml": text})
    return open_target(str(folder / "show.toml"))


def rehearsed(gpu, folder, text, fps=1, **options):
    """At one frame a second, any machine is fast enough."""
    return rehearse(gpu, opened(folder, text), (64, 36), fps, **options)


def test_each_look_shows_what_its_name_says(gpu, tmp_path):
    show = opened(tmp_path, DECKS)
    costs_ms = {(0, 0): 1, (0, 1): 3, (1, 0): 2}
    colours = {}
    for look in (*still_looks(show.document), *crossfades(show.document, costs_ms)):
        offline = Offline(gpu, fresh(show), (8, 8))
        look.set_up(offline.board)
        colours[look.name] = tuple((offline.picture(0)[0, 0] / 255).round(1))
        offline.release()
    assert colours == {
        "the opening": (1, 0, 0),
        "red on layer 1": (1, 0, 0),
        "green on layer 1": (0, 1, 0),
        "blue on layer top": (0, 0, 1),
        'cue "one"': (0, 1, 0),
        'cue "two"': (1, 0, 0),
        'the fade from cue "one" to "two"': (0.5, 0.5, 0),
        "the crossfader with green, blue": (0, 0.5, 0.5),
        "the fade from green to red on layer 1": (0.5, 0.5, 0),
    }


def test_a_sound_show_has_nothing_to_mend(gpu, tmp_path):
    found = rehearsed(gpu, tmp_path, DECKS)
    assert found.mend == found.errors == [] and len(found.looks) == 9
    assert next(found.summary()).startswith("Rehearsed 3 scenes and 2 cues at 64x36.")


def test_looks_are_held_against_the_budget(gpu, tmp_path):
    mend = rehearsed(gpu, tmp_path, DECKS.partition("[[cue]]")[0], fps=1e6).mend
    assert [line.split(" for ")[0] for line in mend[:2]] == ["Too slow", "Too slow together"]
    assert "green on layer 1" in mend[0] and mend[2].startswith("The worst crossfade takes")


@pytest.mark.parametrize(("guard", "words"), [("true", "will hold it"), ("false", "is off")])
def test_flashing_is_found_in_a_cue(gpu, tmp_path, guard, words):
    text = f'[master]\nflash_guard = {guard}\n[[layer]]\nscene = "blink"\n[[cue]]\nname = "drop"\n'
    text += 'layer = [{ scene = "blink", params = { rate = 8 } }]'
    found = rehearsed(gpu, tmp_path, text, fps=30)
    assert [look.name for look in found.looks if look.flashes] == ['cue "drop"']
    assert 'a second: cue "drop".' in found.mend[0] and words in found.mend[0]


def test_every_missing_or_broken_file_is_listed_once(gpu, tmp_path):
    text = '[[layer]]\nscene = "red"\nscenes = ["red", "lost.fs", "broken"]\n'
    text += '[[cue]]\nlayer = [{ scene = "gone.fs" }]\n[[cue]]\nlayer = [{ scene = "broken" }]'
    found = rehearsed(gpu, tmp_path, text)
    assert found.errors and len(found.mend) == 3
    for name in ("lost.fs", "gone.fs", "broken.fs:3"):
        assert sum(name in line for line in found.mend) == 1


def test_dead_ends_and_absent_devices(gpu, tmp_path):
    controls = ("/layer/1/param/rate", "/layer/1/param/rat", "/layer/7/opacity")
    mapping = 'version = 1\ndevice = "Left At Home"\n'
    mapping += "".join(f'[[control]]\ncc = {n}\nto = "{x}"\n' for n, x in enumerate(controls))
    write(tmp_path, {"knobs.toml": mapping})
    settings.save(settings.Settings(screen="beamer", audio="no such card"))
    text = '[[layer]]\nscene = "red"\nscenes = ["red", "blink"]'
    found = rehearsed(gpu, tmp_path, text, mappings=["knobs.toml"])
    expected = ('"beamer"', '"Left At Home"', "audio", "knobs.toml:8", "knobs.toml:11")
    assert len(found.mend) == len(expected) and not found.errors
    assert all(words in line for words, line in zip(expected, found.mend, strict=True))


def test_the_command_takes_the_screen_and_the_sound_as_play_does(tmp_path):
    opened(tmp_path, '[[layer]]\nscene = "red"\n[[modulator]]\nname = "kick"\nkind = "audio"')
    (tmp_path / "set.flac").touch()
    command = [sys.executable, "-m", "vitrail", "check", "show.toml", "--size", "64x36", "--json"]

    def to_mend(*options):
        done = subprocess.run([*command, "--fps", "1", *options], capture_output=True, cwd=tmp_path)
        return json.loads(done.stdout)["mend"]

    (silent,) = to_mend()
    (dark,) = to_mend("--audio", "set.flac", "--screen", "beamer")
    assert "--audio" in silent and '"beamer"' in dark


def test_the_command_ends_with_what_to_mend(tmp_path):
    opened(tmp_path, '[[layer]]\nscene = "blink"\nparams = { rate = 9 }')
    command = [sys.executable, "-m", "vitrail", "check", tmp_path / "show.toml", "--size", "64x36"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and "- More than three" in done.stdout.partition("To mend in")[2]
    found = json.loads(subprocess.run([*command, "--json"], capture_output=True).stdout)
    assert found["ok"] and [look["flashes"] for look in found["looks"]] == [True, True]


def test_a_safe_cue_that_is_not_there_is_to_be_mended(gpu, tmp_path):
    found = rehearsed(gpu, tmp_path, f'{DECKS}[cues]\nsafe = "calm"')
    assert 'Panic will not find its safe cue, "calm".' in found.mend


def test_a_slip_in_a_cues_layer_is_listed_but_a_new_layer_is_not(gpu, tmp_path):
    layers = '[{ name = "tpo", scene = "red" }, { name = "guest", scene = "red" }]'
    found = rehearsed(gpu, tmp_path, f'{DECKS}[[cue]]\nname = "three"\nlayer = {layers}')
    assert found.mend == ['Cue "three" adds a new layer, "tpo". Did you mean "top"?']


def test_it_tells_of_a_scenes_effects_and_of_files_that_would_stay_behind(gpu, tmp_path):
    write(tmp_path, {"far.fs": flat(1, 1, 0)})
    found = rehearsed(gpu, tmp_path / "a", '[[layer]]\nscene = "../far.fs"\neffects = ["invert"]')
    *_, costliest, last = found.summary()
    assert "on layer 1 under invert" in costliest and "1 file that it uses is outside" in last
