"""The states that a show can be in: its scenes, its cues and the fades between them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from vitrail.show import cues, launching
from vitrail.show.board import Board
from vitrail.show.model import Cue, Launch, Layer, Show, copied
from vitrail.show.reading import Document
from vitrail.target import Opened

# A fade this long is still in its middle when it has been timed.
_FADE_S = 1000.0
_CUES_BEFORE = 32
# A layer's place in the show, and a scene's in that layer's list.
Slot = tuple[int, int]


@dataclass(frozen=True)
class Look:
    kind: str  # opening, scene, cue or crossfade
    name: str
    set_up: Callable[[Board], None]
    slot: Slot | None = None


def fresh(opened: Opened) -> Opened:
    """A copy that can be played with, which leaves out what could not be loaded."""
    document = opened.document
    return replace(opened, document=Document(copied(document.show), document.cues))


def still_looks(document: Document) -> Iterator[Look]:
    yield Look("opening", "the opening", lambda board: None)
    for place, layer in enumerate(document.show.layers):
        for number, scene in enumerate(layer.scenes):
            name = f"{scene.name} on {_name(document.show, layer)}"
            if effects := ", ".join(each.name for each in layer.effects):
                name += f" under {effects}"
            yield Look("scene", name, partial(_solo, (place, number)), (place, number))
    for count, cue in enumerate(document.cues, 1):
        yield Look("cue", f'cue "{cue.name}"', partial(_recall, document.cues[:count]))


def crossfades(document: Document, costs_ms: Mapping[Slot, float]) -> Iterator[Look]:
    """Each cue's fade, and the two kinds of fade between the costliest scenes."""
    show, listed = document.show, document.cues
    for count, (before, cue) in enumerate(pairwise(listed), 1):
        if cue.fade or cue.fade_beats:
            name = f'the fade from cue "{before.name}" to "{cue.name}"'
            yield Look("crossfade", name, partial(_between_cues, listed[:count], cue))
    ranked = sorted(costs_ms, key=costs_ms.__getitem__, reverse=True)
    costliest = dict(reversed(ranked))

    def scene(slot: Slot) -> str:
        return show.layers[slot[0]].scenes[slot[1]].name

    if any(show.values.get(f"{layer.key}/side", "both") != "both" for layer in show.layers):
        names = ", ".join(scene(slot) for slot in sorted(costliest.items()))
        yield Look("crossfade", f"the crossfader with {names}", partial(_across, costliest))
    if second := next((x for x in ranked if costliest[x[0]] != x[1]), None):
        start, layer = scene((second[0], costliest[second[0]])), show.layers[second[0]]
        name = f"the fade from {start} to {scene(second)} on {_name(show, layer)}"
        yield Look("crossfade", name, partial(_within_layer, costliest, second))


def _name(show: Show, layer: Layer) -> str:
    return f"layer {layer.name or show.layers.index(layer) + 1}"


def _play(board: Board, scenes: Mapping[int, int]) -> None:
    for place, number in scenes.items():
        layer = board.show.layers[place]
        layer.launches = [Launch(layer.scenes[number])]
    board.restructured()


def _solo(slot: Slot, board: Board) -> None:
    _play(board, dict([slot]))
    for place, layer in enumerate(board.show.layers):
        board.show.values[f"{layer.key}/mute"] = place != slot[0]
    for name, value in (("opacity", 1.0), ("blend", "normal"), ("side", "both")):
        board.set(f"/layer/{slot[0] + 1}/{name}", value)


def _recall(so_far: list[Cue], board: Board) -> None:
    """A cue that is partial or hand-written lies over those before it."""
    recent = so_far[-_CUES_BEFORE:]
    ends = (place for place, cue in enumerate(recent) if cue.whole and cue.named is None)
    for cue in recent[max(ends, default=0) :]:
        cues.recall(board, cue, 0.0)
        board.tick()


def _between_cues(so_far: list[Cue], cue: Cue, board: Board) -> None:
    _recall(so_far, board)
    with board.at(-_FADE_S / 2):
        cues.recall(board, cue, _FADE_S)


def _across(scenes: Mapping[int, int], board: Board) -> None:
    _play(board, scenes)
    board.set("/master/crossfader", 0.5)


def _within_layer(scenes: Mapping[int, int], slot: Slot, board: Board) -> None:
    _play(board, scenes)
    layer, address = board.show.layers[slot[0]], f"/layer/{slot[0] + 1}"
    board.set("/master/crossfader", float(board.get(f"{address}/side") == "b"))
    board.set(f"{address}/mute", False)
    board.set(f"{address}/opacity", board.get(f"{address}/opacity") or 1.0)
    with board.at(-_FADE_S / 2):
        launching.launch(board, layer, layer.scenes[slot[1]], _FADE_S)
