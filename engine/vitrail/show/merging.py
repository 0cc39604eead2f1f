"""Joins what was edited in a show's file with what was played since it was read."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

_ABSENT: Any = object()
_IDENTITY = ("id", "number", "address", "name")


def merge(base: Any, edited: Any, live: Any) -> Any:
    """Tables as `writing` gives them. Where both have changed the same thing, the file wins."""
    if edited == base:
        return live
    if live == base or edited is _ABSENT:
        return edited
    if isinstance(edited, dict) and isinstance(live, dict):
        base = base if isinstance(base, dict) else {}
        sides = (base, edited, live)
        merged = {key: merge(*(side.get(key, _ABSENT) for side in sides)) for key in edited | live}
        return {key: value for key, value in merged.items() if value is not _ABSENT}
    if _is_tables(edited) and _is_tables(live):
        base, edited, live = (
            _by_identity(x if _is_tables(x) else []) for x in (base, edited, live)
        )
        entries = merge(base, edited, live)
        leading = live if list(edited) == list(base) else edited
        return [entries[key] for key in leading | entries if key in entries]
    return edited


def carry_ids(old: Sequence[Any], old_ids: Sequence[str], new: Sequence[Any]) -> None:
    """Gives edited [[layer]] tables that have no id the ones that they had, so that inserting a
    layer does not hand its neighbour's knobs to it."""
    if not all(isinstance(table, dict) for table in new):
        return
    was, now = [[str(table.get("scene")) for table in tables] for tables in (old, new)]
    taken = {table.get("id") for table in new if isinstance(table.get("id"), str)}
    for _, start, end, new_start, new_end in SequenceMatcher(None, was, now, False).get_opcodes():
        for before, layer_id, table in zip(
            old[start:end], old_ids[start:end], new[new_start:new_end], strict=False
        ):
            is_same = before.get("name") == table.get("name") or "name" not in before
            if is_same and layer_id not in taken:
                table.setdefault("id", layer_id)


def _is_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _by_identity(tables: list[dict[str, Any]]) -> dict[object, dict[str, Any]]:
    return {next(table[key] for key in _IDENTITY if key in table): table for table in tables}
