"""Decides which screen the output is on."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from vitrail.live.messages import Options, Placement, Screen, Size, Wish
from vitrail.param import switch, text
from vitrail.problem import Problem, suggest
from vitrail.show.board import Board
from vitrail.show.control import Control

log = logging.getLogger(__name__)

AUTO = "auto"
_SCREEN = text(AUTO, "The screen to cover; `auto` takes the one that is not primary.")


def named(screens: Sequence[Screen], word: str) -> Screen | None:
    """By its name, a part of it, or its number in `vitrail devices`."""
    word = word.casefold()
    matches = [x for x in screens if x.name.casefold() == word]
    matches += [x for place, x in enumerate(screens, 1) if word == str(place)]
    matches += [x for x in screens if word in x.name.casefold() and not word.isdecimal()]
    return matches[0] if matches else None


class Placer:
    def __init__(self, board: Board, options: Options, move: Callable[[Placement], None]) -> None:
        self._board, self._options, self._move = board, options, move
        self._screens: tuple[Screen, ...] = ()
        self._choice = options.settings.screen or AUTO
        # None follows the screens; F, Esc and --window decide for themselves.
        self._windowed: bool | None = True if options.window else None
        self._projector: str | None = None  # the last screen that was taken for one
        self._bystanders: set[str] = set()  # those beside it, which its loss must not cover
        self.placement: Placement | None = None
        covering = switch(True, "Whether the output covers its screen.")
        board.tree.add(
            "/output/fullscreen",
            Control(covering, act=self._cover, read=lambda: self._is_covering),
        )
        self._publish()

    @property
    def covers_only_screen(self) -> bool:
        return self._is_covering and not (self.placement and self.placement.on_top)

    def see(self, screens: tuple[Screen, ...]) -> None:
        if screens == self._screens:
            return
        before, self._screens = {each.name for each in self._screens}, screens
        if any(each.mirrored for each in screens):
            log.warning(
                "The screens are mirrored, so the audience sees your desktop too. "
                "Choose Extend in the system's display settings."
            )
        stays_in_window = self._options.window and self._windowed
        if before and before != {each.name for each in screens} and not stays_in_window:
            self._windowed = None
        if not before and self._choice != AUTO and not named(screens, self._choice):
            log.warning(
                "%s The output waits for it in a window.", self._no_such(self._choice).cause
            )
        self._publish()
        self._decide()

    def hear(self, wish: Wish) -> None:
        self._cover(wish.what == "toggle" and not self._is_covering)

    def resume(self, placement: Placement) -> None:
        """After the desk was restarted: the output stays where it is."""
        self._windowed = bool(placement.window)
        self._projector = placement.screen.name if placement.on_top else None

    @property
    def _is_covering(self) -> bool:
        return self.placement is not None and self.placement.window is None

    def _cover(self, covering: bool) -> None:
        self._windowed = not covering
        self._decide()

    def _choose(self, word: str) -> None:
        screen = named(self._screens, word) if word.casefold() not in ("", AUTO) else None
        if not screen and word.casefold() not in ("", AUTO):
            raise self._no_such(word)
        self._choice, self._windowed = screen.name if screen else AUTO, None
        self._projector, self._bystanders = None, set()
        self._decide()

    def _no_such(self, word: str) -> Problem:
        names = [each.name for each in self._screens]
        mend = suggest(word, names) or f" Screens: {', '.join(names) or 'none'}."
        return Problem(f'There is no screen "{word[:80]}".{mend}')

    def _decide(self) -> None:
        screens = self._screens
        if not screens:
            return
        laptop = next((each for each in screens if each.primary), screens[0])
        others = [x for x in screens if (x.x, x.y) != (laptop.x, laptop.y)]
        # It stays there even if it becomes primary, as when the laptop's lid is closed.
        wanted: list[Screen | None] = [each for each in screens if each.name == self._projector]
        if self._choice != AUTO:
            wanted += [named(screens, self._choice)]
        else:
            wanted += [*others, laptop if self._bystanders else None]
        projector = next((x for x in wanted if x and x.name not in self._bystanders), None)
        awaited = self._projector or self._choice != AUTO or self._options.considerate
        windowed = not projector and bool(awaited) if self._windowed is None else self._windowed
        if windowed:
            screen = projector if projector and self._choice != AUTO else laptop
            placement = Placement(screen, self._options.window or _window_on(screen))
        else:
            placement = Placement(projector or laptop, None, bool(projector and others))
        if projector and not windowed:
            self._projector = projector.name
            self._bystanders |= {each.name for each in screens if each != projector}
        if placement != self.placement:
            self.placement = placement
            log.info("Output: %s%s", "a window on " * windowed, placement.screen)
            where = "window" if windowed else placement.screen.name
            about = "The screen that the output covers, or `window`."
            self._board.report("/status/output/screen", where, about)
            self._move(placement)

    def _publish(self) -> None:
        param = replace(_SCREEN, choices=(AUTO, *(each.name for each in self._screens)))
        control = Control(param, act=self._choose, read=lambda: self._choice)
        self._board.tree.add("/output/screen", control)
        listing = "\n".join(map(str, self._screens))
        self._board.report("/status/screens", listing, "The connected screens, one a line.")


def _window_on(screen: Screen) -> Size:
    width = min(1280, screen.width * 2 // 3 // 16 * 16)
    return width, width * 9 // 16
