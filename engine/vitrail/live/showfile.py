"""A show's file as it was last read or written, and how an edit of it is taken up."""

import logging
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from vitrail import tomlfile, tomlparts
from vitrail.problem import Problem
from vitrail.show import looks, merging, tempo
from vitrail.show.board import Board
from vitrail.show.library import Library
from vitrail.show.model import Cue, Show
from vitrail.show.reading import SETTING_KEYS, Document, read_table
from vitrail.show.writing import Data, regular_data
from vitrail.target import Opened

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ShowFile:
    """What edits, in an editor or on the desk, are measured against."""

    path: Path | None
    text: str
    layer_ids: tuple[str, ...]  # of its [[layer]] tables, which need not spell them out

    @staticmethod
    def of(opened: Opened) -> "ShowFile":
        layers = opened.document.show.layers if opened.path else []
        return ShowFile(opened.path, opened.text, tuple(layer.id for layer in layers))

    def parts(self) -> tuple[Data, list[str]]:
        """The tables, with every layer's id, and apart from them the text of each [[cue]]."""
        head, cues = tomlparts.texts(self.text, "cue")
        data = tomllib.loads(head)
        for table, layer_id in zip(data.get("layer", []), self.layer_ids, strict=True):
            table["id"] = layer_id
        return data, cues


def read_again(data: Data, library: Library) -> Document | None:
    """Tables that have played. Nothing if a shader has become another kind since."""
    try:
        return read_table(tomlfile.Table(data, library.base, ""), library, has_played=True)
    except Problem:
        return None


@dataclass(frozen=True)
class Edit:
    file: ShowFile
    before: Document
    after: Document


def read_edit(file: ShowFile, library: Library, taken_ids: set[str]) -> Edit | None:
    """What has changed on disk, if anything. It can take seconds, and may run in a thread."""
    if not file.path or not file.path.exists():
        return None
    text = tomlfile.read_text(file.path)
    if text == file.text or not text.strip():
        return None
    new, (old, old_cues) = tomlfile.parse(text, file.path), file.parts()
    if isinstance(layers := new.data.get("layer"), list):
        merging.carry_ids(old.get("layer", []), layers, taken_ids)
    library.forget_problems()
    after = read_table(new, library)
    known: dict[str, tuple[Data, Cue]] = {}
    if _layer_words(old) == _layer_words(new.data):  # by which a cue finds its layers
        read = zip(new.data.get("cue", ()), after.cues, strict=True)
        known = dict(zip(tomlparts.texts(text, "cue")[1], read, strict=False))
    before = _as_it_was(old, old_cues, known, library)
    after.cues = merging.changed_cues(before.cues, after.cues)
    return Edit(ShowFile(file.path, text, tuple(x.id for x in after.show.layers)), before, after)


def _layer_words(data: Data) -> list[object]:
    return [(table["id"], table.get("name")) for table in data.get("layer", [])]


def _as_it_was(
    data: Data, texts: list[str], known: dict[str, tuple[Data, Cue]], library: Library
) -> Document:
    """Of a cue that has just been read, only the number and name can depend on the others."""
    for text in texts:
        if text in known:
            table = {key: x for key, x in known[text][0].items() if key in ("number", "name")}
        else:
            (table,) = tomllib.loads(text)["cue"]
        data.setdefault("cue", []).append(table)
    # If it cannot be read, all of the file counts as edited.
    before = read_again(data, library) or Document(Show())
    for place, (text, cue) in enumerate(zip(texts, before.cues, strict=False)):
        if text in known:
            before.cues[place] = replace(known[text][1], number=cue.number, name=cue.name)
    return before


def take_up(board: Board, edit: Edit) -> None:
    """What was played since the file was read stays, unless the edit changed it."""
    library, before, after = board.library, edit.before, edit.after
    shows = (before.show, after.show, board.show)
    merged = merging.merge(*(regular_data(show, library) for show in shows))
    if (joined := read_again(merged, library)) is None:
        log.warning("The edit does not fit what was changed meanwhile, which /show/undo restores.")
    show = (joined or after).show
    units = (*board.show.units(listed=True), *after.show.units(listed=True))
    names = {unit.path: unit.name for unit in units}
    for unit in show.units(listed=True):
        unit.name = names.get(unit.path, unit.name)
    board.history.checkpoint()
    cues = merging.merge_cues(before.cues, after.cues, board.cues)
    current = next((cue.word for cue in board.cues if cue.number == board.current_cue), None)
    number = next((cue.number for cue in cues if cue.word == current), 0)
    adopt(board, Document(show, cues, after.problems, number))


def adopt(board: Board, document: Document, whole: bool = False) -> None:
    """With `whole` it is another show, so all of its settings apply."""
    for problem in document.problems:
        log.error("%s", problem)
    board.set_cues(document.cues)
    board.current_cue = document.current_cue
    looks.replace(board, document.show)
    for key in (*SETTING_KEYS, "/master/brightness", "/master/flash_guard"):
        default = board.tree.find(key).param.default
        value = document.show.values.get(key, default)
        is_paused = whole and key == "/autopilot/on" and board.autopilot.paused
        if key == tempo.BPM:
            if whole or value != tempo.own_bpm(board.show):
                board.conductor.start_from(value)
        elif value != board.show.values.get(key, default) or is_paused:
            board.set(key, value, "file")
