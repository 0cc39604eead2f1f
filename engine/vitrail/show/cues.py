"""The cue list: storing, ordering and recalling looks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from vitrail.param import number, text, trigger, whole
from vitrail.problem import Problem, suggest
from vitrail.show import fields, launching, looks
from vitrail.show.control import Control, Section, command, stored
from vitrail.show.model import MAX_CUES, Cue, Layer, slug, unused

if TYPE_CHECKING:
    from vitrail.show.board import Board

MAX_NUMBER = 999_999
CUE_FIELDS = {
    "fade": number(0, 0, fields.MAX_FADE_S, "Seconds that the morph takes; 0 cuts."),
    "fade_beats": number(0, 0, 256, "The same in beats; 0 uses `fade`."),
}
_CROSSFADER = "/master/crossfader"
_RESERVED = {"go", "back", "store", "recall", "current", *fields.CUES}
_GO = trigger("Recalls the cue. Its number serves as NAME too.")
_NUMBER = whole(1, 1, MAX_NUMBER, "Its number, which stays when cues are reordered.")
_NAME = text("", "Its name.")
_UPDATE = trigger("Stores what plays now in this cue.")
_REMOVE = trigger("Removes the cue.")


def section(board: "Board") -> Section:
    return stored("/cue", fields.CUES) | {
        "go": command(trigger("Recalls the next cue."), partial(_step, board, 1)),
        "back": command(trigger("Recalls the cue before."), partial(_step, board, -1)),
        "recall": Control(
            whole(1, 0, MAX_NUMBER, "Recalls the cue with this number."),
            act=lambda number: request(board, find(board, str(number))),
        ),
        "store": Control(
            text("", "Stores a cue: `NAME`, or `NAME: 1 3` for chosen layers. It needs no name."),
            act=partial(store, board),
        ),
        "current": Control(
            text("", "The last cue recalled."),
            read=lambda: next((x.name for x in board.cues if x.number == board.current_cue), ""),
        ),
    }


def lookup(board: "Board", word: str) -> Cue | None:
    """By name or by number."""
    word = slug(word).casefold()
    if word.isdecimal():
        return next((cue for cue in board.cues if str(cue.number) == word), None)
    return next((cue for cue in board.cues if cue.word == word), None)


def find(board: "Board", word: str) -> Cue:
    if cue := lookup(board, word):
        return cue
    raise Problem(f'there is no cue "{word[:80]}".{suggest(word, (x.name for x in board.cues))}')


def free_numbers(numbers: Iterable[int]) -> Iterator[int]:
    """Those after the highest, and when they run out, those before it."""
    taken = set(numbers)
    after = range(max(taken, default=0) + 1, MAX_NUMBER + 1)
    return (each for each in chain(after, range(1, after.start)) if each not in taken)


def check_name(name: str, taken: set[str]) -> str:
    """`taken` holds the other cues' names, as folded slugs."""
    word = slug(name).casefold()
    if not word or word.isdecimal() or word in _RESERVED:
        raise Problem(f'"{name}" cannot name a cue, since it means something else after /cue.')
    if word in taken:
        raise Problem(f'another cue is named "{name}".')
    return name.strip()


def store(board: "Board", words: str) -> None:
    name, colon, chosen = words.rpartition(":") if ":" in words else (words, "", "")
    layers = [board.tree.layer(word) for word in chosen.replace(",", " ").split()]
    if colon and (not layers or None in layers):
        raise Problem(f'"{chosen.strip()}" does not list layers of this show.')
    picked = [layer for layer in board.show.layers if layer in layers] if colon else None
    taken = {cue.word for cue in board.cues}
    if slug(name).casefold() in taken:
        _update(board, find(board, name), picked)
        return
    if len(board.cues) >= MAX_CUES:
        raise Problem(f"a show holds at most {MAX_CUES} cues.")
    number = next(free_numbers(cue.number for cue in board.cues))
    name = check_name(name.strip() or unused(f"cue-{number}", taken), taken)
    fade = fields.CUES["fade"].numbers(board.get("/cue/fade"))[0]
    cue = Cue(number, name, looks.capture(board, picked), picked is None, fade)
    _set_list(board, [*board.cues, cue])
    board.current_cue = number


def request(board: "Board", cue: Cue) -> None:
    """A recall by hand: it stops the autopilot, and waits for the beat if the show says so."""
    board.autopilot.interrupt()

    def go() -> None:
        # It may have been edited or removed while it waited.
        if latest := lookup(board, str(cue.number)):
            board.history.checkpoint()
            recall(board, latest)

    board.schedule.on_beat("/cue", cue.number, go)


