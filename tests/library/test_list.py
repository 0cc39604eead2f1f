import json

from click.testing import CliRunner

from tests.library.easel import EVERYTHING
from tests.rig.gl import flat, isf, write
from vitrail.cli import main

INPUTS = [
    {"NAME": "mode", "TYPE": "long", "VALUES": [0, 5], "LABELS": ["calm", "wild"], "DEFAULT": 5},
    {"NAME": "rate", "TYPE": "float", "MIN": -2, "MAX": 2, "DEFAULT": 0.5, "DESCRIPTION": "Pace"},
]


def run(*arguments):
    return CliRunner().invoke(main, ["list", *map(str, arguments)])


def test_it_lists_everything_under_its_role():
    output = run().output
    assert [name for name in [*EVERYTHING, "dissolve"] if f"\n  {name} " not in output] == []
    order = ["Scenes:", "  tunnel", "Effects:", "  bloom", "Transitions:", "  through-glass"]
    assert sorted(order, key=output.index) == order


def test_a_user_s_library_is_listed_with_its_broken_files(tmp_path):
    write(tmp_path, {"夜 空.fs": flat(1, 0, 0, DESCRIPTION="Red"), "bad.fs": '/*{"INPUTS": [}*/'})
    result = run("--library", tmp_path, "--json")
    entries = {each["name"]: each for each in map(json.loads, result.output.splitlines())}
    assert result.exit_code == 0
    assert (entries["夜 空"]["role"], entries["夜 空"]["description"]) == ("scene", "Red")
    assert "bad.fs" in entries["bad"]["error"] and entries["bloom"]["error"] is None


def test_one_entry_shows_its_parameters(tmp_path):
    write(tmp_path, {"mine.fs": isf("gl_FragColor = vec4(rate);", *INPUTS)})
    output = " ".join(run("MINE", "--library", tmp_path).output.split())
    assert 'mode = "wild" [calm, wild] rate = 0.5 [knob 1, -2 to 2] Pace' in output
    rate = json.loads(run(tmp_path / "mine.fs", "--json").output)["params"][1]
    assert (rate["name"], rate["default"], rate["ranges"]) == ("rate", 0.5, [[-2, 2]])


def test_a_misspelt_name_gets_the_nearest():
    result = run("frosted-glas")
    assert result.exit_code == 1 and 'Did you mean "frosted-glass"?' in result.stderr


def test_in_a_show_s_folder_its_own_files_are_found(tmp_path, monkeypatch):
    write(tmp_path, {"Tunnel.fs": flat(1, 0, 0), "mine.fs": flat(0, 1, 0), "tonight.toml": ""})
    monkeypatch.chdir(tmp_path)
    assert all("\n  mine" in run(each).stdout for each in (".", "tonight.toml"))
    assert "Tunnel.fs" in run("tunnel").stdout and "mine.fs" in run("mine").stdout
    for typed in ("tonight", "tonite.toml"):
        result = CliRunner().invoke(main, ["render", typed, "-o", "it.png"])
        assert result.exit_code == 1 and "tonight.toml" in result.stderr
