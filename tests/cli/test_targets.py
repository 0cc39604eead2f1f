"""What a name that is typed on the command line means."""

import json

import pytest
from click.testing import CliRunner
from PIL import Image

from tests.live.desk import Desk
from tests.rig.gl import flat, write
from vitrail import folders, settings
from vitrail.cli import main
from vitrail.problem import Problem
from vitrail.target import open_target

SHADER, SHOW = flat(1, 0, 0), '[[layer]]\nscene = "./mine.fs"\n'


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    write(folder := tmp_path / "here", {"mine.fs": SHADER})
    monkeypatch.chdir(folder)
    return folder


def played(target, libraries=()):
    return open_target(target, libraries).document.show.layers[0].scene.path


@pytest.mark.parametrize(
    ("files", "winner"),
    [
        ({"aurora.fs": SHADER}, "aurora.fs"),
        ({"Aurora.FRAG": SHADER}, "Aurora.FRAG"),
        ({"aurora.toml": SHOW, "aurora.fs": SHADER}, "mine.fs"),
        ({"aurora/a.fs": SHADER}, "aurora/a.fs"),
        ({"AURORA/a.fs": SHADER}, "AURORA/a.fs"),
        ({"aurora/a.fs": SHADER, "aurora.fs": SHADER}, "aurora.fs"),
    ],
)
def test_ones_own_wins_over_a_bundled_namesake(here, files, winner):
    write(here, files)
    assert played("aurora") == str(here / winner)


def test_a_broken_namesake_is_not_passed_over(here):
    write(here, {"aurora.fs": '/*{"INPUTS": 3}*/ void main() {}'})
    with pytest.raises(Problem, match=r"aurora\.fs"):
        played("aurora")


def test_earlier_output_a_mapping_or_an_include_does_not_capture_a_name(here):
    others = {"aurora.json": '{"fps": 3}', "aurora.toml": "device = 'x'", "aurora.glsl": "int a;"}
    write(here, {**others, "aurora/0000.png": "", "aurora.png": "", "aurora.mp4": ""})
    assert played("aurora") == str(folders.SCENES / "aurora.fs")


def test_a_picture_answers_to_a_name_that_the_library_lacks(here):
    Image.new("RGB", (4, 4)).save(here / "ロゴ.png")
    assert played("ロゴ") == str(here / "ロゴ.png")


def test_a_show_has_one_autosave_with_or_without_its_ending(here):
    write(here, {"aurora.toml": SHOW})
    Desk("aurora").send("/layer/1/opacity", 0.25).lose_power()
    assert Desk(here / "aurora.toml").get("/layer/1/opacity") == 0.25


def test_a_shows_folder_means_the_show_unless_shaders_lie_beside_it(here):
    write(here, {"night/set.toml": '[[layer]]\nscene = "solid"', "night/collected/a.fs": SHADER})
    assert open_target("night").path == open_target("night/").path == here / "night/set.toml"
    write(here, {"night/b.fs": SHADER})
    assert played("night") == str(here / "night/b.fs")


def test_a_folder_of_shows_points_to_one(here):
    write(here, dict.fromkeys(("night/set.toml", "night/spare.toml"), SHOW))
    with pytest.raises(Problem, match=r"set\.toml: .*path of this show"):
        played("night")


def test_list_finds_what_play_would(here, tmp_path):
    write(tmp_path, {"here/aurora.fs": SHADER, "library/far.fs": SHADER})
    settings.save(settings.Settings(libraries=(tmp_path / "library",)))
    for name, path in (("aurora", here / "aurora.fs"), ("far", tmp_path / "library/far.fs")):
        assert json.loads(CliRunner().invoke(main, ["list", name, "--json"]).stdout)["path"] == str(
            path
        )
    assert "cannot read it" in CliRunner().invoke(main, ["list", "gone.toml"]).stderr


def test_a_library_of_the_settings_that_is_not_there_stops_no_show(here, caplog):
    settings.save(settings.Settings(libraries=(here / "disk",)))
    assert played("mine", settings.load().libraries) == str(here / "mine.fs")
    assert "settings.toml" in caplog.text


@pytest.mark.parametrize("target", ["..", "../", "../mine.fs"])
def test_a_path_is_taken_as_it_is(here, monkeypatch, target):
    (here / "below").mkdir()
    monkeypatch.chdir(here / "below")
    assert played(target) == str(here / "mine.fs")
