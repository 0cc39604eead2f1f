"""The audio input's gain and meters, as addresses."""

from vitrail.control.audio.levels import Gain
from vitrail.param import number
from vitrail.show import fields
from vitrail.show.board import Board
from vitrail.show.control import Control
from vitrail.show.sound import Sound

_FIELDS = {
    "/audio/trim": number(Gain.trim_db, -24, 24, "Decibels added after the automatic gain."),
    "/audio/gate": number(Gain.gate_db, -90, -20, "Sound below this many dBFS counts as silence."),
}


def publish(board: Board) -> None:
    for address, param in _FIELDS.items():
        board.tree.add(address, Control(param, address))
    report(board, Sound())


def gain(board: Board) -> Gain:
    values = board.show.values
    return Gain(*(x.numbers(values.get(key, x.default))[0] for key, x in _FIELDS.items()))


def report(board: Board, sound: Sound) -> None:
    for name, level in zip(fields.BANDS, sound.bands, strict=True):
        board.report(f"/status/audio/{name}", round(level, 3), f"The input's {name}, 0 to 1.")
