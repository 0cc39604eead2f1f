"""The one error type for a user's mistake."""

import difflib
from collections.abc import Iterable
from pathlib import Path


class Problem(Exception):
    """Something the user can mend. Shown as one message, never as a traceback."""

    def __init__(self, cause: str, path: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause = cause
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part)
        return f"{place}: {self.cause}" if place else self.cause


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence to append that names the nearest of `known`, or nothing if none is near."""
    by_fold = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(word[:200].casefold(), by_fold, n=1, cutoff=0.6)
    return f' Did you mean "{by_fold[near[0]]}"?' if near else ""


def missing_extra(feature: str, extra: str) -> Problem:
    return Problem(
        f"{feature} is an optional extra. In Vitrail's clone, run "
        f"`uv sync --frozen --inexact --no-dev --extra {extra}` if you start it with ./play, "
        f'or else `uv tool install --python ">=3.11,<3.13" ".[{extra}]"`.'
    )
