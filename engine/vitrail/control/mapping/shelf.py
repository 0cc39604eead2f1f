"""The mappings in force: those asked for, then the user's own folder, then the bundled ones."""

import logging
from collections.abc import Sequence
from pathlib import Path

from vitrail import folders, tomlfile
from vitrail.control.mapping.checking import check_mapping, dead_ends
from vitrail.control.mapping.model import Mapping, squeeze
from vitrail.control.mapping.reading import load_mapping, read_mapping
from vitrail.problem import Problem, suggest
from vitrail.show.board import Board

log = logging.getLogger(__name__)


def own_folder() -> Path:
    return folders.config() / "mappings"


def find_mapping(name: str, base: Path) -> Path:
    """A file, from here or from the show's folder; or a name, the user's own before ours."""
    typed = Path(name).expanduser()
    for path in (typed, base / typed):
        if path.is_file():
            return path.resolve()
    known = [*_files_in(own_folder()), *_files_in(folders.MAPPINGS)]
    stem = typed.stem if typed.suffix.lower() == ".toml" else typed.name
    for path in known if len(typed.parts) == 1 else ():
        if squeeze(path.stem) == squeeze(stem):
            return path
    stems = [path.stem for path in known]
    mend = suggest(stem, stems) if len(typed.parts) == 1 else ""
    mend = mend or f" Give a file, or one of: {', '.join(stems)}."
    raise Problem(f'there is no mapping "{name}".{mend}')


class Shelf:
    def __init__(self, board: Board, names: Sequence[str], base: Path) -> None:
        self._board = board
        self._bundled = {path: load_mapping(path) for path in _files_in(folders.MAPPINGS)}
        self._asked = list(dict.fromkeys(find_mapping(name, base) for name in names))
        self._loaded = {path: self._bundled.get(path) or self._read(path) for path in self._asked}
        self._refused: dict[Path, str] = {}
        self._advised: set[Mapping] = set()
        self.reload()

    def files(self) -> list[Path]:
        paths = dict.fromkeys([*self._asked, *_files_in(own_folder())])
        return [path for path in paths if path not in self._bundled]

    def reload(self) -> bool:
        """Reads what has changed, and tells whether anything has. A bad edit changes nothing."""
        before = dict(self._loaded)
        files = self.files()
        self._loaded = {path: before[path] for path in before if path in (*files, *self._asked)}
        for path in files:
            try:
                self._loaded[path] = self._read(path, before.get(path))
                self._refused.pop(path, None)
            except Problem as problem:
                if self._refused.get(path) != str(problem):
                    kept = "The last good mapping stays." if path in before else "It is left out."
                    log.warning("%s %s", problem, kept)
                self._refused[path] = str(problem)
        return self._loaded != before

    def advise(self) -> None:
        """Says, once for each version of a user's file, what it names that the show lacks."""
        for mapping in self._own():
            if mapping not in self._advised:
                ends = [end for end in dead_ends(mapping, self._board) if end.verdict != "absent"]
                for end in ends[:3]:
                    log.warning("%s", end.problem)
        self._advised = set(self._own())

    def is_asked(self, mapping: Mapping) -> bool:
        return mapping.path in self._asked

    def everything(self) -> list[Mapping]:
        """The strongest first. What is laid over another mapping comes before it."""
        order = [*self._asked, *self._loaded]
        loaded = sorted(self._loaded.values(), key=lambda x: (not x.overlay, order.index(x.path)))
        return [*loaded, *(each for each in self._bundled.values() if each not in loaded)]

    def for_port(self, port: str) -> list[Mapping]:
        chosen: list[Mapping] = []
        for mapping in self.everything():
            named = mapping.names(port)
            if mapping.path in self._loaded:
                fits = named or (not mapping.devices and mapping.has_midi)
            else:
                fits = named and all(each.overlay or not each.devices for each in chosen)
            if fits and not mapping.skips(port):
                chosen.append(mapping)
        return chosen

    def own_among(self, mappings: Sequence[Mapping]) -> list[Mapping]:
        return [mapping for mapping in mappings if mapping.path not in self._bundled]

    def _own(self) -> list[Mapping]:
        return self.own_among(list(self._loaded.values()))

    def _read(self, path: Path, before: Mapping | None = None) -> Mapping:
        text = tomlfile.read_text(path)
        if before and before.text == text:
            return before
        mapping = read_mapping(text, path)
        check_mapping(mapping, self._board)
        return mapping


def _files_in(folder: Path) -> list[Path]:
    # Editors and macOS leave hidden files beside real ones.
    found = (path for path in folder.glob("*") if path.suffix.lower() == ".toml")
    return sorted(path.resolve() for path in found if not path.name.startswith("."))
