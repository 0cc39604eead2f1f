"""A MIDI sequencer on simulated time, with a board that follows it."""

import random

from tests.show.stopwatch import bare_board, beats_off
from vitrail.control.clock.midi import MidiClock

START, CONTINUE, STOP = [0xFA], [0xFB], [0xFC]
JITTER_S = 0.002  # a standard deviation


class Sequencer:
    def __init__(self, bpm, seed=0, first_s=1.0):
        self.board, self._watch = bare_board()
        self._clock, self._random = MidiClock(self.board), random.Random(seed)
        self.bpm, self.tick, self.due_s = bpm, 0, first_s  # of the next tick
        self.stalled_until = 0.0

    def send(self, message):
        self._clock.receive("sequencer", message, self._watch.now)

    def play(self, beats, lost=False):
        for _ in range(round(beats * 24)):
            self._watch.now = max(self.due_s + self._random.gauss(0, JITTER_S), self.stalled_until)
            if not lost:
                self.send([0xF8])
            self.tick += 1
            self.due_s += 2.5 / self.bpm

    def off_s(self):
        """How far the drawn beat is ahead of the song, within the bar."""
        with self.board.at(self.due_s):
            return beats_off(self.board, self.tick / 24, span=4) * 60 / self.bpm
