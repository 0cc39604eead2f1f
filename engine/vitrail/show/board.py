"""The one writer of a show. Every change, from any source, ends in `Board.set`."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from vitrail.param import Param, Value
from vitrail.problem import Problem
from vitrail.show import launching, modulators
from vitrail.show.autopilot import Autopilot
from vitrail.show.conductor import Conductor
from vitrail.show.control import Control
from vitrail.show.history import History
from vitrail.show.library import Library
from vitrail.show.model import Changes, Clock, Cue, Glide, Layer, Show
from vitrail.show.schedule import Schedule
from vitrail.show.tree import Tree

# A stepped knob slides for this long. It starts a little way along, so the next frame shows it.
SMOOTH_S = 0.045
_HEAD_START_S = 0.008


class Board:
    def __init__(
        self,
        show: Show,
        library: Library,
        clock: Callable[[], float],
        cues: Sequence[Cue] = (),
    ) -> None:
        self.show = show
        self.library = library
        self.clock = clock
        self.cues = list(cues)
        self.current_cue = 0
        self.selected = show.layers[0].key if show.layers else ""
        self.tree = Tree(self)
        self.history = History(self)
        self.conductor = Conductor(self)
        self.schedule = Schedule(self)
        self.autopilot = Autopilot(self)
        # Whether the stage can draw a shader yet. Raises Problem if it never will.
        self.is_ready: Callable[[str], bool] = lambda path: True
        self.on_change: Callable[[], None] = lambda: None
        self.on_problem: Callable[[Problem], None] = lambda problem: None
        # It grows with every change, so that feedback can tell when to look.
        self.revision = 0
        self.senders: dict[str, str] = {}  # who last wrote each key
        self._changes: Changes | None = None  # None when the structure changed
        self._moment: float | None = None

    @property
    def now(self) -> float:
        return self.clock() if self._moment is None else self._moment

    @contextmanager
    def at(self, moment: float) -> Iterator[None]:
        """Anchors the changes inside to one exact moment, such as a beat."""
        before, self._moment = self._moment, moment
        try:
            yield
        finally:
            self._moment = before

    def set(self, address: str, raw: object = None, sender: str = "", smooth: bool = False) -> None:
        """Checks, clamps and applies one change, or raises a Problem and changes nothing."""
        control = self.tree.find(address)
        try:
            if not control.writable:
                raise Problem("it is read-only.")
            root, value = control.root, self._accepted(control, raw)
            if root.param.kind == "trigger" and not value:
                return
            if root.act:
                root.act(value)
            elif root.param.kind == "trigger":  # there is nothing to undo or to save
                self.history.last_activity = self.now
                self.store(root, value)
            else:
                self.history.note_write(root.key)
                self.store(root, value, SMOOTH_S if smooth else 0.0)
        except Problem as problem:
            raise problem if problem.path else Problem(f"{address}: {problem.cause}") from None
        self.senders[root.key] = sender
        self.touch()

    def get(self, address: str) -> Value:
        return self.read(self.tree.find(address))

    def read(self, control: Control) -> Value:
        """The base value: mid-way through a cue's morph, but never smoothed or modulated."""
        root = control.root
        if root.read:
            return control.from_root(root.read())
        if not control.readable:
            return control.param.default
        value = self.show.values.get(root.key, root.param.default)
        glide = self.show.glides.get(root.key)
        if glide and glide.seconds != SMOOTH_S:
            value = glide.read(value, self.now)
        return control.from_root(value)

    def store(self, control: Control, value: Value, glide_s: float = 0.0) -> None:
        """Puts a checked value into the show. For actions; everything else calls `set`."""
        show, key, now = self.show, control.key, self.now
        before = show.values.get(key, control.param.default)
        origin = show.read(key, before, now)
        if control.param.kind == "trigger":
            value = int(control.param.numbers(before)[0]) + 1
        if control.clock and isinstance(value, float) and isinstance(before, float):
            driver = show.layer_time(control.clock_layer, now) if control.clock_layer else now
            old = show.clock(control.clock, before * control.clock_scale)
            self.set_clock(control.clock, old.with_rate(value * control.clock_scale, driver))
        show.values[key] = value
        show.glides.pop(key, None)
        if glide_s > 0 and isinstance(origin, float | tuple) and origin != value:
            start = now - _HEAD_START_S if glide_s == SMOOTH_S else now
            show.glides[key] = Glide(origin, start, glide_s)
        if self._changes:
            self._changes.values[key] = value
            self._changes.glides.pop(key, None)
            if key in show.glides:
                self._changes.glides[key] = show.glides[key]
        self.touch()

    def take(self, control: Control, value: Value | None, glide_s: float = 0.0) -> None:
        """Stores a look's value. What neither has set stays unset, to follow its default."""
        if value is not None:
            self.store(control, control.param.fitted(value), glide_s)
        elif control.key in self.show.values:
            self.store(control, control.param.default, glide_s)

    def set_clock(self, key: str, clock: Clock) -> None:
        self.show.clocks[key] = clock
        if self._changes:
            self._changes.clocks[key] = clock
        self.touch()

    def set_cues(self, cues: list[Cue]) -> None:
        self.cues = cues
        self.tree.forget("/cue")

    def report(self, address: str, value: Value, description: str = "") -> None:
        """Publishes a read-only value, such as `/status/fps`."""
        if self.tree.report(address, value, description):
            self.revision += 1

    def restructured(self, layer: Layer | None = None) -> None:
        """To be called after a change of structure, within `layer` or anywhere."""
        self.tree.forget(layer.key if layer else None)
        self._changes = None
        self.touch()

    def touch(self) -> None:
        self.revision += 1
        self.on_change()

    def take_changes(self) -> Show | Changes:
        """What the stage lacks since the last call: the whole show, or only what moved."""
        changes, self._changes = self._changes, Changes({}, {}, {})
        if changes is None:
            modulators.resolve(self)
        return changes or self.show

    def tick(self, lead_s: float = 0.0) -> None:
        """Does what falls due up to `lead_s` from now, and drops what has ended."""
        now = self.now
        self.schedule.run(now + lead_s)
        self.autopilot.run(now + lead_s)
        launching.tidy(self)
        glides = self.show.glides
        if glides:
            self.revision += 1
            for key in [key for key, each in glides.items() if now > each.start + each.seconds]:
                del glides[key]

    def _accepted(self, control: Control, raw: object) -> Value:
        param: Param = control.param
        if param.kind == "text" and raw is None and not control.readable:
            return ""  # a command whose words are optional
        if param.kind == "text" and param.choices and not isinstance(raw, str):
            # A list of names also takes a place in it, counted from 1.
            place = replace(param, kind="int", ranges=((-math.inf, math.inf),)).coerce(raw)
            if not isinstance(place, int) or not 1 <= place <= len(param.choices):
                raise Problem(f"there is no number {place} in a list of {len(param.choices)}.")
            return param.choices[place - 1]
        value = param.coerce(raw)
        return control.to_root(value, self.read(control.root)) if control.whole else value
