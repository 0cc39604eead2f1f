"""Reloading, saving, collecting and resuming."""

import asyncio
import os
import pickle
import shutil
import tomllib
import tracemalloc

import pytest
from hypothesis import given, settings
from PIL import Image

from tests.live.desk import Desk, desk_of
from tests.rig.gl import write
from tests.show.playing import ALL_MOVES, play
from tests.show.small import FILES, TWO_LAYERS, lasting, settle
from vitrail.live import kept
from vitrail.problem import Problem
from vitrail.show.conductor import Pulse
from vitrail.target import open_target

CUES = "".join(f'\n[[cue]]\nname = "{x}"\nlayer = [{{ scene = "dots" }}]\n' for x in ("one", "two"))


@pytest.fixture
def desk(tmp_path):
    return desk_of(tmp_path, TWO_LAYERS)


def scenes(board):
    return [board.get(f"/layer/{n}/scene") for n in range(1, len(board.show.layers) + 1)]


@settings(max_examples=30)
@given(ALL_MOVES, ALL_MOVES)
def test_what_was_played_outlasts_an_edit_a_power_cut_and_a_save(tmp_path_factory, first, second):
    folder = tmp_path_factory.mktemp("show")
    desk = desk_of(folder, TWO_LAYERS + CUES)
    for moves in (first, second):
        play(desk.board, moves)
        settle(desk.board)
        played = lasting(desk.board)
        desk.edit("version = 1", "version = 1\n# more")
        assert lasting(desk.board) == played
        desk.lose_power()
        desk = Desk(folder / "show.toml")
        assert lasting(desk.board) == played
        assert lasting(desk.send("/show/save").reopened()) == played


def test_a_reload_lets_a_morph_run_on(desk):
    desk.send("/cue/fade", 4).send("/layer/1/opacity", 1 / 3).send("/cue/store", "dim")
    desk.send("/layer/1/opacity", 1).send("/master/fx/add", "glow").send("/cue/dim/go")
    settle(desk.board, 1)
    desk.edit('"screen"', '"multiply"')
    assert desk.get("/layer/2/blend") == "multiply"
    assert desk.get("/layer/1/opacity") == pytest.approx(5 / 6)
    assert desk.get("/master/fx/glow/mix") == pytest.approx(0.75)


def test_a_show_that_is_saved_in_mid_morph_opens(desk):
    desk.send("/cue/store", "dry").send("/master/fx/add", "glow")
    desk.send("/mod/add", "lfo /master/fx/glow/mix").send("/cue/dry/go").send("/show/save")
    assert not desk.reopened().show.master.effects


def test_what_the_desk_and_the_editor_each_add_stays_apart(tmp_path):
    desk = desk_of(tmp_path, TWO_LAYERS + CUES)
    desk.send("/layer/add", "plain").send("/cue/store", "mine").send("/cue/two/remove")
    desk.edit("\n[[cue]]", '\n[[layer]]\nscene = "dots"\n[[cue]]\nname = "typed"\n[[cue]]')
    assert scenes(desk.board) == ["dots", "waves", "dots", "plain"]
    assert [(x.name, x.number) for x in desk.board.cues] == [("typed", 1), ("one", 2), ("mine", 3)]
    desk.edit('name = "typed"', 'name = "typed"\n[[cue]]\nname = "more"')
    assert [(x.name, x.number) for x in desk.board.cues[1:]] == [
        ("more", 2),
        ("one", 3),
        ("mine", 4),
    ]
    assert desk.get("/cue/current") == "mine"


def test_an_emptied_list_neither_loses_nor_brings_back_the_others_entries(tmp_path):
    desk = desk_of(tmp_path, '[[layer]]\nscene = "dots"\nparams = { size = 3 }\neffects = ["glow"]')
    desk.send("/layer/1/param/shape", "star").send("/layer/1/fx/glow/remove")
    desk.edit('params = { size = 3 }\neffects = ["glow"', 'effects = ["glow", "invert"')
    assert (desk.get("/layer/1/param/size"), desk.get("/layer/1/param/shape")) == (6, "star")
    assert [effect.id for effect in desk.board.show.layers[0].effects] == ["invert"]


