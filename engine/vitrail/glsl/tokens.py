"""GLSL text as a list of strings, of which those that the user wrote know their place."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Place = tuple[int, int]  # the source's number, as in `#line`, and the line
HOST_SOURCE = 99  # the number of text that no user wrote
MAX_NESTING = 128
# Mesa forgets the source's number in most messages, so the line's number carries it too.
LINES_PER_SOURCE = 1 << 16
# Stands for the "(" that follows a macro's name with no space between, and so opens its parameters.
MACRO_PARAMETERS = "#("

_MAX_NOTE = 500  # characters of a line's comments that may describe a uniform
_TOKEN = re.compile(
    r"""(?:[^\S\n]|[\ufeff\u200b-\u200f])*(?:
    (?P<code>[A-Za-z_]\w*|0[xX][\da-fA-F]+[uU]?|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[A-Za-z]*)
    |(?P<newline>\n)
    |(?P<comment>//[^\n]*|/\*.*?\*/)
    |(?P<unclosed>/\*.*)
    |(?P<splice>\\[ \t]*\n)
    |(?P<sign>"[^"\n]*"|<<=|>>=|\+\+|--|<<|>>|&&|\|\||\^\^|\#\#|[-+*/%<>=!&|^]=|.)
    |$)""",
    re.VERBOSE | re.DOTALL,
)
ASSIGNMENTS = frozenset(("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="))
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPEN, _CLOSE = frozenset(_CLOSERS), frozenset(_CLOSERS.values())


class Token(str):
    __slots__ = ("place",)
    place: Place


@dataclass(frozen=True, slots=True)
class Scan:
    lines: list[list[str]]  # as the preprocessor counts them; none is empty
    comments: dict[Place, str]


class SourceError(Exception):
    """A fault at a token. The loader, which knows the files, makes a Problem of it."""

    def __init__(self, cause: str, *near: str) -> None:
        super().__init__(cause)
        self.place = next(filter(None, map(place_of, near)), None)


def at(text: str, place: Place) -> Token:
    token = Token(text)
    token.place = place
    return token


def place_of(token: str) -> Place | None:
    return token.place if isinstance(token, Token) else None


def like(token: str, text: str) -> str:
    """`text`, at the place of `token`."""
    return at(text, token.place) if isinstance(token, Token) else text


def scan(text: str, source: int) -> Scan:
    lines: list[list[str]] = [[]]
    comments: dict[Place, str] = {}
    place = (source, 1)
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup
        if kind is None:
            break
        word = match[kind]
        if kind == "code" or kind == "sign":
            line = lines[-1]
            if match[0] == "(" and len(line) == 3 and line[1] == "define":
                word = MACRO_PARAMETERS
            token = Token(word)
            token.place = place
            line.append(token)
        elif kind == "unclosed":
            raise SourceError('this comment has no closing "*/".', at(word, place))
        else:
            if kind == "comment":
                comments[place] = f"{comments.get(place, '')} {word[2:].removesuffix('*/')}"[
                    :_MAX_NOTE
                ]
            elif kind == "newline" and lines[-1]:
                lines.append([])
            place = (source, place[1] + word.count("\n"))
    return Scan(lines if lines[-1] else lines[:-1], comments)


def words(text: str) -> list[str]:
    """The tokens of text that has no place in the user's files."""
    return [str(token) for line in scan(text, HOST_SOURCE).lines for token in line]


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def write(tokens: Iterable[str]) -> str:
    """Text in which a compiler finds each token on the line that it came from."""
    parts: list[str] = []
    here = (HOST_SOURCE, 0)
    for token in tokens:
        if type(token) is Token and token.place != here:
            source, line = token.place
            near = source == here[0] and 0 < line - here[1] < 9
            parts.append("\n" * (line - here[1]) if near else _line(source, line))
            here = token.place
        parts.append(token)
    return _line(HOST_SOURCE, 1) + " ".join(parts) + "\n"


def _line(source: int, line: int) -> str:
    return f"\n#line {source * LINES_PER_SOURCE + line} {source}\n"


def block_ends(tokens: Sequence[str]) -> list[int]:
    """For each token, the index of the bracket that closes those around it."""
    ends, closers = [], [len(tokens)]
    for index in reversed(range(len(tokens))):
        if tokens[index] in _CLOSE:
            closers.append(index)
        elif tokens[index] in _OPEN and closers[1:]:
            closers.pop()
        ends.append(closers[-1])
    return ends[::-1]


def is_name(token: str) -> bool:
    return token.isidentifier()


def check_brackets(tokens: Sequence[str]) -> None:
    opened: list[str] = []
    for token in tokens:
        if token in _OPEN:
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise SourceError(
                    f"brackets are nested more than {MAX_NESTING} deep.", *opened[::-1]
                )
        elif token in _CLOSE:
            if not opened or (opened[-1] == "{" and token != "}"):
                raise SourceError(f'this "{token}" closes nothing.', token, *opened[::-1])
            if _CLOSERS[opened[-1]] != token:
                break
            opened.pop()
    if opened:
        raise SourceError(
            f'this "{opened[-1]}" has no closing "{_CLOSERS[opened[-1]]}".', *opened[::-1]
        )


def closing(tokens: Sequence[str], start: int) -> int:
    """The index of the bracket that closes the one at `start`."""
    opener = tokens[start]
    closer = _CLOSERS[opener]
    depth = 0
    for index in range(start, len(tokens)):
        if tokens[index] == opener:
            depth += 1
        elif tokens[index] == closer:
            depth -= 1
            if not depth:
                return index
    raise SourceError(f'this "{opener}" has no closing "{closer}".', *tokens[start::-1])


def until(tokens: Sequence[str], start: int, stops: str = ";") -> int:
    """The index of the first of `stops` outside brackets, or of the end of the enclosing ones."""
    depth = 0
    for index in range(start, len(tokens)):
        token = tokens[index]
        if token in _OPEN:
            depth += 1
        elif token in _CLOSE:
            depth -= 1
            if depth < 0:
                return index
        elif not depth and len(token) == 1 and token in stops:
            return index
    return len(tokens)


def split(tokens: list[str]) -> list[list[str]]:
    """The parts between commas that are outside brackets."""
    parts, start = [], 0
    while tokens and start <= len(tokens):
        end = until(tokens, start, ",")
        parts.append(tokens[start:end])
        start = end + 1
    return parts


def arguments(tokens: list[str], name: int) -> list[list[str]]:
    """The arguments of the call whose name is at index `name`."""
    return split(tokens[name + 2 : closing(tokens, name + 1)])


def names_in(tokens: Sequence[str]) -> set[str]:
    """All tokens but fields and swizzles."""
    return {token for before, token in zip(("", *tokens), tokens, strict=False) if before != "."}


def is_written(tokens: Sequence[str], name: int) -> bool:
    """Whether the variable at index `name`, or a part of it, is assigned to or stepped."""
    if tokens[name - 1] == ".":
        return False
    before, after = name - 1, name + 1
    while after < len(tokens) - 1:
        if tokens[after] == ".":
            after += 2
        elif tokens[after] == "[":
            after = closing(tokens, after) + 1
        elif (
            tokens[after] == ")"
            and tokens[before] == "("
            and (not is_name(tokens[before - 1]) or tokens[before - 1] in ("return", "else", "do"))
        ):
            before, after = before - 1, after + 1
        else:
            break
    steps = ("++", "--")
    while tokens[before] == "(" and before:
        before -= 1
    return tokens[before] in steps or "".join(tokens[after : after + 1]) in (*ASSIGNMENTS, *steps)
