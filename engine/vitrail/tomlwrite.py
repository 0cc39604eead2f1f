"""Writes users' TOML files: their comments and layout stay, and a crash leaves the old file."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, Comment, InlineTable, Table, Whitespace

# Entries of a list of tables are told apart by the first of these that they have.
_IDENTITY = ("id", "number", "address", "name")
# Written on one line; other tables get a [header].
_INLINE = ("params", "inputs", "effects", "scenes", "to", "transition", "mask")


def merged(text: str, data: Mapping[str, Any]) -> str:
    """`text`, changed as little as will make it hold `data`."""
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    _merge_table(document, data)
    return tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")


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
    elif any(a is not b for a, b in zip(items, fresh, strict=False)) or len(fresh) < len(items):
        _reorder(items, fresh)
    else:
        items.extend(fresh[len(items) :])


def _take(spare: list[Any], value: Any) -> Any:
    for place, old in enumerate(spare):
        if _name(old) is not None and _name(old) in _names(value):
            return spare.pop(place)
    return None


def _names(entry: Any) -> list[str]:
    if isinstance(entry, Mapping):
        return [str(entry[key]).casefold() for key in _IDENTITY if key in entry]
    return [str(entry).casefold()]


def _name(entry: Any) -> str | None:
    return next(iter(_names(entry)), None)


def _reorder(tables: Any, fresh: list[Any]) -> None:
    """tomlkit files the comments above a header under the table before, so move those along."""
    old = list(tables)
    above = {id(table): _cut_tail(before) for before, table in pairwise(old)}
    last = _cut_tail(old[-1])
    tables.clear()
    for table in fresh:
        table.trivia.indent = above.get(id(table), "\n" if tables else "")
        tables.append(table)
    fresh[-1].value.body.append((None, Whitespace(last, fixed=True)))


def _cut_tail(table: Any) -> str:
    body, tail = table.value.body, ""
    while body and isinstance(body[-1][1], Comment | Whitespace):
        tail = body.pop()[1].as_string() + tail
    if body and isinstance(inner := body[-1][1], Table | AoT):
        tail = _cut_tail(inner if isinstance(inner, Table) else inner[-1]) + tail
    return tail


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
