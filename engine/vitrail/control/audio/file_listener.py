"""Hears a file in step with a render's frames."""

from pathlib import Path

import numpy as np

from vitrail.control.audio.analysis import Analyser
from vitrail.control.audio.levels import gain_of
from vitrail.show.board import Board
from vitrail.show.sound import RATE, Samples, Sound


class FileListener:
    """The file starts at show time 0, and silence follows it. Raises Problem for a bad file."""

    def __init__(self, path: Path | str) -> None:
        from vitrail.media.sound_file import read_blocks

        self._blocks = read_blocks(Path(path))
        self._waiting = next(self._blocks)
        self._analyser = Analyser()
        self._heard = 0

    def listen(self, board: Board, seconds: float) -> Sound:
        """Hears all up to `seconds`, so a moment looks the same from any start and frame rate."""
        self._analyser.levels.gain = gain_of(board.show.values)
        while (wanted := round(seconds * RATE) - self._heard) > 0:
            for given, pulse in self._analyser.add(self._take(min(wanted, RATE))):
                with board.at(given):
                    board.conductor.hear("audio", pulse)
        return self._analyser.sound()

    def _take(self, count: int) -> Samples:
        parts, have = [self._waiting], len(self._waiting)
        while have < count:
            parts.append(next(self._blocks, np.zeros((count, 2), np.float32)))
            have += len(parts[-1])
        taken, self._waiting = np.split(np.concatenate(parts), [count])
        self._heard += count
        return taken
