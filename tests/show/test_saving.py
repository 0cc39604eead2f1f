import tomllib
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.show.playing import MOVES, play
from tests.show.small import TWO_LAYERS, board_of, lasting, settle
from vitrail import tomlwrite
from vitrail.show.merging import merge
from vitrail.show.reading import read_show
from vitrail.show.writing import show_data

COMMENTED = """\
# Saturday
version = 1

# The floor
[[layer]]
scene = "dots"   # slow
opacity = 1.0    # keep it up
effects = [
    # first the glow
    { name = "glow" },  # soft
]

[layer.params]
Size = 4  # big enough

# The top
[[layer]]
scene = "waves"

# All together
[master]
crossfader = 0.0  # start on a
"""


def saved(board, text):
    old = read_show(text, Path("show.toml"), board.library).show
    data = show_data(board.show, board.cues, board.library, lambda unit: unit.name, old)
    return tomlwrite.merged(text, data, [layer.id for layer in old.layers])


@settings(max_examples=80)
@given(MOVES, MOVES, st.sampled_from([TWO_LAYERS, COMMENTED]))
def test_a_saved_show_opens_as_it_was(tmp_path_factory, first, second, text):
    folder = tmp_path_factory.mktemp("show")
    board = board_of(folder, text)
    for moves in (first, second):
        play(board, moves)
        settle(board)
        text = saved(board, text)
        again = board_of(folder, text)
        assert lasting(again) == lasting(board)
        assert tomllib.loads(saved(again, text)) == tomllib.loads(text)
    for cue in board.cues:
        for each in (board, again):
            each.set("/cue/recall", cue.number)
            settle(each)
        assert lasting(again) == lasting(board)


def test_comments_stay_with_what_they_describe(tmp_path):
    board = board_of(tmp_path, COMMENTED)
    board.set("/layer/1/param/size", 5)
    board.set("/layer/1/opacity", 0.5)
    board.set("/layer/1/fx/add", "glow")
    board.set("/cue/store", "one")
    text = saved(board, COMMENTED)
    for line in COMMENTED.splitlines():
        assert line[line.find("#") :] in text or "#" not in line
    assert "opacity = 0.5    # keep it up" in text
    assert "Size = 5.0  # big enough" in text
    assert "# The top\n[[layer]]" in text
    assert "# All together\n[master]" in text

    board.set("/layer/2/move", 1)
    moved = saved(board, COMMENTED)
    assert '# The top\n[[layer]]\nscene = "waves"' in moved
    assert '# The floor\n[[layer]]\nscene = "dots"' in moved
    assert "# All together\n[master]" in moved

    board.set("/layer/2/remove")
    assert "# All together\n[master]" in saved(board, moved)


def test_line_ends_and_legacy_comments_survive_a_save(tmp_path):
    written = ("# ライブ\n" + TWO_LAYERS).replace("\n", "\r\n").encode("shift_jis")
    board = board_of(tmp_path, written)
    text = saved(board, written.decode("utf-8", "surrogateescape"))
    assert text.encode("utf-8", "surrogateescape").startswith(
        "# ライブ\r\nversion".encode("shift_jis")
    )
    assert text.count("\n") == text.count("\r\n")


def test_the_values_of_a_missing_shader_survive_a_save(tmp_path):
    text = '[[layer]]\nscene = "gone/logo.fs"\nparams = { size = 3, tint = [1, 0, 0] }\n'
    layer = tomllib.loads(saved(board_of(tmp_path, text), text))["layer"][0]
    assert (layer["scene"], layer["params"]) == ("gone/logo.fs", {"size": 3, "tint": [1, 0, 0]})


def test_an_edit_and_what_was_played_are_both_kept():
    base = {"layer": [{"id": "a", "opacity": 1, "speed": 1}, {"id": "b"}]}
    edited = {"layer": [{"id": "new"}, {"id": "a", "opacity": 0.2, "speed": 1}, {"id": "b"}]}
    live = {"layer": [{"id": "a", "opacity": 0.9, "speed": 3}, {"id": "added"}]}
    assert merge(base, edited, live) == {
        "layer": [{"id": "new"}, {"id": "a", "opacity": 0.2, "speed": 3}, {"id": "added"}]
    }


def test_lines_that_say_nothing_stay_with_their_comments(tmp_path):
    text = (
        'version = 1\n[[layer]]\nname = "a"\nscene = "dots"\ntransition = "dissolve"  # plain\n'
        "effects = []  # none yet\nspeed = 2.0\n\n# For later\n[master]\n"
    )
    board = board_of(tmp_path, text)
    board.set("/layer/1/speed", 3)
    assert saved(board, text) == text.replace("2.0", "3.0")


def test_an_empty_table_of_parameters_goes_with_its_scene(tmp_path):
    text = '[[layer]]\nscene = "dots"\n[layer.params]\n'
    board = board_of(tmp_path, text)
    board.set("/layer/1/clear")
    assert board_of(tmp_path, saved(board, text)).get("/layer/1/scene") == ""


def test_a_layer_that_was_added_at_the_end_moves_up_with_its_comment(tmp_path):
    late = '\n# Added late\n[[layer]]\nid = "late"\nscene = "dots"\n'
    text = saved(board_of(tmp_path, COMMENTED + late), COMMENTED + late)
    assert f"{late}\n# All together\n[master]" in text
