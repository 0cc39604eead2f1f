"""Damaged shows either open, play and save, or are refused with a Problem.

`python -m tests.show.test_fuzz SECONDS [SEED]` runs it for longer.
"""

import json
import random
import sys
import tempfile
import time
from collections import Counter
from itertools import count, takewhile
from pathlib import Path

from tests.rig.gl import write
from tests.show.small import FILES, lasting, settle
from vitrail.live import saving
from vitrail.live.showfile import ShowFile
from vitrail.problem import Problem
from vitrail.show.reading import read_show
from vitrail.target import Opened, library_for

RICH = """\
version = 1
tempo.bpm = 100
[autopilot]
every = 2
# The floor
[[layer]]
name = "bass"
scene = "dots"
scenes = ["dots", { name = "waves", inputs = { logo = "plain" } }]
params = { size = { value = 3, min = 1, max = 9 }, tint = "#f80" }
transition = { name = "wipe", params = { edge = 0.5 } }
[[layer.effects]]
name = "glow"
params.amount = 2
[master]
crossfader = 0.5
effects = ["glow", { name = "glow", id = "more", mix = 0.5 }]
[[layer]]
scene = "./gone.fs"
mask = "/layer/1"
[layer.params]
size = [1, 2]
[[modulator]]
kind = "steps"
steps = [1, 0]
to = [{ address = "/layer/1/param/size", depth = 0.2 }]
[[cue]]
name = "one"
fade = 1
[[cue.layer]]
name = "bass"
scene = "plain"
params = { gain = 5 }
[[macro]]
to = "/layer/bass/opacity"
[[cue]]
number = 7
partial = true
layer = [{ id = "top", scene = "waves", inputs = { logo = "/layer/bass" } }]
modulator = [{ name = "m", to = "/layer/top/opacity" }]
"""
WORDS = [
    "",
    " ",
    "/",
    "..",
    "~nobody/x.fs",
    "/layer/",
    "/layer/9",
    "/layer/top",
    "a\0b",
    "\x1b",
    "波",
]
WORDS += [
    "x" * 300,
    "²",
    "#12",
    "dots",
    "glow",
    "wipe",
    "bass",
    "param",
    "dissolve",
    "fx",
    "a/b.fs",
]
VALUES = [
    *(json.dumps(each, ensure_ascii=False) for each in (*WORDS, 0, -1, 999_999, 1e300, True)),
    *("nan", "-inf", "1979-05-27", "[]", "{}", "[[]]", "[{}]", "[nan]", '["a", 1]', "9" * 400),
    *("{ name = 1 }", "{ min = 2 }", "{ value = [1] }", "{ value = {} }", '{ name = "waves" }'),
]


def damaged(dice):
    lines = RICH.splitlines()
    for _ in range(dice.choice([1, 1, 2, 3])):
        place, other = dice.randrange(len(lines)), dice.choice(lines)
        line = lines[place]
        starts = [at + 2 for at in range(len(line)) if line.startswith("= ", at)]
        if starts and dice.random() < 0.7:
            start = dice.choice(starts)
            ends = [at for at in range(start, len(line)) if line.startswith((",", " }"), at)]
            end = ends[0] if ends and line[start] not in "[{" else len(line)
            lines[place] = line[:start] + dice.choice(VALUES) + line[end:]
        else:
            cut = dice.randrange(len(line) + 1)
            lines[place] = dice.choice(
                ["", other, f"{line}\n{other}", line[:cut] + line[cut + 1 :]]
            )
    return "\n".join(lines)


def opens(text, path, library):
    try:
        opened = Opened(read_show(text, path, library), library, path, text)
    except Problem as problem:
        assert problem.path, problem
        return False
    file, clock = ShowFile.of(opened), [0.0]
    board = opened.board(lambda: clock[0])
    board.time = clock
    board.set("/autopilot/on", False)
    for cue in board.cues:
        board.set("/cue/recall", cue.number)
        board.take_changes()
    for _ in board.cues[1:]:
        board.set("/show/undo")
    settle(board, 1000)
    path.unlink(missing_ok=True)
    saved = saving.save(board.show, board.cues, file, path, library).text
    again = Opened(read_show(saved, path, library), library).board(float)
    assert lasting(again) == lasting(board)
    assert "# The floor" in saved or "# The floor\n[[layer]]" not in text
    return True


def run(folder, seeds):
    write(folder, FILES)
    library, outcomes = library_for(folder), Counter()
    for seed in seeds:
        text = damaged(random.Random(seed))
        try:
            outcomes[opens(text, folder / "show.toml", library)] += 1
        except Exception as error:
            error.add_note(f"Seed {seed}:\n{text}")
            raise
    return outcomes


def test_a_damaged_show_opens_and_saves_or_is_refused(tmp_path):
    outcomes = run(tmp_path, range(150))
    assert min(outcomes[True], outcomes[False]) > 20


if __name__ == "__main__":
    end, first = time.monotonic() + float(sys.argv[1]), int([*sys.argv, "0"][2])
    with tempfile.TemporaryDirectory() as scratch:
        print(
            run(Path(scratch).resolve(), takewhile(lambda _: time.monotonic() < end, count(first)))
        )
