"""Writes users' TOML files: their comments and layout stay, and a crash leaves the old file."""

import errno
import json
import os
import re
import secrets
import shutil
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.items import AoT, Array, Comment, InlineTable, Null, Table, Whitespace

from vitrail import tomlparts
from vitrail.param import hex_color
from vitrail.problem import Problem
from vitrail.show.fields import DISSOLVE

# Entries of a list of tables are told apart by the first of these that they have.
_IDENTITY = ("id", "number", "address", "name")
# Written on one line; other tables get a [header].
_INLINE = ("params", "inputs", "effects", "scenes", "to", "transition", "mask")
# The same as leaving them out, wherever they stand.
_NOTHING: tuple[object, ...] = (("transition", DISSOLVE), ("effects", []), ("master", {}))


def merged(text: str, data: Mapping[str, Any], layer_ids: Sequence[str] = ()) -> str:
    """`text`, changed as little as will make it hold `data`. `layer_ids` are the ids that its
    [[layer]] tables were read with, whether or not they spell them out."""
    line_end, text = "\r\n" if "\r\n" in text else "\n", text.replace("\r\n", "\n")
    text += "\n" * (text[-1:] not in ("", "\n"))
    parts = tomlparts.split(text, "cue")
    rest = tomlparts.joined(text, parts.rest)
    for key in ("layer", "modulator", "macro"):  # as tomlkit would, but it leaves the comments
        rest = tomlparts.gathered(rest, key)
    if "cue" in tomllib.loads(rest):  # not as [[cue]] tables
        pieces = [_edited(rest, data, layer_ids)]
    else:
        others = {key: value for key, value in data.items() if key != "cue"}
        cues = [tomlparts.joined(text, spans) for spans in parts.entries]
        pieces = [_edited(rest, others, layer_ids), *_edited_cues(cues, data.get("cue", []))]
    return ("".join(pieces) + text[parts.closing]).replace("\n", line_end)


def write_atomically(path: Path, content: bytes) -> None:
    """Raises OSError, and then leaves `path` as it was."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # A rename would replace it all the same.
    if path.exists() and not path.stat().st_mode & 0o222:
        raise OSError(errno.EACCES, "the file is read-only")
    draft = path.with_name(f".{path.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # a new file, or a disk without permissions
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    # The rename must outlast a power cut too. Windows cannot open a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _edited_cues(texts: list[str], cues: list[Mapping[str, Any]]) -> Iterator[str]:
    olds = [tomllib.loads(text)["cue"][0] for text in texts]
    spare, found = dict(enumerate(olds)), dict[int, int]()
    # By name, then by number, and one that has no number by its place.
    for key in ("name", "number", None):
        places = {
            old.get(key) if key or "number" in old else place: place for place, old in spare.items()
        }
        for new, cue in enumerate(cues):
            if new not in found and (place := places.get(cue[key] if key else new)) is not None:
                found[new] = place
                del spare[place]
    for new, cue in enumerate(cues):
        if new not in found:
            yield "".join(_lines({"cue": [cue]}))
        elif _says(olds[found[new]], cue):
            yield texts[found[new]]
        else:
            yield _edited(texts[found[new]], {"cue": [cue]}, is_one_cue=True)


def _edited(
    text: str, data: Mapping[str, Any], layer_ids: Sequence[str] = (), is_one_cue: bool = False
) -> str:
    """tomlkit cannot edit every valid layout. Then the comments stay, above a fresh one."""
    with suppress(ValueError, LookupError, tomlkit.exceptions.TOMLKitError):
        document: Any = tomlkit.parse(text)
        lifted: list[tuple[Table, str]] = []
        closing = _lift_comments(document, "", lifted)
        for table, layer_id in zip(document.get("layer", ()), layer_ids, strict=False):
            table.setdefault("id", layer_id)
        if is_one_cue:
            _merge_table(document["cue"][0], data["cue"][0])
        else:
            _merge_table(document, data)
        for table, above in lifted:
            table.trivia.indent = above or table.trivia.indent
        edited = tomlkit.dumps(document) + closing
        if _says(tomllib.loads(edited), data):
            return edited
    found = re.findall(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#.*)""", text)
    return "".join([*(f"{comment}\n" for comment in found if comment), *_lines(data)])


