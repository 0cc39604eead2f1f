"""The computer's keyboard as a surface."""

import asyncio
import contextlib

from vitrail.control.mapping.learning import Learner
from vitrail.control.mapping.model import is_key, key_name
from vitrail.control.mapping.player import Player
from vitrail.control.traffic import Traffic
from vitrail.show.board import Board

_REPEAT_AFTER_S = 0.3
_REPEAT_S = 0.04
# A release may never come, if the window or the console goes away.
_MAX_REPEATS = 100
_HELP_WIDTH = 96


class Keys:
    def __init__(self, board: Board, traffic: Traffic, learner: Learner) -> None:
        self.player = Player(board, "keyboard", ("key",))
        self._traffic = traffic
        self._learner = learner
        self._down: dict[str, str] = {}  # by the bare key, since a modifier may be let go first
        self._repeating: asyncio.TimerHandle | None = None

    def key(self, typed: str, down: bool) -> None:
        name = key_name(typed[:40])
        bare = name.rpartition("+")[2]
        if not is_key(bare):
            return
        if self._repeating and (down or bare == next(reversed(self._down), "")):
            self._repeating.cancel()
        if not down:
            name = self._down.pop(bare, name)
        elif earlier := self._down.pop(bare, None):
            self.player.take(("key", earlier, 0), (0,))
        place, sent = ("key", name, 0), (int(down),)
        outcome: object = None
        if self._learner.armed:
            outcome = self._learner.offer(self.player, place, sent)
        if not outcome:
            outcome = self.player.take(place, sent)
            if down and len(self._down) < 32:
                self._down[bare] = name
                self._repeat_later(name, _REPEAT_AFTER_S, _MAX_REPEATS)
        if down or outcome:
            message = f"key {name}" if down else f"key {name} up"
            self._traffic.add("keyboard", message, "not mapped" if outcome is None else outcome)

    def release(self) -> None:
        """For when the window has gone, and will report no release."""
        for name in list(self._down.values()):
            self.key(name, False)

    def help(self) -> list[str]:
        """What the keys in force do, packed into a few lines."""
        keys_by_help: dict[str, list[str]] = {}
        for _, name in self.player.inputs:
            for binding in self.player.chosen(("key", name, 0))[:1]:
                if words := binding.help or binding.to:
                    keys_by_help.setdefault(words, []).append(str(name))
        lines: list[str] = []
        for words, keys in keys_by_help.items():
            shown = f"{keys[0]}..{keys[-1]}" if len(keys) > 4 else "/".join(keys)
            if lines and len(lines[-1]) + len(shown) + len(words) + 5 <= _HELP_WIDTH:
                lines[-1] += f"   {shown}: {words}"
            else:
                lines.append(f"{shown}: {words}")
        return lines

    def _repeat_later(self, name: str, delay_s: float, left: int) -> None:
        """A held key goes on moving a fader, but steps through a list just once."""
        player, place = self.player, ("key", name, 0)

        def again() -> None:
            player.take(place, (1,))
            self._repeat_later(name, _REPEAT_S, left - 1)

        bindings = player.chosen(place)
        controls = [player.control(each.to) if each.step else None for each in bindings]
        if left and controls and all(each and each.param.kind == "float" for each in controls):
            with contextlib.suppress(RuntimeError):  # no loop runs
                self._repeating = asyncio.get_running_loop().call_later(delay_s, again)
