"""Writes users' TOML files: their comments and layout stay, and a crash leaves the old file."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.items import AoT, Array, Comment, InlineTable, Null, Table, Whitespace

# Entries of a list of tables are told apart by the first of these that they have.
_IDENTITY = ("id", "number", "address", "name")
# Written on one line; other tables get a [header].
_INLINE = ("params", "inputs", "effects", "scenes", "to", "transition", "mask")


def merged(text: str, data: Mapping[str, Any], layer_ids: Sequence[str] = ()) -> str:
    """`text`, changed as little as will make it hold `data`. `layer_ids` are the ids that its
    [[layer]] tables were read with, whether or not they spell them out."""
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    lifted: list[tuple[Table, str]] = []
    closing = _lift_comments(document, "", lifted)
    for table, layer_id in zip(document.get("layer", ()), layer_ids, strict=False):
        table.setdefault("id", layer_id)
    _merge_table(document, data)
    for table, above in lifted:
        table.trivia.indent = above or table.trivia.indent
    return (tomlkit.dumps(document) + closing).replace("\n", "\r\n" if "\r\n" in text else "\n")


def write_atomically(path: Path, content: bytes) -> None:
    """Raises OSError, and then leaves `path` as it was."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(prefix=f".{path.name[:40]}.", suffix=".tmp", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _merge_table(table: Any, data: Mapping[str, Any]) -> None:
    spelt = {key.casefold(): key for key in table if key not in data}
    wanted = {key if key in table else spelt.get(key.casefold(), key): x for key, x in data.items()}
    for key in [key for key in table if key not in wanted]:
        del table[key]
    for key, value in wanted.items():
        old = table.get(key)
        if isinstance(value, Mapping) and isinstance(old, Mapping):
            _merge_table(old, value)
        elif isinstance(value, list) and value and isinstance(old, AoT | Array):
            _merge_list(old, value)
        elif key not in table or old != value:
            table[key] = _item(value, isinstance(table, InlineTable) or key in _INLINE)


def _merge_list(items: Any, values: list[Any]) -> None:
    is_inline = isinstance(items, Array)
    spare = list(items)
    matches = [_take(spare, value) for value in values]
    if not is_inline:
        # An entry without an id yet is the one that stood in its place.
        for place, old in enumerate(list(items)[: len(values)]):
            if matches[place] is None and any(old is each for each in spare) and not _name(old):
                matches[place] = old
    fresh = []
    for old, value in zip(matches, values, strict=True):
        if isinstance(old, Mapping) and not isinstance(value, Mapping) and not is_inline:
            value = {"name": value}
        if isinstance(old, Mapping) and isinstance(value, Mapping):
            _merge_table(old, value)
        elif old is None or old != value:
            old = _item(
                value if is_inline or isinstance(value, Mapping) else {"name": value}, is_inline
            )
        fresh.append(old)
    if is_inline:
        for place, item in enumerate(fresh):
            if place == len(items):
                items.append(item)
            elif items[place] is not item:
                items[place] = item
        del items[len(fresh) :]
    else:
        items.clear()
        for table in fresh:
            items.append(table)
            table.trivia.indent = table.trivia.indent or "\n" * (len(items) > 1)


def _take(spare: list[Any], value: Any) -> Any:
    names = _names(value)
    for place, old in enumerate(spare if names else ()):
        if _name(old) in names:
            return spare.pop(place)
    return None


def _names(entry: Any) -> list[str]:
    if isinstance(entry, Mapping):
        return [str(entry[key]).casefold() for key in _IDENTITY if key in entry]
    return [str(entry).casefold()]


def _name(entry: Any) -> str | None:
    return next(iter(_names(entry)), None)


def _lift_comments(container: Container, above: str, lifted: list[tuple[Table, str]]) -> str:
    """tomlkit files the comments above a header under the table before. This ties them to their
    header, so that they move with it, and returns those that no header follows."""
    body, loose = container.body, list[int]()

    def take() -> str:
        text = "".join(body[place][1].as_string() for place in loose)
        for place in loose:
            body[place] = (None, Null())
        loose.clear()
        return text

    for place, (key, item) in enumerate(body):
        if isinstance(item, Comment | Whitespace):
            loose.append(place)
        elif not isinstance(item, Table | AoT) or (key and key.is_dotted()):
            loose.clear()
        else:
            above += take()
            for table in item if isinstance(item, AoT) else [item]:
                if not table.is_super_table():
                    lifted.append((table, above + table.trivia.indent))
                    above = ""
                above = _lift_comments(table.value, above, lifted)
    return above + take()


def _item(value: Any, inline: bool) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table() if inline else tomlkit.table()
        _merge_table(table, value)
        return table
    if not isinstance(value, list):
        return tomlkit.item(value)
    has_tables = any(isinstance(each, Mapping) for each in value)
    items = tomlkit.aot() if has_tables and not inline else tomlkit.array()
    for each in value:
        items.append(_item(each, inline))
    return items.multiline(has_tables and len(value) > 1) if isinstance(items, Array) else items
