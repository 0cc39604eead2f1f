"""Nothing is lost to a slip, to another installation or on the way to another machine."""

import logging
import shutil

import pytest

from tests.live.desk import Desk, desk_of
from tests.rig.gl import isf, write
from tests.rig.live import playing
from tests.show.small import FILES, knob
from vitrail import folders, target

SLIPS = """\
[[layer]]
id = "one"
scene = "dots"
params = { sise = 3, tnit = "#ffd000" }   # bigger
effects = [{ name = "glow", params = { amuont = { value = 2, min = 1, max = 3 } } }]

[[cue]]
name = "drop"
number = 1
layer = [{ id = "one", scene = "dots", params = { size = 4, shap = "star" } }]
"""


def test_a_save_keeps_a_misspelt_parameter_until_it_is_mended(tmp_path):
    desk = desk_of(tmp_path, SLIPS)
    desk.edit("# bigger", "# far bigger")
    desk.edit("sise = 3", "sise = 3, spin = [1, 2]")
    typed = desk.shows.path.read_text().splitlines()
    desk.send("/layer/1/opacity", 0.5).send("/show/save")
    assert set(typed) < set(desk.shows.path.read_text().splitlines())
    desk.edit("sise = 3, spin = [1, 2]", "size = 3")
    text = desk.send("/show/save").shows.path.read_text()
    assert "sise" not in text and "spin" not in text and desk.get("/layer/1/param/size") == 3


UNFIT = """\
[[layer]]
id = "one"
scene = "dots"
params = { Tint = [255, 208, 0], shape = "stra", size = { value = "big", max = 20 } }   # gold
mask = { name = "waves", params = { seed = ["a"] }, inputs = { lgoo = "dots" } }

[[cue]]
name = "drop"
number = 1
layer = [{ id = "one", scene = "dots", params = { size = 4, tint = "#ffd00" } }]
"""


@pytest.mark.parametrize("has_lost_power", [False, True])
def test_a_save_keeps_a_value_that_cannot_play_until_another_is_set(tmp_path, has_lost_power):
    desk = desk_of(tmp_path, UNFIT)
    desk.edit("# gold", "# golden")
    desk.edit("#ffd00", "#ffe00")
    typed = desk.shows.path.read_text().splitlines()
    desk.send("/layer/1/opacity", 0.5)
    if has_lost_power:
        desk.lose_power()
        desk = Desk(desk.shows.path)
    assert desk.get("/layer/1/param/tint") == (1, 1, 1, 1)
    assert set(typed) < set(desk.send("/show/save").shows.path.read_text().splitlines())
    text = desk.send("/layer/1/param/shape", "star").send("/show/save").shows.path.read_text()
    assert 'params = { Tint = [255, 208, 0], shape = "star", size = { value = "big"' in text


def test_of_what_a_shader_has_lost_a_save_keeps_only_what_the_file_had(tmp_path):
    desk = desk_of(tmp_path, '[[layer]]\nscene = "dots"\nparams = { size = 3 }\n')
    desk.send("/layer/1/param/shape", "star")
    write(tmp_path, {"dots.fs": isf("gl_FragColor = vec4(other);", knob("other", 1, 0, 1))})
    desk.board.library.loaded.clear()
    assert "params = { size = 3 }\n" in desk.send("/show/save").shows.path.read_text()


def test_work_from_another_installation_uses_our_bundled_shaders(tmp_path, monkeypatch):
    theirs = [tmp_path / "old" / each.relative_to(folders.BUNDLED) for each in target.BUNDLED]
    write(theirs[0], {"solid.fs": (folders.SCENES / "solid.fs").read_text()})
    with monkeypatch.context() as patch:
        patch.setattr(target, "BUNDLED", theirs)
        desk = desk_of(tmp_path / "show", '[[layer]]\nscene = "solid"\n')
        desk.send("/layer/1/opacity", 0.5).lose_power()
    desk = Desk(tmp_path / "show/show.toml")
    desk.edit('"solid"', '"solid"\nparams = { color = "#ff0000" }')
    assert (desk.get("/layer/1/opacity"), desk.get("/layer/1/param/color")) == (0.5, (1, 0, 0, 1))
    assert "scenes" not in desk.send("/show/collect").shows.path.read_text()
    assert not (tmp_path / "show/collected").exists()


def test_a_first_save_tells_of_imports_that_are_not_in_its_folder(caplog):
    caplog.set_level(logging.INFO)
    write(folders.documents() / "imported", {"dots.fs": FILES["dots.fs"]})
    desk = Desk("solid").send("/layer/1/scene", "dots").send("/show/save_as", "night")
    assert "1 file that it uses is outside its folder" in caplog.messages[-1]
    desk.send("/show/collect")
    assert "Its files are collected" in caplog.messages[-1]
    shutil.rmtree(folders.documents() / "imported")
    assert desk.reopened().get("/layer/1/scene") == "dots"


def test_a_vertex_shader_that_comes_late_is_taken_up(tmp_path):
    write(tmp_path, {"dots.fs": FILES["dots.fs"], "show.toml": '[[layer]]\nscene = "dots"'})
    with playing(tmp_path / "show.toml", "--headless", "--size", "32x18", "--fps", "20") as show:
        write(tmp_path, {"dots.vs": "void main() { isf_vertShaderInit(); nothing; }"})
        show.wait_for_log("dots.vs:1")
