"""A show's file as it was last read or written, and how an edit of it is taken up."""

import logging
from dataclasses import dataclass
from pathlib import Path

from vitrail import tomlfile
from vitrail.problem import Problem
from vitrail.show import looks, merging
from vitrail.show.board import Board
from vitrail.show.library import Library
from vitrail.show.model import Show
from vitrail.show.reading import SETTINGS, Document, read_table
from vitrail.show.writing import regular_data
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
    new, old = tomlfile.parse(text, file.path), tomlfile.parse(file.text, file.path)
    old_layers = old.data.get("layer", [])
    for table, layer_id in zip(old_layers, file.layer_ids, strict=True):
        table["id"] = layer_id
    if isinstance(layers := new.data.get("layer"), list):
        merging.carry_ids(old_layers, layers, taken_ids)
    library.forget_problems()
    after = read_table(new, library)
    try:
        before = read_table(tomlfile.Table(old.data, file.path, ""), library, has_played=True)
    except Problem:  # a shader has become another kind; then all of the file counts as edited
        before = Document(Show())
    after.cues = merging.changed_cues(before.cues, after.cues)
    return Edit(ShowFile(file.path, text, tuple(x.id for x in after.show.layers)), before, after)


def take_up(board: Board, edit: Edit) -> None:
    """What was played since the file was read stays, unless the edit changed it."""
    library, before, after = board.library, edit.before, edit.after
    shows = (before.show, after.show, board.show)
    merged = merging.merge(*(regular_data(show, library) for show in shows))
    try:
        show = read_table(tomlfile.Table(merged, library.base, ""), library, has_played=True).show
    except Problem:
        log.warning("The edit does not fit what was changed meanwhile, which /show/undo restores.")
        show = after.show
    units = (*board.show.units(listed=True), *after.show.units(listed=True))
    names = {unit.path: unit.name for unit in units}
    for unit in show.units(listed=True):
        unit.name = names.get(unit.path, unit.name)
    board.history.checkpoint()
    cues = merging.merge_cues(before.cues, after.cues, board.cues)
    current = next((cue.word for cue in board.cues if cue.number == board.current_cue), None)
    adopt(board, Document(show, cues, after.problems))
    board.current_cue = next((cue.number for cue in cues if cue.word == current), 0)


def adopt(board: Board, document: Document, whole: bool = False) -> None:
    """With `whole` it is another show, so all of its settings apply."""
    for problem in document.problems:
        log.error("%s", problem)
    board.set_cues(document.cues)
    looks.replace(board, document.show)
    settings = [f"{prefix}/{name}" for prefix, fields in SETTINGS.values() for name in fields]
    for key in (*settings, "/master/brightness", "/master/flash_guard"):
        default = board.tree.find(key).param.default
        value = document.show.values.get(key, default)
        if key == "/tempo/bpm" and board.conductor.following != "manual":
            continue  # a file's tempo is only where the beat starts
        is_paused = whole and key == "/autopilot/on" and board.autopilot.paused
        if value != board.show.values.get(key, default) or is_paused:
            board.set(key, value, "file")