def _says(old: Any, value: Any) -> bool:
    """Whether what a file has means `value`, perhaps in a shorter spelling."""
    if old == value:
        return True
    if isinstance(value, Mapping):
        if not isinstance(old, Mapping):
            return value in ({"name": old}, {"address": old})
        keys = _spellings(old, value)
        return len(old) == len(keys) and all(x in old and _says(old[x], keys[x]) for x in keys)
    if not isinstance(value, list):
        return isinstance(old, Mapping) and old == {"name": value}
    if isinstance(old, str) and old.startswith("#"):
        with suppress(Problem, TypeError):
            parts = [*hex_color(old), 1.0]
            return all(abs(a - b) < 1e-5 for a, b in zip(parts, value, strict=False))
    old = old if isinstance(old, list) else [old]
    return len(old) == len(value) and all(map(_says, old, value))


def _spellings(table: Mapping[str, Any], data: Mapping[str, Any]) -> dict[str, Any]:
    """`data`, with its keys in the letter case that `table` has them in, and with those of
    `table` that only say that there is nothing."""
    spelt = {key.casefold(): key for key in table if key not in data}
    wanted = {key if key in table else spelt.pop(key.casefold(), key): x for key, x in data.items()}
    rest = ((key, _unwrapped(table[key])) for key in spelt.values())
    return wanted | dict(pair for pair in rest if pair in _NOTHING)


def _lines(data: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    below = {key: x for key, x in data.items() if key not in _INLINE and _has_tables(x)}
    yield from (f"{_pair(key, x)}\n" for key, x in data.items() if key not in below)
    for key, value in below.items():
        for table in value if isinstance(value, list) else [value]:
            yield f"\n[{prefix}{key}]\n" if table is value else f"\n[[{prefix}{key}]]\n"
            yield from _lines(table, f"{prefix}{key}.")


def _has_tables(value: Any) -> bool:
    return any(isinstance(x, Mapping) for x in (value if isinstance(value, list) else [value]))


def _pair(key: str, value: Any) -> str:
    return f"{key if re.fullmatch('[A-Za-z0-9_-]+', key) else _spelt(key)} = {_spelt(value)}"


def _spelt(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pair(*each) for each in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_spelt, value))}]"
    # JSON's escapes are TOML 1.0's; tomlkit also uses some that only 1.1 has.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _merge_table(table: Any, data: Mapping[str, Any]) -> None:
    wanted = _spellings(table, data)
    for key in [key for key in table if key not in wanted]:
        del table[key]
    for key, value in wanted.items():
        old = table.get(key)
        if key in table and _says(_unwrapped(old), value):
            continue
        if isinstance(value, Mapping) and isinstance(old, Mapping):
            if (new := _merged_entry(old, value)) is not old:
                table[key] = new
        elif isinstance(value, list) and value and isinstance(old, AoT | Array):
            _merge_list(old, value)
        else:
            table[key] = _item(value, isinstance(table, InlineTable) or key in _INLINE)


def _merged_entry(table: Any, data: Mapping[str, Any]) -> Any:
    keys = list(table)
    _merge_table(table, data)
    # tomlkit spaces the keys that it adds to an inline table, or takes from it, unevenly.
    if isinstance(table, InlineTable) and list(table) != keys and "\n" not in table.as_string():
        return _item(table.unwrap(), inline=True)
    return table


def _merge_list(items: Any, values: list[Any]) -> None:
    is_inline = isinstance(items, Array)
    spare: dict[str | None, list[Any]] = {}
    for old in items:
        spare.setdefault(_name(old), []).append(old)
    matches = [next((spare[x].pop(0) for x in _names(v) if spare.get(x)), None) for v in values]
    if not is_inline:
        # An entry without an id yet is the one that stood in its place.
        for place, old in enumerate(list(items)[: len(values)]):
            if matches[place] is None and not _name(old):
                matches[place] = old
    fresh = []
    for old, value in zip(matches, values, strict=True):
        if isinstance(old, Mapping) and not isinstance(value, Mapping) and not is_inline:
            value = {"name": value}
        if isinstance(old, Mapping) and isinstance(value, Mapping):
            old = _merged_entry(old, value)
        elif old is None or not _says(_unwrapped(old), value):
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


def _unwrapped(item: Any) -> Any:
    return item.unwrap() if hasattr(item, "unwrap") else item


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
    if isinstance(value, list) and len(value) > 1 and _has_tables(value) and inline:
        return tomlkit.value("".join(["[\n", *(f"    {_spelt(x)},\n" for x in value), "]"]))
    if inline or not _has_tables(value):
        return tomlkit.value(_spelt(value))
    if isinstance(value, Mapping):
        table = tomlkit.table()
        _merge_table(table, value)
        return table
    items = tomlkit.aot()
    for each in value:
        items.append(_item(each, inline))
    return items