def test_layers_that_are_swapped_in_an_editor_keep_their_knobs(tmp_path):
    first, second = '[[layer]]\nscene = "dots"\n', '[[layer]]\nscene = "waves"\n'
    desk = desk_of(tmp_path, first + second)
    desk.send("/layer/1/opacity", 0.1).send("/layer/2/opacity", 0.2)
    desk.edit(first + second, second + first)
    assert (desk.get("/layer/1/opacity"), desk.get("/layer/2/opacity")) == (0.2, 0.1)


def test_a_resumed_show_outlasts_what_became_of_its_shaders(tmp_path):
    desk = desk_of(tmp_path, TWO_LAYERS)
    desk.send("/layer/1/param/size", 9).send("/layer/1/param/tint", "#f00").send("/cue/store")
    desk.send("/mod/add", "lfo /layer/1/param/size").send("/layer/add", "plain")
    desk.send("/layer/1/fx/glow/param/amount", 3).lose_power()
    (tmp_path / "plain.frag").unlink()
    changed = FILES["dots.fs"].replace("size", "radius").replace('"color"', '"float"')
    write(tmp_path, {"dots.fs": changed, "glow.fs": "oops"})
    desk = Desk(tmp_path / "show.toml")
    assert scenes(desk.board) == ["dots", "waves", "plain"]
    assert isinstance(desk.get("/layer/1/param/tint"), float)

    desk.send("/cue/go").send("/show/undo").send("/show/save").send("/show/open", "show")
    desk.send("/show/save")
    write(tmp_path, {name: FILES[name] for name in ("glow.fs", "plain.frag")})
    assert desk.reopened().get("/layer/1/fx/glow/param/amount") == 3


def test_a_second_copy_leaves_the_running_ones_state_alone(desk):
    desk.send("/layer/1/opacity", 0.25)
    asyncio.run(desk.autosave.write(desk.board, desk.shows))
    second = Desk(desk.shows.path)
    assert second.get("/layer/1/opacity") == 1
    second.autosave.close(second.board, second.shows)
    desk.lose_power()
    assert Desk(desk.shows.path).get("/layer/1/opacity") == 0.25


def test_restored_work_is_saved_together_with_later_edits(desk):
    desk.send("/layer/1/opacity", 0.25)
    desk.autosave.close(desk.board, desk.shows)
    desk.shows.path.write_text(TWO_LAYERS.replace('"screen"', '"multiply"'))
    saved = Desk(desk.shows.path, restore=1).send("/show/save").reopened()
    assert (saved.get("/layer/1/opacity"), saved.get("/layer/2/blend")) == (0.25, "multiply")


@pytest.mark.parametrize("target", ["", "b/main.fs"])
def test_a_played_folder_or_shader_resumes_and_saves(tmp_path, target):
    files = {"a/main.fs": FILES["waves.fs"], "b/main.fs": FILES["dots.fs"], "x.json": "{}"}
    write(tmp_path, {**files, "b/solid.fs": FILES["glow.fs"], "b/other.frag": FILES["plain.frag"]})
    desk = Desk(tmp_path / target)
    if not target:
        paths = [unit.path for unit in desk.board.show.layers[0].scenes]
        desk.send("/layer/1/scene", paths.index(str(tmp_path / "b/main.fs")) + 1)
    desk.send("/layer/1/param/shape", "star").lose_power()
    desk = Desk(tmp_path / target).send("/show/save_as", "ライブ")
    assert desk.reopened().get("/layer/1/param/shape") == "star"
    playing = desk.board.show.layers[0].scene
    desk.edit("version = 1", "version = 1\n# more")
    assert desk.board.show.layers[0].scene is playing
    desk.send("/layer/1/scene", "other")