def recall(board: "Board", cue: Cue, seconds: float | None = None) -> None:
    if seconds is None:
        seconds = launching.fade_seconds(board, cue.fade, cue.fade_beats)
    looks.morph(board, cue, seconds)
    board.current_cue = cue.number


def panic(board: "Board") -> None:
    """The first cue serves if none is chosen. With no cues, every effect is bypassed."""
    safe = str(board.get("/cue/safe"))
    board.history.checkpoint()
    board.schedule.cancel()
    board.autopilot.interrupt()
    board.set("/master/freeze", False)
    if not board.cues:
        for effect in (effect for layer in board.show.chains for effect in layer.effects):
            board.store(stored(effect.key, fields.EFFECT)["bypass"], True)
        return
    try:
        cue = find(board, safe) if safe else board.cues[0]
    except Problem as problem:
        cue = board.cues[0]
        board.on_problem(Problem(f"/cue/safe: {problem.cause} Panic went to the first cue."))
    if not cue.whole or cue.named is None:
        recall(board, cue, 0.0)
        return
    # Whatever went wrong may be in the wiring that the cue does not speak of. The sides stay, or
    # the crossfader would do nothing for the rest of the night.
    recall(board, replace(cue, named=cue.named | {"/mod", "/master/fx"}), 0.0)
    if not cue.sets(_CROSSFADER):
        sides = {board.show.values.get(f"{x.key}/side") for x in cue.look.layers if x.scene}
        board.set(_CROSSFADER, float("b" in sides and "a" not in sides))


def neighbour(board: "Board", by: int) -> Cue:
    queued = board.schedule.waiting("/cue")
    current = queued if isinstance(queued, int) else board.current_cue
    numbers = [cue.number for cue in board.cues]
    place = numbers.index(current) if current in numbers else min(-by, 0)
    return board.cues[(place + by) % len(numbers)]


def _step(board: "Board", by: int) -> None:
    if not board.cues:
        raise Problem("the show has no cues. Store one with /cue/store.")
    request(board, neighbour(board, by))


def cue_section(board: "Board", cue: Cue) -> Section:
    def state() -> str:
        if board.schedule.waiting("/cue") == cue.number:
            return "queued"
        return "playing" if board.current_cue == cue.number else "loaded"

    def rename(name: str) -> None:
        name = check_name(name, {other.word for other in board.cues if other is not cue})
        is_safe = slug(str(board.get("/cue/safe"))).casefold() == cue.word
        _edit(board, cue, "name", name)
        if is_safe:
            # A number outlasts this renaming, and its undoing.
            board.set("/cue/safe", str(cue.number))

    def update() -> None:
        mine = [layer for layer in board.show.layers if cue.look.layer(layer.key)]
        _update(board, cue, None if cue.whole else mine)

    def remove() -> None:
        before = board.cues[: board.cues.index(cue)]
        _set_list(board, [other for other in board.cues if other is not cue])
        if board.current_cue == cue.number:  # Go keeps its place in the set
            board.current_cue = before[-1].number if before else 0

    return {
        "go": command(_GO, partial(request, board, cue)),
        "state": Control(fields.PAD_STATE, read=state),
        "number": Control(_NUMBER, read=lambda: cue.number),
        "name": Control(_NAME, act=rename, read=lambda: cue.name),
        **{
            name: Control(
                param, act=partial(_edit, board, cue, name), read=partial(getattr, cue, name)
            )
            for name, param in CUE_FIELDS.items()
        },
        "update": command(_UPDATE, update),
        "remove": command(_REMOVE, remove),
    }


def move_control(board: "Board", place: int) -> Control:
    """The one control of a cue that changes with the rest of the list."""
    cue = board.cues[place - 1]

    def move(to: int) -> None:
        others = [other for other in board.cues if other is not cue]
        _set_list(board, [*others[: to - 1], cue, *others[to - 1 :]])

    param = whole(1, 1, len(board.cues), "Its place in the set list.")
    return Control(param, act=move, read=lambda: place)


def _update(board: "Board", cue: Cue, layers: list[Layer] | None) -> None:
    new = replace(cue, look=looks.capture(board, layers), whole=layers is None, named=None)
    _set_list(board, [new if other is cue else other for other in board.cues])


def _edit(board: "Board", cue: Cue, name: str, value: Any) -> None:
    new = replace(cue, **{name: value})
    _set_list(board, [new if other is cue else other for other in board.cues], gesture=True)


def _set_list(board: "Board", cues: list[Cue], gesture: bool = False) -> None:
    board.history.checkpoint(gesture)
    board.set_cues(cues)
