import unicodedata

import pytest

from tests.rig.gl import write
from tests.show.small import FILES, TWO_LAYERS, board_of, state
from vitrail import folders
from vitrail.bundled import load_cached
from vitrail.glsl.load import load_shader
from vitrail.problem import Problem
from vitrail.target import open_target

LAYER = '[[layer]]\nscene = "dots"\n'


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (f"{LAYER}opactiy = 1", 3, 'Did you mean "opacity"?'),
        (f"{LAYER}\n{LAYER}Blend = 'screen'", 6, 'Did you mean "blend"?'),
        ('[[layer]]\nscen = "dots"', 2, 'Did you mean "scene"?'),
        ("[[layer]]\nopacity = 1", 2, '"scene" is missing'),
        ('# a\n[[layer]]\nscene = "dotts"', 3, 'Did you mean "dots"?'),
        ('[[layer]]\nscene = "glow"', 2, "is an effect, not a scene"),
        (f'{LAYER}effects = [\n"glow",\n{{ name = "gloe" }},\n]', 5, 'Did you mean "glow"?'),
        (f"{LAYER}[[cue]]\n[master]\n[[cue]]\n# b\n[[cue.layer]]\nscen = ''", 8, '"scene"?'),
        (f"{LAYER}[[cue]]\nfade = 1\n\n[master]\ncrosfader = 1", 7, '"crossfader"?'),
        (f"{LAYER}opacity =\u30001", 3, "special space (U+3000)"),
        (f"```toml\n{LAYER}```", 1, "Delete the ``` lines"),
        (f'{LAYER}name = "背景"'.encode("shift_jis"), 3, "UTF-8"),
        (f"{LAYER}opacity = nan", 3, "finite number"),
        (f'{LAYER}blend = "ad"', 3, "not a choice"),
        (f"{LAYER}opacity = 0,5", 3, "not valid TOML"),
        ('[[layer]]\nscene = "C:\\Users\\vj\\a.fs"', 2, "Write paths with /"),
        ('[layer]\nscene = "dots"', 2, "write [[layer]]"),
        ('[[layers]]\nscene = "dots"', 2, 'Did you mean "layer"?'),
        (f"version = 2\n{LAYER}", 1, "version 2"),
        (f"{LAYER}[master]\ncrosfader = 1", 4, 'Did you mean "crossfader"?'),
        (f'{LAYER}[[modulator]]\nto = "/layer/1/opacty"', 4, '"/layer/1/opacity"'),
        (f'{LAYER}[[cue]]\nname = "go"', 4, "cannot name a cue"),
        (f'{LAYER}name = "x"\n{LAYER}name = "X"', 6, "another layer is named"),
        (f"{LAYER}size = 3", 3, "write params = { size = ... }"),
        (f"{LAYER}effects = [{{ name = 'glow', amount = 2 }}]", 3, "params = { amount"),
        (f"{LAYER}effects = 'glow'", 3, "expected a list in [ ], got text in quotes"),
        (f"{LAYER}[layer.effects]\nname = 'glow'", 4, "write [[layer.effects]]"),
        (f"{LAYER}[[cue]]\nnumber = 1.5", 4, "expected a whole number, got a decimal."),
        (f"{LAYER}effects = [1]", 3, "got a whole number."),
        (f"{LAYER}mute = True", 3, "in lower case"),
        (f"{LAYER}[master]\n[tempo]\n{LAYER}opactiy = 1", 7, '"opacity"?'),
        (f"{LAYER}[master]\ncrosfader = 1\n{LAYER}", 4, '"crossfader"?'),
        (f"{LAYER}[[cue]]\n[[modulator]]\n{LAYER}blend = 'Add'", 7, 'write "plus-lighter"'),
        (f"{LAYER}params = {{\nsize = 3\n}}", 3, "closed by } on the same line"),
        (f"{LAYER}[[cue]]\nlayer = [{{ opacity = 0.5 }}]", 4, "name its scene too"),
        (LAYER * 65, 2, "the limit is 64"),
    ],
)
def test_a_mistake_names_its_line_and_its_mend(tmp_path, text, line, words):
    with pytest.raises(Problem) as refusal:
        board_of(tmp_path, text)
    assert (refusal.value.path.name, refusal.value.line) == ("show.toml", line)
    assert words in refusal.value.cause


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + TWO_LAYERS.encode(),
        TWO_LAYERS.replace("\n", "\r\n").encode(),
        "# ライブ用\n".encode("shift_jis") + TWO_LAYERS.encode(),
        TWO_LAYERS.replace("dots", "Dots").replace("screen", "SCREEN").encode(),
        TWO_LAYERS.replace('scene = "waves"', "scene = '.\\waves.fs'").encode(),
        TWO_LAYERS.replace('scene = "waves"', "scene = 'D:\\Old laptop\\WAVES.FS'").encode(),
        TWO_LAYERS.replace("dots", "\uff44\uff4f\uff54\uff53").encode(),
        TWO_LAYERS.replace("version = 1", "version = 1.0").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, saved):
    assert state(board_of(tmp_path, saved)) == state(board_of(tmp_path, TWO_LAYERS))


