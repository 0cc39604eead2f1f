"""A board on a clock that the test moves."""

from tests.rig.gl import isf, write
from vitrail import folders
from vitrail.show import tempo
from vitrail.show.board import Board
from vitrail.show.model import Show
from vitrail.target import library_for, open_target


class Stopwatch:
    now = 0.0

    def __call__(self):
        return self.now


def bare_board(clock=None):
    clock = clock or Stopwatch()
    return Board(Show(), library_for(folders.SCENES), clock), clock


def board_for(folder, text):
    """A show whose scenes a, b, c and d are in `folder`. Each has a level and a tint."""
    level = {"NAME": "level", "TYPE": "float", "MIN": 0, "MAX": 1, "DEFAULT": 0.5}
    tint = {"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, 0, 1]}
    scene = isf("gl_FragColor = vec4(level, tint.g, 0.0, 1.0);", level, tint)
    write(folder, {"show.toml": text, **{f"{name}.fs": scene for name in "abcd"}})
    watch = Stopwatch()
    return open_target(str(folder / "show.toml")).board(watch), watch


def run(board, until, lead_s=0.0):
    """Ticks as the desk does, and yields after each tick."""
    while board.clock.now < until - 1e-9:
        board.clock.now = min(board.clock.now + 1 / 64, until)
        board.tick(lead_s)
        yield board.clock.now


def wait(board, until, lead_s=0.0):
    for _ in run(board, until, lead_s):
        pass


def beats_off(board, true_beat, span=1):
    """How far the drawn beat is ahead of the true one, within a beat or a bar."""
    return (tempo.beat_at(board.show, board.now) - true_beat + span / 2) % span - span / 2
