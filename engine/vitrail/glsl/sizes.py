"""ISF's expressions for a buffer's size or a number of points, such as `floor($WIDTH / 4.0)`."""

from collections.abc import Mapping
from functools import lru_cache

from vitrail.glsl.arithmetic import Formula, formula
from vitrail.glsl.tokens import SourceError, is_name, words
from vitrail.problem import Problem

_LARGEST = 2**31 - 1


def evaluate(expression: str, variables: Mapping[str, float]) -> int:
    """Truncated, and at least 1, which is also what a division by zero gives."""
    try:
        return min(max(int(_parsed(expression)[0](variables)), 1), _LARGEST)
    except (ArithmeticError, ValueError, TypeError):
        return 1


def names(expression: str) -> frozenset[str]:
    """The variables that `evaluate` needs. Raises Problem if this is no expression."""
    return _parsed(expression)[1]


@lru_cache(maxsize=1024)
def _parsed(expression: str) -> tuple[Formula, frozenset[str]]:
    try:
        tokens = [token for token in words(expression) if token != "$"]
        pairs = zip(tokens, [*tokens[1:], ""], strict=False)
        return formula(tokens), frozenset(a for a, b in pairs if is_name(a) and b != "(")
    except (ValueError, SourceError) as error:
        raise Problem(f'cannot work out "{expression[:80]}": {error}.') from None
