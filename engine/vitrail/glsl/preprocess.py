"""The C preprocessor, on tokens.

Drivers disagree about it, and mending and fusing need to see the code that will really run.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from vitrail.glsl import three
from vitrail.glsl.arithmetic import formula
from vitrail.glsl.sources import Sources, read
from vitrail.glsl.tokens import MACRO_PARAMETERS, SourceError, Token, is_name, like, words
from vitrail.problem import suggest

MAX_INCLUDE_DEPTH = 16
MAX_MACRO_DEPTH = 64
MAX_EXPANDED_TOKENS = 1_000_000

_IGNORED = ("version", "extension", "pragma", "line")
_KNOWN = ("define", "undef", "include", "error", "if", "ifdef", "ifndef", "elif", "else", "endif")
_ALWAYS = {"__VERSION__": "330", "__FILE__": "0"} | dict.fromkeys(
    ("GL_FRAGMENT_PRECISION_HIGH", "GL_OES_standard_derivatives"), "1"
)


@dataclass(frozen=True, slots=True)
class _Macro:
    parameters: list[str] | None
    body: list[str]


class _End(str):
    """Marks where the expansion of the macro of this name ends."""


class _Spent(str):
    """A macro's name met within its own expansion, which is never expanded again."""


@dataclass(slots=True)
class _Branch:
    opener: str
    active: bool
    settled: bool  # no later branch of this #if may become active