def test_names_in_other_scripts_and_with_spaces(tmp_path):
    folder = tmp_path / "土曜 の ショー"
    write(folder, {unicodedata.normalize("NFD", "ガラス の 波.fs"): FILES["dots.fs"]})
    board = board_of(folder, '[[layer]]\nname = "背景 1"\nscene = "ガラス の 波"')
    assert board.get("/layer/背景-1/param/size") == 6


def test_the_show_sets_the_range_of_a_plain_uniform(tmp_path):
    def knob_at_top(params):
        board = board_of(tmp_path, f'[[layer]]\nscene = "plain"\n{params}')
        start = board.get("/layer/1/param/gain")
        board.set("/layer/1/knob/1", 1)
        return start, board.get("/layer/1/param/gain")

    assert knob_at_top("") == (0.5, 1)
    assert knob_at_top("params = { gain = 5 }") == (5, 10)
    assert knob_at_top("params = { gain = { value = 3, min = 2, max = 40 } }") == (3, 40)


def test_the_shows_folder_wins_a_clash_but_another_spelling_does_not(tmp_path):
    write(tmp_path, {"show/solid.fs": FILES["dots.fs"], "lib/Frosted Glass.fs": FILES["glow.fs"]})
    write(tmp_path, {"show/show.toml": '[[layer]]\nscene = "solid"\neffects = ["frosted-glass"]'})
    board = open_target(str(tmp_path / "show/show.toml"), [tmp_path / "lib"]).board(float)
    assert board.tree.lookup("/layer/1/param/size")
    assert board.tree.lookup("/layer/1/fx/frosted-glass/param/radius")


def test_a_missing_file_is_named_and_the_rest_opens(tmp_path):
    board_of(tmp_path, f'{LAYER}[[layer]]\nscene = "gone/logo.fs"\nparams = {{ size = 3 }}')
    opened = open_target(str(tmp_path / "show.toml"))
    assert [problem.cause for problem in opened.document.problems] == ["there is no such file."]
    assert len(opened.document.show.layers) == 2


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("[layer.params]\ntint = '#fff'\nsise = 3", 5, 'Did you mean "size"?'),
        ("params = { size = nan }", 3, "finite number"),
        ("params = { tint = [255, 128, 0] }", 3, "a colour runs from 0 to 1"),
        ("params = { tint = 'ff8800' }", 3, 'Write it as "#ff8800"'),
        ("opacity = 50", 3, "50 is outside 0 to 1"),
        ("side = 1", 3, 'taken as "both"'),
        ("[[cue]]\nfade = 1000", 4, "outside 0 to 600"),
        ("params = { tint = 0.5 }", 3, "expected 4 numbers"),
        ('scenes = ["dots", "wavs"]', 3, 'Did you mean "waves"?'),
        ('[[cue]]\nlayer = [{ scene = "wavs" }]\n' * 50, 4, 'Did you mean "waves"?'),
        ('[[modulator]]\nto = "/layer/1/param/sise"', 4, '"/layer/1/param/size"'),
    ],
)
def test_what_no_longer_fits_the_library_is_named_once_and_the_rest_opens(
    tmp_path, text, line, words
):
    assert board_of(tmp_path, LAYER + text).get("/layer/1/param/size") == 6
    (problem,) = open_target(str(tmp_path / "show.toml")).document.problems
    assert problem.line == line and words in problem.cause


def test_a_path_from_another_machine_finds_its_own_file_and_no_bundled_namesake(tmp_path):
    write(tmp_path, {"a/main.fs": FILES["waves.fs"], "b/main.fs": FILES["dots.fs"]})
    board = board_of(
        tmp_path, "[[layer]]\nscene = 'D:\\B\\main.fs'\n[[layer]]\nscene = 'x/solid.fs'"
    )
    paths = [layer.scene.path for layer in board.show.layers]
    assert paths == [str(tmp_path / "b/main.fs"), str(tmp_path / "x/solid.fs")]


def test_a_bundled_shader_is_the_same_from_a_kept_or_a_torn_entry(home):
    path = folders.SCENES / "solid.fs"
    assert load_cached(path) == load_cached(path) == load_shader(path)
    (kept,) = home.glob("cache/bundled/*")
    kept.write_bytes(kept.read_bytes()[:-50])
    assert load_cached(path) == load_shader(path)


def test_a_folder_in_a_scenes_place_is_called_one(tmp_path):
    write(tmp_path, {"toy/Image.glsl": "", "show.toml": '[[layer]]\nscene = "./toy"'})
    (problem,) = open_target(str(tmp_path / "show.toml")).document.problems
    assert "this is a folder" in problem.cause


def test_a_cues_bare_address_points_to_its_go(tmp_path):
    with pytest.raises(Problem, match='"/cue/drop/go"'):
        board_of(tmp_path, f'{LAYER}[[cue]]\nname = "drop"').set("/cue/drop", None)