def test_collect_takes_media_and_includes_and_waits_for_the_stage(tmp_path):
    shader = '#include "../色/tone.glsl"\nvoid main() { gl_FragColor = tone(); }'
    write(
        tmp_path / "lib", {"波/波.frag": shader, "色/tone.glsl": "vec4 tone() { return vec4(1); }"}
    )
    Image.new("RGB", (4, 4)).save(tmp_path / "lib/ロゴ 1.png")
    desk = desk_of(tmp_path / "show", TWO_LAYERS, libraries=[tmp_path / "lib"])
    desk.send("/layer/2/input/logo", "ロゴ 1").send("/cue/store").send("/layer/2/input/logo", "")
    desk.send("/layer/1/scene", "波")
    asked = []

    def is_ready(path):
        assert path != desk.board.show.layers[0].scene.path
        asked.append(path)
        return len(asked) > 2

    desk.board.is_ready = is_ready
    desk.send("/show/collect")
    assert len(asked) == 3
    shutil.rmtree(tmp_path / "lib")
    opened = open_target(str((tmp_path / "show").rename(tmp_path / "moved") / "show.toml"))
    assert not opened.document.problems
    board = opened.board(float)
    board.set("/cue/1/go")
    assert board.get("/layer/2/input/logo") == "ロゴ 1"


def test_a_save_keeps_permissions_and_honours_a_read_only_file(desk, tmp_path, caplog):
    path = desk.shows.path
    usual = path.stat().st_mode
    path.chmod(0o444)
    desk.send("/layer/1/opacity", 0.5).send("/show/save")
    assert "read-only" in caplog.text and path.read_text() == TWO_LAYERS
    path.chmod(0o640)
    desk.send("/show/save").send("/show/save_as", "copy")
    assert (path.stat().st_mode & 0o777, (tmp_path / "copy.toml").stat().st_mode) == (0o640, usual)


def test_a_save_leaves_what_was_not_played_as_it_is_written(tmp_path):
    text = (
        '[[layer]]\nname = "a"\nscene = "dots"\nparams = { tint = "#3a1a8c" }\neffects = ["glow"]\n'
        '\n[master]\nblackout = true  # doors open\n\n[[modulator]]\nname = "m"\nkind = "lfo"\n'
        'to = "/layer/a/opacity"\n\n# Last\n[[cue]]\nnumber = 1\nname = "far"\n'
        'layer = [{ name = "a", scene = "in-another-library" }]\n# End\n'
    )
    desk = desk_of(tmp_path, f"version = 1\n{text}")
    desk.send("/cue/store").send("/show/undo").send("/show/save")
    assert desk.shows.path.read_text() == f"version = 1\n{text}"


def test_a_name_that_is_not_unicode_stays_out_of_the_library(tmp_path):
    write(tmp_path, {"dots.fs": FILES["dots.fs"], os.fsdecode(b"\x83\x89.fs"): FILES["dots.fs"]})
    (tmp_path / "loop").symlink_to("loop")
    desk = Desk(tmp_path)
    desk.lose_power()
    assert len(desk.board.show.layers[0].scenes) == 1


def test_a_mistake_in_an_edit_changes_nothing(desk):
    before = lasting(desk.board)
    with pytest.raises(Problem, match=r"show\.toml:11: "):
        desk.edit("blend", "blnd")
    assert lasting(desk.board) == before


def saved(desk):
    return tomllib.loads(desk.send("/show/save").shows.path.read_text())


def hear(desk, source, bpm):
    desk.board.conductor.hear(source, Pulse(0, desk.board.now, bpm))
    assert desk.get("/tempo/bpm") == bpm


@pytest.mark.parametrize("source", ["link", "midi", "osc", "audio"])
@pytest.mark.parametrize("own", ["", "[tempo]\nbpm = 90\n"])
def test_a_followed_tempo_is_not_saved(tmp_path, source, own):
    desk = desk_of(tmp_path, TWO_LAYERS + own)
    hear(desk, source, 140)
    assert saved(desk).get("tempo") == tomllib.loads(own).get("tempo")
    settle(desk.board)  # the source is lost, and the beat runs on
    desk.edit("screen", "multiply")
    desk.lose_power()
    desk = Desk(desk.shows.path)
    assert desk.get("/tempo/bpm") == 140
    assert saved(desk).get("tempo") == tomllib.loads(own).get("tempo")
    assert saved(desk.send("/tempo/bpm", 100))["tempo"] == {"bpm": 100}


def test_a_tempo_that_is_typed_or_tapped_over_a_source_is_saved(tmp_path):
    desk = desk_of(tmp_path, TWO_LAYERS + "[tempo]\nbpm = 90\n")
    hear(desk, "midi", 140)
    desk.edit("bpm = 90", "bpm = 95")
    assert (desk.get("/tempo/bpm"), saved(desk)["tempo"]) == (140, {"bpm": 95})
    for _ in range(2):
        settle(desk.send("/tempo/tap").board, 0.6)
    assert saved(desk)["tempo"] == {"bpm": 100}


