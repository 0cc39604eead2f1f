"""Steps through scenes or cues while nobody plays."""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING

from vitrail.param import Value, switch
from vitrail.show import cues, fields, launching, tempo
from vitrail.show.control import Control, Section, stored
from vitrail.show.model import Cue, Layer, Unit

if TYPE_CHECKING:
    from vitrail.show.board import Board


class Autopilot:
    def __init__(self, board: "Board") -> None:
        self._board = board
        self.random = random.Random(0)  # a render is the same every time; the desk seeds it
        self._since: float | None = None  # the last step, in beats or seconds
        self._counting = (False, 0.0)  # whether in bars, and their length
        self._phrase = 0.0
        self._paused = False
        self._decks: dict[str, list[int]] = {}

    def section(self) -> Section:
        section = stored("/autopilot", fields.AUTOPILOT)
        on = section["on"]

        def switch_on(value: bool) -> None:
            self._paused, self._since = False, None
            if value != self._setting("on"):
                self._board.history.note_write(on.key)
            self._board.store(on, value)

        return section | {
            "on": Control(on.param, on.key, switch_on, lambda: self._running),
            "resuming": Control(
                switch(False, "It was interrupted, and waits for the show to be idle."),
                read=lambda: self._paused and bool(self._setting("resume")),
            ),
        }

    def interrupt(self) -> None:
        self._paused, self._since = bool(self._setting("on")), None
        self._board.history.last_activity = self._board.now

    @property
    def paused(self) -> bool:
        return self._paused

    def upcoming(self) -> list[Unit]:
        """Shaders that are worth warming, since they play next."""
        if not self._running:
            return []
        if self._setting("plays") == "cues":
            cue = self._pick_cue(take=False)
            return list(cue.look.units()) if cue else []
        picks = (self._pick_scene(layer, take=False) for layer in self._layers())
        return [scene for scene in picks if scene]

    def run(self, until: float) -> None:
        board = self._board
        resume = self._number("resume")
        if self._paused and resume and board.now - board.history.last_activity >= resume:
            self._paused = False
            board.touch()
        if not self._running:
            return
        show, in_bars = board.show, self._setting("unit") == "bars"
        length = tempo.beats_in(show, "bar") if in_bars else 1.0
        reached = tempo.beat_at(show, until) if in_bars else until
        period, phrase = self._number("every") * length, show.clock(tempo.PHRASE, 0.0).value
        # `until` may fall back a little from one call to the next, which must not repeat a step.
        if self._since is None or self._since > reached + 4 or (in_bars, length) != self._counting:
            self._since = tempo.start_of(show, "bar", reached) if in_bars else reached
        elif in_bars and phrase != self._phrase:
            # The count starts again from the downbeat that was given.
            heard = max(reached, tempo.clock(show).read(board.now)) + 0.5
            self._since = phrase + (heard - phrase) // period * period
        self._counting, self._phrase = (in_bars, length), phrase
        if reached >= self._since + period:
            self._since += (reached - self._since) // period * period
            with board.at(tempo.moment_of(board.show, self._since) if in_bars else self._since):
                self._step()

    @property
    def _running(self) -> bool:
        return bool(self._setting("on")) and not self._paused

    def _step(self) -> None:
        board = self._board
        if self._setting("plays") == "scenes":
            for layer in self._layers():
                if scene := self._pick_scene(layer, take=True):
                    launching.launch(board, layer, scene)
        elif cue := self._pick_cue(take=True):
            cues.recall(board, cue)

    def _pick_cue(self, take: bool) -> Cue | None:
        board = self._board
        if not board.cues:
            return None
        if not self._setting("shuffle"):
            return cues.neighbour(board, 1)
        return board.cues[
            self._deal("/cue", [x.number for x in board.cues], board.current_cue, take)
        ]

    def _layers(self) -> list[Layer]:
        show = self._board.show
        return [x for x in show.layers if x.scenes[1:] and not show.values.get(f"{x.key}/lock")]

    def _pick_scene(self, layer: Layer, take: bool) -> Unit | None:
        if not self._setting("shuffle"):
            return launching.neighbour(self._board, layer, layer.scene, 1)
        scene = layer.scenes[self._deal(layer.key, layer.scenes, layer.scene, take)]
        if launching.can_play(self._board, scene):
            return scene
        return launching.neighbour(self._board, layer, scene, 1)

    def _deal(self, name: str, items: Sequence[object], current: object, take: bool) -> int:
        """Each item once a round, and never the same twice running."""
        deck = [n for n in self._decks.get(name, []) if n < len(items) and items[n] != current]
        if not deck:
            deck = [n for n, item in enumerate(items) if item != current] or [0]
            self.random.shuffle(deck)
        self._decks[name] = deck[:-1] if take else deck
        return deck[-1]

    def _setting(self, name: str) -> Value:
        return self._board.show.values.get(f"/autopilot/{name}", fields.AUTOPILOT[name].default)

    def _number(self, name: str) -> float:
        return fields.AUTOPILOT[name].numbers(self._setting(name))[0]
