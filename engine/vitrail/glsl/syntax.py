"""A shader's outline: its variables, structs and functions. Expressions stay as tokens."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from vitrail.glsl.tokens import SourceError, closing, is_name, names_in, split, until, word_set

QUALIFIERS = word_set("""
    const uniform varying attribute in out inout flat smooth noperspective centroid invariant
""")
_STATEMENTS = frozenset(("return", "else", "case", "do", "struct"))


@dataclass(slots=True)
class Variable:
    type: str
    name: str
    qualifiers: list[str] = field(default_factory=list)
    size: list[str] = field(default_factory=list)  # an array's, with its brackets
    value: list[str] = field(default_factory=list)

    def declarator(self) -> list[str]:
        return [self.name, *self.size, *(["=", *self.value] if self.value else [])]

    def tokens(self) -> list[str]:
        return [*self.qualifiers, self.type, *self.declarator(), ";"]


@dataclass(slots=True)
class Struct:
    name: str
    members: list[Variable]

    def tokens(self) -> list[str]:
        inner = (token for member in self.members for token in member.tokens())
        return ["struct", self.name, "{", *inner, "}", ";"]


@dataclass(slots=True)
class Function:
    type: list[str]
    name: str
    parameters: list[Variable]
    body: list[str]  # with its braces; empty in a prototype

    def tokens(self) -> list[str]:
        listed = [token for each in self.parameters for token in (",", *each.tokens()[:-1])]
        return [*self.type, self.name, "(", *listed[1:], ")", *(self.body or [";"])]


Item = Variable | Struct | Function


def is_qualified(item: Item, *qualifiers: str) -> bool:
    return isinstance(item, Variable) and any(each in item.qualifiers for each in qualifiers)


def outline(tokens: list[str]) -> list[Item]:
    items: list[Item] = []
    start = 0
    while start < len(tokens):
        start = start + 1 if tokens[start] == ";" else _item(tokens, start, items)
    return items


def declarations(body: list[str]) -> Iterator[tuple[int, int, list[Variable]]]:
    """Each declaration in a function: its first index, that of its ";", and what it declares."""
    start = 0
    while start < len(body) - 2:
        first, after = body[start], start + 1
        if first == "struct":
            start = until(body, start)
        elif is_name(first) and first not in _STATEMENTS:
            if body[after] == "[":
                after = until(body, after + 1, "") + 1
            if after < len(body) and is_name(body[after]):
                end = until(body, start)
                # What is malformed is left for the driver to name.
                if body[end : end + 1] == [";"] and (found := _variables(body[start:end])):
                    yield start, end, found
                start = end
        start += 1


def reachable(items: Iterable[Item], roots: Iterable[str]) -> set[str]:
    """`roots`, and every name that their definitions lead to."""
    by_name: dict[str, list[Item]] = {}
    for item in items:
        by_name.setdefault(item.name, []).append(item)
    found = set(roots)
    pending = [name for name in found if name in by_name]
    while pending:
        for item in by_name[pending.pop()]:
            new = names_in(item.tokens()) - found
            found |= new
            pending += new & by_name.keys()
    return found


def _item(tokens: list[str], start: int, items: list[Item]) -> int:
    """Adds what stands at `start` to `items`, and returns the index after it."""
    head = start
    while head < len(tokens) - 1 and tokens[head] in QUALIFIERS:
        head += 1
    if tokens[head] == "struct" or tokens[head + 1 : head + 2] == ["{"]:
        return _block(tokens, start, head, items)
    name = closing(tokens, head + 1) + 1 if tokens[head + 1 : head + 2] == ["["] else head + 1
    if tokens[name + 1 : name + 2] == ["("] and is_name(tokens[head]) and is_name(tokens[name]):
        close = closing(tokens, name + 1)
        follows = tokens[close + 1 : close + 2]
        if follows not in (["{"], [";"]):
            raise SourceError(f'expected "{{" after the head of "{tokens[name]}".', tokens[name])
        end = closing(tokens, close + 1) + 1 if follows == ["{"] else close + 1
        listed = [part for part in split(tokens[name + 2 : close]) if part != ["void"]]
        parameters = [_parameter(part, index, tokens[name]) for index, part in enumerate(listed)]
        items.append(Function(tokens[head:name], tokens[name], parameters, tokens[close + 1 : end]))
        return end
    end = until(tokens, start)
    items += _statement(tokens[start : end + 1])
    return end + 1


def _block(tokens: list[str], start: int, head: int, items: list[Item]) -> int:
    """A struct and any variables of its type, or a block of uniforms, which is dissolved."""
    is_struct = tokens[head] == "struct"
    brace = head + 1 + (is_struct and tokens[head + 1 : head + 2] != ["{"])
    if tokens[brace : brace + 1] != ["{"] or not (is_struct or head > start):
        raise _unexpected(tokens[start : brace + 1])
    close, members, index = closing(tokens, brace), [], brace + 1
    while index < close:
        end = until(tokens, index)
        members += _statement(tokens[index : end + 1])
        index = end + 1
    end = until(tokens, close + 1)
    if end == close + 1 and not is_struct:
        items += [Variable(m.type, m.name, tokens[start:head], m.size) for m in members]
        return end + 1
    name = f"vt_struct{len(items)}" if tokens[brace - 1] == "struct" else tokens[brace - 1]
    items.append(Struct(name, members))
    if end > close + 1:
        items += _statement([*tokens[start:head], name, *tokens[close + 1 : end + 1]])
    return end + 1


def _statement(tokens: list[str]) -> list[Variable]:
    found = _variables(tokens[:-1]) if tokens[-1] == ";" else None
    if not found:
        raise _unexpected(tokens)
    return found


def _unexpected(tokens: list[str]) -> SourceError:
    shown = " ".join(tokens[:6])[:60]
    cause = f'expected a declaration or a function, not "{shown}". Is a ";" or a bracket missing?'
    return SourceError(cause, *tokens)


def _parameter(tokens: list[str], index: int, function: str) -> Variable:
    found = _variables(tokens) or _variables([*tokens, f"vt_unnamed{index}"])
    if not found:
        raise SourceError(f'cannot read the parameters of "{function}".', *tokens, function)
    return found[0]


def _variables(tokens: list[str]) -> list[Variable] | None:
    """What a declaration without its ";" declares, or None if it is not one."""
    head = next((index for index, token in enumerate(tokens) if token not in QUALIFIERS), None)
    if head is None or not is_name(tokens[head]):
        return None
    first = head + 1
    if tokens[first : first + 1] == ["["]:
        first = until(tokens, first + 1, "") + 1
    found = []
    for part in split(tokens[first:]):
        end = until(part, 2, "") + 1 if part[1:2] == ["["] else 1
        if not part or not is_name(part[0]) or end > len(part):
            return None
        if part[end:] and (part[end] != "=" or not part[end + 1 :]):
            return None
        size = part[1:end] or tokens[head + 1 : first]
        found.append(Variable(tokens[head], part[0], tokens[:head], size, part[end + 1 :]))
    return found or None
