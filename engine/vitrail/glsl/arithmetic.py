"""Arithmetic on tokens, without `eval`: for `#if`, buffer sizes and default values."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence

from vitrail.glsl.tokens import is_name

Formula = Callable[[Mapping[str, float]], float]
MAX_TOKENS = 400

# From the loosest to the tightest, as in GLSL.
PRECEDENCE = {
    sign: level
    for level, signs in enumerate(
        ("||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"), 1
    )
    for sign in signs.split()
}
_BINARY: dict[str, Callable[[float, float], float]] = {
    "||": lambda a, b: bool(a or b),
    "^^": lambda a, b: bool(a) != bool(b),
    "&&": lambda a, b: bool(a and b),
    "|": lambda a, b: int(a) | int(b),
    "^": lambda a, b: int(a) ^ int(b),
    "&": lambda a, b: int(a) & int(b),
    "<<": lambda a, b: int(a) << min(int(b), 64),
    ">>": lambda a, b: int(a) >> int(b),
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
}
_UNARY: dict[str, Callable[[float], float]] = {
    "-": operator.neg,
    "+": operator.pos,
    "!": operator.not_,
    "~": lambda a: ~int(a),
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("floor", "ceil", "sqrt", "pow", "exp", "log")},
    **{name: getattr(math, name) for name in ("log2", "sin", "cos", "tan", "trunc", "radians")},
    "min": min,
    "max": max,
    "abs": abs,
    "mod": operator.mod,
    "float": float,
    "int": int,
    "round": lambda a: math.floor(a + 0.5),
    "clamp": lambda a, low, high: min(max(a, low), high),
}


def formula(tokens: Sequence[str], whole: bool = False) -> Formula:
    """Raises ValueError if `tokens` are no expression. With `whole`, division truncates."""
    if len(tokens) > MAX_TOKENS:
        raise ValueError("it is too long")
    left = ["", *reversed(tokens)]

    def take(expected: str | None = None) -> str:
        if not left[-1] or expected not in (None, left[-1]):
            raise ValueError(f'"{expected}" is missing' if expected else "it ends too soon")
        return left.pop()

    def apply(function: Callable[..., float], *parts: Formula) -> Formula:
        return lambda values: function(*[part(values) for part in parts])

    def operand() -> Formula:
        token = take()
        if token in _UNARY:
            return apply(_UNARY[token], operand())
        if token == "(":
            inner = choice()
            take(")")
            return inner
        if not is_name(token):
            constant = _literal(token)
            return lambda _: constant
        if left[-1] != "(":
            return lambda values: values[token]
        if token not in _FUNCTIONS:
            raise ValueError(f'there is no function "{token}"')
        parts = []
        while take() != ")":
            parts.append(choice())
            if left[-1] not in (",", ")"):
                take(")")
        return apply(_FUNCTIONS[token], *parts)

    def chain(tighter_than: int) -> Formula:
        result = operand()
        while PRECEDENCE.get(left[-1], 0) > tighter_than:
            sign = take()
            result = apply(_BINARY[sign], result, chain(PRECEDENCE[sign]))
            if whole and sign == "/":
                result = apply(int, result)
        return result

    def choice() -> Formula:
        test = chain(0)
        if left[-1] != "?":
            return test
        _, yes, _, no = take(), choice(), take(":"), choice()
        return lambda values: yes(values) if test(values) else no(values)

    result = choice()
    if left[-1]:
        raise ValueError(f'"{left[-1]}" is out of place')
    return result


def _literal(token: str) -> float:
    try:
        if token.lower().startswith("0x"):
            return int(token.rstrip("uU"), 16)
        return float(token.rstrip("fFuU"))
    except ValueError:
        raise ValueError(f'"{token}" is out of place') from None