def test_a_default_is_saved_only_where_the_file_has_its_key(tmp_path):
    text = '[[layer]]\nname = "a"\nscene = "dots"\nspeed = 1\nopacity = 0.5\n'
    desk = desk_of(tmp_path, text)
    for tail, values in (("solo", (1, 0)), ("param/size", (3, 6)), ("opacity", (1,))):
        for value in values:
            desk.send(f"/layer/1/{tail}", value)
    data = saved(desk.send("/tempo/quantize", "off").send("/cue/store", "one"))
    layer = {"name": "a", "scene": "dots"}
    assert data == {
        "version": 1,
        "layer": [layer | {"speed": 1, "opacity": 1}],
        "cue": [{"name": "one", "number": 1, "fade": 1, "exact": True, "layer": [layer]}],
    }


def test_unsaved_means_that_a_save_would_differ(desk):
    desk.send("/mod/add", "envelope hit").send("/show/save")
    for address in ("/mod/hit/fire", "/audio/trim", "/master/blackout", "/pointer/zoom"):
        assert not desk.send(address, 1).get("/show/unsaved")
    assert desk.get("/show/undo_steps") == 1
    assert desk.send("/autopilot/on", True).get("/show/unsaved")


def test_the_current_cue_comes_back_with_unsaved_work_but_a_saved_show_starts_at_the_top(tmp_path):
    desk = desk_of(tmp_path, TWO_LAYERS + CUES).send("/cue/one/go")
    desk.autosave.close(desk.board, desk.shows)
    desk = Desk(desk.shows.path, restore=1)
    desk.edit("\n[[cue]]", '\n[[cue]]\nname = "new"\n[[cue]]')
    assert desk.send("/cue/go").get("/cue/current") == "two"
    desk.send("/show/save").autosave.close(desk.board, desk.shows)
    assert Desk(desk.shows.path).send("/cue/go").get("/cue/current") == "new"


def test_an_edit_of_one_cue_leaves_the_others_as_they_were_played(tmp_path):
    desk = desk_of(tmp_path, TWO_LAYERS + CUES + '[[cue]]\nlayer = [{ scene = "plain" }]\n')
    desk.send("/layer/1/opacity", 0.5).send("/cue/one/update")
    desk.edit('name = "two"', 'name = "first"\n[[cue]]\nname = "two"\nfade = 3')
    assert [cue.name for cue in desk.board.cues] == ["one", "first", "two", "cue-4"]
    assert desk.get("/cue/two/fade") == 3
    assert desk.send("/cue/4/go").get("/layer/1/scene") == "plain"
    assert desk.send("/cue/one/go").get("/layer/1/opacity") == 0.5


def test_a_show_saves_opens_and_resumes_after_a_librarys_disk_is_pulled(tmp_path):
    write(tmp_path, {"disk/far.fs": FILES["dots.fs"]})
    options = {"libraries": [tmp_path / "disk"]}
    desk = desk_of(tmp_path / "show", TWO_LAYERS, **options).send("/layer/1/opacity", 0.25)
    shutil.rmtree(tmp_path / "disk")
    desk.lose_power()
    desk = Desk(desk.shows.path, **options)
    assert saved(desk)["layer"][0]["opacity"] == 0.25
    assert desk.send("/layer/1/opacity", 1).send("/show/open", "show").get("/layer/1/opacity") < 1


def test_only_the_last_version_of_a_shader_keeps_a_thumbnail(tmp_path, home):
    for version in range(3):
        write(tmp_path, {"a.fs": "x" * version})
        kept.keep(str(tmp_path / "a.fs"), ".jpg", b"%d" % version)
    assert [each.read_bytes() for each in home.rglob("*.jpg")] == [b"2"]


def test_undo_keeps_little_of_a_long_scene_list(tmp_path):
    write(tmp_path, {f"scene-{number}.fs": FILES["dots.fs"] for number in range(500)})
    board = Desk(tmp_path).board
    tracemalloc.start()
    for _ in range(20):
        board.history.checkpoint()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 20 * len(pickle.dumps(board.show)) / 3
