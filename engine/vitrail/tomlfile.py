"""Reads users' TOML files so that every mistake can name its file and line."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from vitrail import tomlparts
from vitrail.problem import Problem, suggest

MAX_BYTES = 16 * 2**20
REQUIRED: Any = object()
_KINDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list in [ ]",
    "object": "a table",
}
_MARK = "vitrail-looks-for-this-line"


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Problem(f"the file is larger than {MAX_BYTES >> 20} MiB.", path)
        # Bytes of a legacy encoding are carried through, so that a save keeps such comments.
        return path.read_bytes().decode("utf-8-sig", "surrogateescape")
    except OSError as error:
        mend = ""
        if isinstance(error, FileNotFoundError):
            near = (x.name for x in path.parent.glob("*.toml") if suggest(path.stem, [x.stem]))
            mend = suggest(path.name, near)
        raise Problem(f"cannot read it: {error.strerror}.{mend}", path) from None


def parse(text: str, path: Path) -> "Table":
    try:
        return Table(tomllib.loads(text), path, text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(found[0]) if (found := re.search(r"\d+", place)) else text.count("\n") + 1
        mend = " Text needs straight quotes, and a decimal a point with digits on both sides."
        written = text.split("\n")[line - 1]
        if "\0" in text:
            mend = " Save the file as UTF-8, not UTF-16."
        elif "\r" in text.replace("\r\n", ""):
            mend = " Save the file with LF or CRLF line ends."
        elif odd := re.search(r"[^\S \t\r]", written):
            mend = f" The line has a special space (U+{ord(odd[0]):04X}); type a plain one."
        elif written.startswith("```"):
            mend = " Delete the ``` lines that were copied with it."
        elif "\\" in written:
            mend = " Write paths with / or inside 'single quotes'."
        elif re.search(r"=\s*(True|False|TRUE|FALSE)\b", written):
            mend = " Write true and false in lower case."
        elif (code := written.partition(" #")[0]).count("{") > code.count("}"):
            mend = " What { opens must be closed by } on the same line."
        elif "declaration" in cause:
            mend = " A heading looks like [master] or [[layer]], on a line of its own."
        elif "overwrite" in cause or "twice" in cause:
            mend = " A key is given twice, or a [[table]] lacks its second pair of brackets."
        raise Problem(f"not valid TOML: {cause}.{mend}", path, line) from None
    except RecursionError:
        raise Problem("its lists or tables are nested too deeply.", path) from None
    except ValueError:
        raise Problem("a number in it has too many digits.", path) from None


def load(path: Path) -> "Table":
    return parse(read_text(path), path)


@dataclass
class Table:
    """One table of a file. Ask for every key that it may have, then call `finish`."""

    data: dict[str, Any]
    path: Path
    text: str
    place: tuple[str | int, ...] = ()
    _asked: set[str] = field(default_factory=set)

    def get(self, key: str, kind: Any = Any, default: Any = None) -> Any:
        """The value as `kind` (any type that msgspec converts to), or `default` if left out."""
        self._asked.add(key)
        if key not in self.data:
            if default is REQUIRED:
                for typed in self.unasked():
                    if suggest(typed, [key]):
                        raise self._unknown(typed)
                raise self.problem(f'"{key}" is missing here.')
            return default
        if isinstance(value := self.data[key], str) and re.search(r"[\ud800-\udfff]", value):
            raise self.problem(f"{key}: the text is not UTF-8. Save the file as UTF-8.", key)
        try:
            return msgspec.convert(value, kind)
        except (msgspec.ValidationError, UnicodeError) as error:
            cause = re.sub(r"`([a-z |]+)`", _in_plain_words, str(error))
            cause = cause.partition(" - at ")[0].replace("got a number", "got a decimal")
            raise self.problem(f"{key}: {cause[0].lower()}{cause[1:]}.", key) from None

    def table(self, key: str) -> "Table":
        return Table(self.get(key, dict, {}), self.path, self.text, (*self.place, key))

    def tables(self, key: str, short: str | None = None, limit: int = 10_000) -> list["Table"]:
        """A list of tables. With `short`, a bare string stands for `{ short = string }`."""
        if isinstance(self.data.get(key), dict):
            header = ".".join(x for x in (*self.place, key) if isinstance(x, str))
            raise self.problem(f"{key} is a list: write [[{header}]], or put it in [ ].", key)
        items = self.get(key, list[dict[str, Any] | str] if short else list[dict[str, Any]], [])
        if len(items) > limit:
            raise self.problem(f"{key} has {len(items)} entries; the limit is {limit}.", key)
        return [
            Table(
                item if isinstance(item, dict) else {str(short): item},
                self.path,
                self.text,
                (*self.place, key, index),
            )
            for index, item in enumerate(items)
        ]

    def check_version(self, newest: int) -> None:
        version = self.get("version", float, newest)
        if version != newest:
            mend = f"this Vitrail reads version {newest}. Upgrade Vitrail, or mend the number."
            raise self.problem(f"the file is version {version:g}, but {mend}", "version")

    def unasked(self) -> list[str]:
        return [key for key in self.data if key not in self._asked]

    def finish(self) -> None:
        """Refuses the first key that nobody asked for."""
        for key in self.unasked():
            raise self._unknown(key)

    def problem(self, cause: str, key: str | None = None) -> Problem:
        return Problem(cause, self.path, _line_of(self.text, (*self.place, key or "")))

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Gives this key's place to any Problem that has none."""
        try:
            yield
        except Problem as problem:
            if problem.path:
                raise
            raise self.problem(f"{key}: {problem.cause}", key) from None

    def _unknown(self, key: str) -> Problem:
        mend = suggest(key, self._asked) or f" Known here: {', '.join(sorted(self._asked))}."
        return self.problem(f'unknown key "{key}".{mend}', key)


def _in_plain_words(kinds: re.Match[str]) -> str:
    return " or ".join(_KINDS.get(kind, kind) for kind in kinds[1].split(" | "))


def _line_of(text: str, place: tuple[str | int, ...]) -> int | None:
    # One table alone: tomlkit is slow, and moves the tables of a list next to each other.
    if not (entries := tomlparts.split(text, str(place[0])).entries):
        spans = tomlparts.split(text, "cue").rest
    elif place[1:] and isinstance(place[1], int):
        spans, place = entries[place[1]], (place[0], 0, *place[2:])
    else:
        spans = entries[0]
    line = _marked_line(tomlparts.joined(text, spans), place)
    return line and tomlparts.line_at(text, spans, line)


def _marked_line(text: str, place: tuple[str | int, ...]) -> int | None:
    """No TOML parser reports positions, so mark the value and see where the mark is written."""
    import tomlkit

    try:
        document = tomlkit.parse(text)
    except (tomlkit.exceptions.TOMLKitError, RecursionError):
        return None
    parent: Any = None
    node: Any = document
    step: str | int = 0
    for wanted in place:
        if (
            isinstance(node, list) and wanted < len(node)
            if isinstance(wanted, int)
            else isinstance(node, dict) and wanted in node
        ):
            parent, step, node = node, wanted, node[wanted]
    while isinstance(node, dict | list) and node:
        parent, step = node, next(iter(node)) if isinstance(node, dict) else 0
        node = parent[step]
    if parent is None:
        return None
    if isinstance(node, tomlkit.items.Table):
        node.comment(_MARK)
    else:
        parent[step] = _MARK
    return document.as_string().partition(_MARK)[0].count("\n") + 1
