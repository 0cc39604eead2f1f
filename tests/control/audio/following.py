import numpy as np

from tests.show.stopwatch import bare_board
from vitrail.control.audio import FileListener
from vitrail.show import tempo


def drawn_beats(path, seconds, frame_s=0.1):
    """The moments at which the drawn beat passes a whole number while a file plays."""
    board, watch = bare_board()
    listener, times, beats = FileListener(path), np.arange(0, seconds, frame_s), []
    for watch.now in times.tolist():
        listener.listen(board, watch.now)
        beats.append(tempo.beat_at(board.show, watch.now))
    return np.interp(np.arange(1, beats[-1]), beats, times)
