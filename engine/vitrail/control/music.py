"""All that the desk hears of the music: the audio input, MIDI clock and Link."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Sequence

from vitrail.control.audio.live import LiveInput
from vitrail.control.audio.process import Report
from vitrail.control.clock import link
from vitrail.control.clock.midi import MidiClock
from vitrail.problem import Problem
from vitrail.settings import Settings
from vitrail.show import tempo
from vitrail.show.board import Board
from vitrail.show.sound import RATE, Samples, Sound

log = logging.getLogger(__name__)

_WATCH_S = 0.1
_SOURCE_NAMES = {"link": "Link", "midi": "MIDI clock", "osc": "OSC", "audio": "the audio"}


class Music:
    """Raises Problem for an audio input, or a Link, that is not there."""

    def __init__(
        self,
        board: Board,
        settings: Settings,
        send_sound: Callable[[Sound], None],
        is_restart: bool = False,
    ) -> None:
        self._board, self._settings, self._send_sound = board, settings, send_sound
        # Given the samples, their rate, and the `perf_counter` time of the first.
        self.on_samples: Callable[[Samples, int, float], None] | None = None
        if settings.link:
            link.session_type()
        self._midi = MidiClock(board)
        self.audio = LiveInput(board, self._hear, lambda: bool(self.on_samples))
        # In mid-show, an input that is unplugged just now is waited for.
        with contextlib.suppress(Problem) if is_restart else contextlib.nullcontext():
            self.audio.start_with(settings.audio)
        self._following = "manual"
        self._report()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.audio.run())
            if self._settings.link:
                tasks.create_task(link.follow(self._board))
            while True:
                self._report()
                await asyncio.sleep(_WATCH_S)

    def midi_clock(self, port: str, message: Sequence[int], arrived: float) -> None:
        self._midi.receive(port, message, self._show_time(arrived))

    def _show_time(self, moment: float) -> float:
        return moment - time.perf_counter() + self._board.clock()

    def _hear(self, report: Report) -> None:
        if report.sound:
            self._send_sound(report.sound)
        for pulse in report.pulses:
            self._board.conductor.hear("audio", pulse._replace(at=self._show_time(pulse.at)))
        if self.on_samples and report.samples is not None:
            self.on_samples(report.samples, RATE, report.first_sample_at)

    def _report(self) -> None:
        board, following = self._board, self._board.conductor.following
        if following != self._following:
            self._following = following
            if following in _SOURCE_NAMES:
                log.info("The beat follows %s.", _SOURCE_NAMES[following])
            else:
                log.info("The beat runs on at %.1f BPM.", tempo.setting(board.show, "bpm"))
        port = self._midi.port if following == "midi" else ""
        board.report("/status/tempo/source", following, "What sets the beat just now.")
        board.report("/status/tempo/port", port, "The port whose MIDI clock is followed.")
