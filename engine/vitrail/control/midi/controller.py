"""One plugged-in controller: its messages go to a player, and its lights follow the show."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Sequence

from vitrail.control.mapping.learning import Learner
from vitrail.control.mapping.lights import lights
from vitrail.control.mapping.player import Effects, Place, Player
from vitrail.control.midi.messages import (
    CLOCK_STATUSES,
    NRPN_SELECTORS,
    Message,
    Pairs,
    encode,
    plain_event,
)
from vitrail.control.traffic import Traffic

OnClock = Callable[[str, Sequence[int], float], None]

# A note-off that no instrument minds. If it comes back, the port repeats whatever it is sent.
PROBE = bytes((0x8F, 127, 85))
_BLINK_S = 0.25
_CLOCKS_A_BAR = 96
# A motor is left alone for this long after a hand last moved its fader.
_TOUCH_S = 0.25


class Controller:
    def __init__(
        self, player: Player, traffic: Traffic, learner: Learner, on_clock: OnClock
    ) -> None:
        self.player = player
        self._traffic = traffic
        self._learner = learner
        self._on_clock = on_clock
        self._pairs = Pairs()
        self._clocks = itertools.count()
        self._send: Callable[[list[bytes]], None] | None = None
        self._shown: dict[Place, tuple[int, int]] = {}  # each light's value and channel
        self._motors: dict[Place, int] = {}  # where each control was last sent to
        self._touched: dict[Place, float] = {}
        self._seen: object = None
        self._echoes = False
        self._unechoed: Counter[bytes] = Counter()

    def receive(self, data: bytes, arrived: float) -> None:
        name = self.player.name
        outcome: object = "not mapped"
        if data[0] in CLOCK_STATUSES:
            self._on_clock(name, data, arrived)
            if data[0] == 0xF8 and next(self._clocks) % _CLOCKS_A_BAR:
                return  # all of them would bury everything else in the monitor
            outcome = "tempo"
        elif data == PROBE:
            self._echoes, outcome = True, "an echo"
        elif self._echoes and self._unechoed[data]:
            self._unechoed[data] -= 1
            outcome = "an echo"
        elif event := plain_event(data):
            outcome = self._take(*event, arrived) or outcome
        self._traffic.add(name, Message(data), outcome)

    def attach(self, send: Callable[[list[bytes]], None] | None) -> None:
        """Gives it an output, whose lights are then all sent afresh; or takes that away."""
        self._send, self._seen, self._shown, self._motors = send, None, {}, {}
        self._echoes, self._unechoed = False, Counter()
        if send:
            send([PROBE])
            self._emit([each for mapping in self.player.mappings for each in mapping.hello])
            self.refresh()

    def refresh(self) -> None:
        """Sends the lights that differ from what the controller was last told."""
        player, now = self.player, time.perf_counter()
        state = (player.board.revision, player.board.tree.revision, player.revision)
        if not self._send or state == self._seen:
            return
        self._seen = state
        messages, unused = [], set(self._shown)
        for shown in lights(player, now % (2 * _BLINK_S) < _BLINK_S):
            light = shown.light
            if isinstance(shown.value, tuple):
                continue
            key, value = (light.kind, light.number, light.channel), round(shown.value)
            unused.discard(key)
            is_motor = shown.is_level and key == shown.place
            if shown.blinks:
                self._seen = None
            if is_motor and now - self._touched.get(key, -_TOUCH_S) < _TOUCH_S:
                self._seen = None
            elif self._shown.get(key) != (value, shown.channel):
                self._shown[key] = value, shown.channel
                if is_motor:
                    self._motors[key] = value
                    if self._touched.pop(key, None) and player.positions.get(key) == value:
                        continue
                messages += encode(light.kind, int(light.number), shown.channel, value)
        self._emit([*messages, *self._put_out(unused)])

    def close(self) -> None:
        """Nothing stays held or lit. Motors stay where they are."""
        self.player.release()
        self._emit(self._put_out(set(self._shown)))
        self._send = None

    def _put_out(self, keys: set[Place]) -> list[bytes]:
        lit = [key for key in sorted(keys) if self._shown.pop(key)[0] and key not in self._motors]
        return [each for kind, n, channel in lit for each in encode(kind, int(n), channel, 0)]

    def _emit(self, messages: list[bytes]) -> None:
        if self._send and messages:
            self._unechoed.update(messages)
            self._send(messages)

    def _take(self, place: Place, value: int, arrived: float) -> object:
        kind, number, channel = place
        player, events = self.player, [(place, value)]
        if kind == "cc":
            number = int(number)
            if nrpn := self._pairs.nrpn(channel, number, value):
                events.insert(0, nrpn)
            elif number < 64 and ("cc14", number & 31) in player.inputs:
                pair = self._pairs.cc14(channel, number, value)
                events[:0] = [pair] if pair else []
        is_selector = kind == "cc" and number in NRPN_SELECTORS and not player.chosen(place)
        if self._learner.armed and not is_selector:
            learnt = self._learner.offer(player, events[0][0], (events[0][1],))
            if learnt:
                return learnt
        outcome: Effects | None = None
        for place, value in events:
            # A motor that reports where it was sent would round the value to its own steps.
            if self._motors.get(place) == value and place not in self._touched:
                player.positions[place] = value
                return "an echo"
            if (effects := player.take(place, (value,))) is not None:
                outcome = Effects([*outcome, *effects]) if outcome else effects
                self._note_touch(place, arrived)
        return "nothing" if outcome == [] else outcome

    def _note_touch(self, place: Place, arrived: float) -> None:
        # Many buttons light or darken themselves, so the truth is sent again after each press.
        if place in self._shown:
            self._shown[place] = (-1, 0)
        if place in self._motors:
            self._motors[place], self._touched[place] = -1, arrived
