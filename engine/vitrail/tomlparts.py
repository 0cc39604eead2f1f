"""Cuts a TOML text around one list of tables, since tomlkit takes seconds for a megabyte."""

import re
from itertools import pairwise
from typing import NamedTuple

_HEADER = re.compile(r"""^[ \t]*\[\[?[ \t]*["']?([A-Za-z_][\w-]*)["']?[ \t]*([.\]])""", re.M)

Spans = list[slice]


class Parts(NamedTuple):
    """Each table comes with the comments above it."""

    rest: Spans
    entries: list[Spans]
    closing: slice  # the comments after the last table


def split(text: str, key: str) -> Parts:
    """`text` is valid TOML. The entries are its `[[key]]` tables, with those below them."""
    if '"""' in text or "'''" in text:  # what looks like a header may be inside a string
        return Parts([slice(0, len(text))], [], slice(0, 0))
    headers = list(_HEADER.finditer(text))
    starts = [_above_comments(text, x) for x in (*(each.start() for each in headers), len(text))]
    parts = Parts([slice(0, starts[0])], [], slice(starts[-1], len(text)))
    for header, (start, end) in zip(headers, pairwise(starts), strict=True):
        if header[1] == key and header[2] == "]":
            parts.entries.append([])
        spans = parts.entries[-1] if header[1] == key and parts.entries else parts.rest
        spans.append(slice(start, end))
    return parts


def texts(text: str, key: str) -> tuple[str, list[str]]:
    """The rest, and each entry."""
    parts = split(text, key)
    return joined(text, parts.rest), [joined(text, spans) for spans in parts.entries]


def gathered(text: str, key: str) -> str:
    """With every entry, and its comments, moved up to follow the first."""
    parts = split(text, key)
    spans = [span for entry in parts.entries for span in entry]
    before = sum(span.stop <= spans[0].start for span in parts.rest) if spans else 0
    return joined(text, [*parts.rest[:before], *spans, *parts.rest[before:], parts.closing])


def joined(text: str, spans: Spans) -> str:
    return "".join(text[span] for span in spans)


def line_at(text: str, spans: Spans, line: int) -> int:
    """Where in `text` a line of the joined spans is."""
    for span in spans:
        length = text.count("\n", span.start, span.stop)
        if line <= length or span is spans[-1]:
            break
        line -= length
    return text.count("\n", 0, span.start) + line


def _above_comments(text: str, place: int) -> int:
    while place > 0:
        start = text.rfind("\n", 0, place - 1) + 1
        if text[start:place].strip()[:1] not in ("", "#"):
            break
        place = start
    return place
