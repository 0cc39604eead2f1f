"""Shadertoy tabs that are saved as files go by the name of their folder."""

import json

import pytest
from click.testing import CliRunner

from tests.live.desk import Desk
from tests.rig.gl import write
from vitrail import folders
from vitrail.cli.list import command as list_command
from vitrail.live.catalogue import Catalogue
from vitrail.render.offline import Offline
from vitrail.target import open_target


def toy(color):
    return f"void mainImage(out vec4 c, vec2 p) {{ c = vec4({color}, 1); }}"


TOYS = {
    "toys/Red Lake/Image.glsl": toy("1, 0, 0"),
    "toys/緑/image.frag": toy("GREEN"),
    "toys/緑/Common.frag": "#define GREEN 0, 1, 0",
    "toys/v1.2/Image.glsl": toy("0, 0, 1"),
}
INVERT = '#iChannel0 "input"\n' + toy("1. - texture(iChannel0, p / iResolution.xy).rgb")


def color_of(gpu, path):
    opened = open_target(str(path))
    assert not opened.document.problems
    return tuple(Offline(gpu, opened, (4, 4)).picture(0)[0, 0, :3])


@pytest.mark.parametrize(
    ("name", "color"), [("red-lake", (255, 0, 0)), ("緑", (0, 255, 0)), ("v1.2", (0, 0, 255))]
)
def test_each_is_launched_saved_and_collected_by_name(gpu, tmp_path, name, color):
    write(tmp_path, {**TOYS, "set/show.toml": '[[layer]]\nscene = "solid"\nfade = 0'})
    desk = Desk(tmp_path / "set/show.toml", [tmp_path / "toys"]).send("/layer/1/scene", name)
    desk.send("/show/collect")
    (tmp_path / "toys").rename(tmp_path / "left at home")
    assert color_of(gpu, (tmp_path / "set").rename(tmp_path / "moved") / "show.toml") == color


def test_each_is_listed_once(tmp_path):
    write(tmp_path, TOYS)
    printed = CliRunner().invoke(list_command, [str(tmp_path / "toys"), "--json"]).output
    listed = [x["name"] for x in map(json.loads, printed.splitlines()) if "toys" in str(x["path"])]
    assert [x for x in listed if x != "Common"] == ["Red Lake", "v1.2", "緑"]
    names = [x.name for x in Catalogue(Desk(tmp_path / "toys").board).entries()]
    assert [names.count(x) for x in ("Red Lake", "v1.2", "緑", "Image")] == [1, 1, 1, 0]


def test_a_path_that_leads_nowhere_finds_no_other_folders_image(tmp_path):
    write(tmp_path, {**TOYS, "show.toml": '[[layer]]\nscene = "D:/toys/desert/Image.glsl"'})
    (problem,) = open_target(str(tmp_path / "show.toml")).document.problems
    assert "no such file" in problem.cause


@pytest.mark.parametrize("typed", ["Image", "./Image.glsl", None])
def test_a_show_among_its_tabs_outlives_a_new_name_for_their_folder(gpu, tmp_path, typed):
    effects = f'effects = ["{typed}"]' if typed else ""
    write(tmp_path, {**TOYS, "neg/Image.glsl": INVERT})
    write(tmp_path, {"neg/show.toml": f'[[layer]]\nscene = "../toys/v1.2/Image.glsl"\n{effects}'})
    desk = Desk(tmp_path / "neg/show.toml")
    if not typed:
        desk.send("/layer/1/fx/add", "neg")
    address = f"/layer/1/fx/{'Image' if typed else 'neg'}/mix"
    desk.send(address, 1).send("/show/save")
    moved = (tmp_path / "neg").rename(tmp_path / "other") / "show.toml"
    assert color_of(gpu, moved) == (255, 255, 0)
    assert open_target(str(moved)).board(float).get(address) == 1


def test_an_imported_one_keeps_its_own_name():
    write(folders.documents(), {"imported/Image.glsl": toy("1, 0, 0")})
    assert Desk("solid").send("/layer/1/scene", "image").get("/layer/1/scene") == "Image"
