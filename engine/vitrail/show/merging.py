"""Joins what was edited in a show's file with what was played since it was read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from vitrail.show.cues import free_numbers
from vitrail.show.model import Cue, slug, unused

_ABSENT: Any = object()
_IDENTITY = ("id", "address", "name")
# What is taken together from one side.
_OF_A_CUE = (("number",), ("name",), ("look", "named"), ("whole",), ("fade",), ("fade_beats",))


def merge(base: Any, edited: Any, live: Any) -> Any:
    """Tables as `regular_data` gives them. Where both changed the same thing, the file wins."""
    if edited == base:
        return live
    if live == base or edited is _ABSENT:
        return edited
    if isinstance(edited, dict) and isinstance(live, dict):
        if "params" in edited and edited.get("name") != live.get("name"):
            return edited  # another shader, to which these settings do not belong
        base = base if isinstance(base, dict) else {}
        sides = (base, edited, live)
        merged = {key: merge(*(side.get(key, _ABSENT) for side in sides)) for key in edited | live}
        return {key: value for key, value in merged.items() if value is not _ABSENT}
    if _is_tables(edited) and _is_tables(live):
        return _merge_lists(
            *(_by_identity(x if _is_tables(x) else []) for x in (base, edited, live))
        )
    return edited


def changed_cues(base: list[Cue], edited: list[Cue]) -> list[Cue]:
    """`edited`, with the very cues of `base` where they are equal. That is the slow part."""
    old = {cue.word: cue for cue in base}
    return [old[cue.word] if old.get(cue.word) == cue else cue for cue in edited]


def merge_cues(base: list[Cue], edited: list[Cue], live: list[Cue]) -> list[Cue]:
    """`edited` is from `changed_cues`. Cues go by name, since a file need not number them."""
    old, new, mine = ({cue.word: cue for cue in cues} for cues in (base, edited, live))
    cues = {word: cue for word, cue in mine.items() if word not in old}
    for word, cue in new.items():
        if word in mine and word in old:
            edits = (names for names in _OF_A_CUE if _differs(old[word], cue, names))
            changes = {name: getattr(cue, name) for names in edits for name in names}
            cues[word] = replace(mine[word], **changes) if changes else mine[word]
        elif word not in old or replace(cue, number=old[word].number) != old[word]:
            cues[word] = cue
    # The file's numbers stand; a cue that was stored meanwhile makes way.
    spare, numbers = free_numbers(cue.number for cue in cues.values()), set[int]()
    for word in sorted(cues, key=lambda word: word not in new):
        if cues[word].number in numbers:
            cues[word] = replace(cues[word], number=next(spare))
        numbers.add(cues[word].number)
    return [cues[word] for word in _order(old, new, mine) if word in cues]


def carry_ids(old: Sequence[Any], new: Sequence[Any], taken: set[str]) -> None:
    """Gives edited [[layer]] tables that have no id the ones that they had, so that inserting a
    layer does not hand its neighbour's knobs to it. New ones get ids that are not `taken`."""
    if not all(isinstance(table, dict) for table in new):
        return
    given = {str(table["id"]) for table in new if "id" in table}

    def pair(likeness: Callable[[Any], object]) -> None:
        for table in (table for table in new if "id" not in table and likeness(table)):
            free = (x for x in old if x["id"] not in given and likeness(x) == likeness(table))
            if before := next(free, None):
                table["id"] = before["id"]
                given.add(before["id"])

    pair(lambda table: table.get("name"))
    pair(lambda table: table | {"id": ""})
    pair(lambda table: table.get("scene"))
    # What is left was edited in its place, which a layer that was inserted below it has moved.
    was, now = ([str(table.get("id")) for table in tables] for tables in (old, new))
    for _, start, end, new_start, new_end in SequenceMatcher(None, was, now, False).get_opcodes():
        for before, table in zip(old[start:end], new[new_start:new_end], strict=False):
            if before["id"] not in given and "id" not in table:
                given.add(table.setdefault("id", before["id"]))
    for place, table in enumerate(new, 1):
        if "id" not in table:
            wanted = slug(str(table.get("name", ""))) or f"layer-{place}"
            given.add(table.setdefault("id", unused(wanted, taken | given | set(was))))


def _differs(old: Cue, new: Cue, names: Sequence[str]) -> bool:
    return old is not new and any(getattr(old, x) != getattr(new, x) for x in names)


def _merge_lists(base: dict[Any, Any], edited: dict[Any, Any], live: dict[Any, Any]) -> list[Any]:
    sides = (base, edited, live)
    entries = (merge(*(side.get(key, _ABSENT) for side in sides)) for key in _order(*sides))
    return [entry for entry in entries if entry is not _ABSENT]


def _order(base: dict[Any, Any], edited: dict[Any, Any], live: dict[Any, Any]) -> list[Any]:
    """As played, unless the edit reordered them. What only the other has follows its neighbour."""
    is_reordered = [x for x in edited if x in base] != [x for x in base if x in edited]
    leading, other = (edited, live) if is_reordered else (live, edited)
    following: dict[Any, list[Any]] = {}
    last = _ABSENT
    for key in other:
        if key in leading:
            last = key
        else:
            following.setdefault(last, []).append(key)
    order = list(following.get(_ABSENT, ()))
    for key in leading:
        order += [key, *following.get(key, ())]
    return order


def _is_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _by_identity(tables: list[dict[str, Any]]) -> dict[object, dict[str, Any]]:
    return {next(table[key] for key in _IDENTITY if key in table): table for table in tables}
