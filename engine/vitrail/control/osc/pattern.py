"""OSC 1.0 address patterns, matched without backtracking."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from vitrail.problem import Problem
from vitrail.show.board import Board

# Names tried, times the pattern's length. `/layer/*/fx/*/param/*` in a full show takes a tenth.
MAX_WORK = 100_000
_MAX_CACHED = 1000

is_pattern = re.compile(r"[*?\[{]").search
_TOKEN = re.compile(r"\*+|\[[^\]]*\]|\{[^}]*\}|[^*?\[{]+|.", re.DOTALL)
_RANGE = re.compile(r"(.)-(.)|(.)", re.DOTALL)

Branch = dict[str, "Branch"]


def matches(pattern: str, name: str) -> bool:
    """Whether one part of a pattern matches one part of an address."""
    ends = {0}  # where in `name` the tokens so far can end
    for token in _tokens(pattern):
        if token[0] == "*":
            ends = set(range(min(ends), len(name) + 1))
        elif token == "?":
            ends = {end + 1 for end in ends if end < len(name)}
        elif token[0] == "[" and len(token) > 1:
            ends = {end + 1 for end in ends if end < len(name) and _among(token[1:-1], name[end])}
        else:
            words = token[1:-1].split(",") if token[0] == "{" and len(token) > 1 else [token]
            ends = {end + len(x) for end in ends for x in words if name.startswith(x, end)}
        if not ends:
            return False
    return len(name) in ends


@lru_cache(maxsize=256)
def _tokens(pattern: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(pattern))


def _among(members: str, letter: str) -> bool:
    listed = any(
        letter == single if single else low <= letter <= high
        for low, high, single in _RANGE.findall(members.removeprefix("!"))
    )
    return listed != members.startswith("!")


def branches(addresses: Iterable[str]) -> Branch:
    root: Branch = {}
    for address in addresses:
        branch = root
        for part in address[1:].split("/"):
            branch = branch.setdefault(part, {})
    return root


class Patterns:
    """Finds the addresses that a pattern stands for, in the tree's order."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._revision = -1
        self._root: Branch = {}
        self._known: dict[str, list[str]] = {}

    def expand(self, pattern: str) -> list[str]:
        tree = self._board.tree
        if self._revision != tree.revision:
            self._revision, self._known = tree.revision, {}
            self._root = branches(address for address, _ in tree.items())
        if pattern not in self._known:
            if len(self._known) > _MAX_CACHED:
                self._known.clear()
            self._known[pattern] = [each for each in self._walk(pattern) if tree.lookup(each)]
        return self._known[pattern]

    def _walk(self, pattern: str) -> list[str]:
        level: dict[str, Branch] = {"": self._root}
        work = 0
        for part in pattern[1:].split("/"):
            work += len(part) * sum(len(branch) + 1 for branch in level.values())
            if work > MAX_WORK and is_pattern(part):
                raise Problem("the pattern is too broad to match in time. Spell out more of it.")
            level = {
                f"{start}/{name}": branch.get(name, {})
                for start, branch in level.items()
                for name in self._names(start, branch, part)
            }
        return list(level)

    def _names(self, start: str, branch: Branch, part: str) -> Iterator[str]:
        tree, layers = self._board.tree, self._board.show.layers
        if is_pattern(part):
            names = {name: name for name in branch}
            if start == "/layer":
                names |= {x.name: str(place) for place, x in enumerate(layers, 1) if x.name}
            folded = part.casefold()
            yield from (names[name] for name in names if matches(folded, name.casefold()))
        elif start == "/layer" and (layer := tree.layer(part)) in layers:
            yield str(layers.index(layer) + 1)
        elif part in branch:
            yield part
        else:
            # What the tree does not list, such as `normalized`, is looked up at the end.
            yield next((name for name in branch if name.casefold() == part.casefold()), part)