@dataclass(slots=True)
class Preprocessor:
    sources: Sources
    tokens: list[str] = field(default_factory=list)
    channels: list[list[str]] = field(default_factory=list)  # the `#iChannel0 "file"` lines
    _macros: dict[str, _Macro] = field(default_factory=dict)
    _reading: list[int] = field(default_factory=list)
    _included: set[int] = field(default_factory=set)
    _budget: int = MAX_EXPANDED_TOKENS

    def define(self, macros: Mapping[str, str]) -> None:
        for name, body in {**_ALWAYS, **macros}.items():
            self._macros[name] = _Macro(None, words(body))

    def feed(self, text: str, number: int) -> None:
        self._reading.append(number)
        branches: list[_Branch] = []
        pending: list[str] = []
        for line in self.sources.lines(text, number):
            active = not branches or branches[-1].active
            if line[0] != "#":
                if active:
                    pending += line
            elif len(line) > 1:
                if line[1] in ("if", "ifdef", "ifndef", "elif", "else", "endif"):
                    self._branch(line[1], line[2:], branches)
                elif active:
                    self.tokens += self._expand(pending, set())
                    pending = []
                    self._directive(line[1], line[2:])
        if branches:
            raise SourceError(f"this #{branches[-1].opener} has no #endif.", branches[-1].opener)
        self.tokens += self._expand(pending, set())
        self._reading.pop()

    def _branch(self, word: str, rest: list[str], branches: list[_Branch]) -> None:
        if word.startswith("if"):
            branches.append(_Branch(word, False, bool(branches) and not branches[-1].active))
        elif not branches:
            raise SourceError(f"this #{word} has no #if.", word)
        branch = branches[-1]
        if word == "endif":
            branches.pop()
        else:
            branch.active = not branch.settled and self._holds(word, rest)
            branch.settled |= branch.active

    def _holds(self, word: str, rest: list[str]) -> bool:
        if word == "else":
            return True
        if word.endswith("def"):
            return (bool(rest) and rest[0] in self._macros) == (word == "ifdef")
        tokens, asked = [], False
        for token in rest:
            if token == "defined":
                asked = True
            elif asked and is_name(token):
                tokens.append(str(int(token in self._macros)))
                asked = False
            else:
                tokens.append(token)
        try:
            return bool(formula(self._expand(tokens, set()), whole=True)(defaultdict(int, true=1)))
        except (ValueError, ArithmeticError, TypeError) as error:
            raise SourceError(f"cannot work out this #{word}: {error}.", word) from None

    def _directive(self, word: str, rest: list[str]) -> None:
        if word in ("define", "undef") and not (rest and is_name(rest[0])):
            raise SourceError(f"#{word} needs a name.", word)
        if word == "define":
            body, parameters = [str(token) for token in rest[1:]], None
            if body[:1] == [MACRO_PARAMETERS]:
                if ")" not in body:
                    raise SourceError('the parameters of this macro have no closing ")".', word)
                end = body.index(")")
                body, parameters = body[end + 1 :], body[1:end:2]
            self._macros[rest[0]] = _Macro(parameters, body)
        elif word == "undef":
            self._macros.pop(rest[0], None)
        elif word == "include":
            self._include(word, "".join(rest).rstrip(";"))
        elif word == "error":
            raise SourceError(f"#error {' '.join(rest)}", word)
        elif word.startswith("iChannel"):
            self.channels.append([word, *rest])
        elif word not in _IGNORED:
            raise SourceError(f'there is no directive "#{word}".{suggest(word, _KNOWN)}', word)

    def _include(self, word: str, quoted: str) -> None:
        name = quoted.strip("\"'<>")
        if quoted.startswith("<") and name in three.CHUNKS:
            for line in three.CHUNKS[name].splitlines():
                tokens = words(line)
                if tokens[0] == "#":
                    self._directive(tokens[1], tokens[2:])
                else:
                    self.tokens += tokens
            return
        path = self.sources.find_include(name, self._reading[-1], word)
        number = self.sources.number(path)
        if number in self._reading:
            raise SourceError(f'"{name}" ends up including itself.', word)
        if len(self._reading) > MAX_INCLUDE_DEPTH:
            raise SourceError(f"includes are nested more than {MAX_INCLUDE_DEPTH} deep.", word)
        if number not in self._included:
            self._included.add(number)
            self.feed(read(path), number)

    def _expand(self, tokens: list[str], busy: set[str], depth: int = 0) -> list[str]:
        if self._macros.keys().isdisjoint(tokens) and "__LINE__" not in tokens:
            return tokens
        if depth > MAX_MACRO_DEPTH:
            raise SourceError(f"macros are nested more than {MAX_MACRO_DEPTH} deep.", *tokens)
        result: list[str] = []
        left, use = tokens[::-1], ""
        while left:
            token = left.pop()
            macro = self._macros.get(token)
            if type(token) is _End:
                busy.discard(token)
            elif token == "__LINE__":
                result.append(str(token.place[1] if isinstance(token, Token) else 0))
            elif macro is None or type(token) is _Spent:
                result.append(token)
            elif token in busy:
                result.append(_Spent(token))
            elif (body := self._call(token, macro, left, busy, depth)) is None:
                result.append(token)
            else:
                self._budget -= len(body) + 1
                use = use if busy else token
                if self._budget < 0:
                    cause = f"macros expand to more than {MAX_EXPANDED_TOKENS:,} tokens."
                    raise SourceError(cause, use, *tokens)
                busy.add(token)
                left += [_End(token), *body[:0:-1], *(like(token, each) for each in body[:1])]
        return result

    def _call(
        self, name: str, macro: _Macro, left: list[str], busy: set[str], depth: int
    ) -> list[str] | None:
        """What a use of a macro stands for. Its arguments are taken off the end of `left`."""
        given: dict[str, list[str]] = {}
        if macro.parameters is not None:
            while left and type(left[-1]) is _End:
                busy.discard(left.pop())
            if left[-1:] != ["("]:
                return None
            values = _take_arguments(name, left, busy)
            if len(values) != max(len(macro.parameters), 1):
                cause = f'the macro "{name}" takes {len(macro.parameters)} arguments'
                raise SourceError(f"{cause}, not {len(values)}.", name)
            given = dict(zip(macro.parameters, values, strict=False))
        elif "##" not in macro.body:
            return macro.body
        body: list[str] = []
        expanded: dict[str, list[str]] = {}
        for index, token in enumerate(macro.body):
            if index and macro.body[index - 1] == "##" and body:
                first, *others = given.get(token, [token]) or [""]
                body[-1:] = [body[-1] + first, *others]
            elif token in given and macro.body[index + 1 : index + 2] == ["##"]:
                body += given[token] or [""]
            elif token in given:
                if token not in expanded:
                    expanded[token] = self._expand(given[token], set(busy), depth + 1)
                body += expanded[token]
                if len(body) > self._budget:
                    break
            elif token != "##":
                body.append(token)
        return [token for token in body if token]


def _take_arguments(name: str, left: list[str], busy: set[str]) -> list[list[str]]:
    values: list[list[str]] = [[]]
    left.pop()
    depth = 1
    while left:
        token = left.pop()
        depth += (token == "(") - (token == ")")
        if not depth:
            return values
        if type(token) is _End:
            busy.discard(token)
        elif token == "," and depth == 1:
            values.append([])
        else:
            values[-1].append(token)
    raise SourceError(f'this use of the macro "{name}" has no closing ")".', name)
