"""The types of expressions, as far as mending needs them. An unknown type is ""."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from vitrail.glsl.arithmetic import PRECEDENCE
from vitrail.glsl.syntax import Function, Item, Struct, Variable, declarations
from vitrail.glsl.tokens import ASSIGNMENTS, block_ends, is_name, until, word_set

_SCALARS = {"": "float", "i": "int", "u": "uint", "b": "bool"}
_PREFIXES = {scalar: prefix for prefix, scalar in _SCALARS.items()}
_VALUE = re.compile(r"float|u?int|bool|[iub]?vec[234]|mat[234](x[234])?")
_TESTS = frozenset(("||", "^^", "&&", "==", "!=", "<", ">", "<=", ">="))
_RESULTS = {
    **dict.fromkeys(("length", "distance", "dot", "determinant"), "float"),
    **dict.fromkeys(("any", "all"), "bool"),
    **dict.fromkeys(("textureSize",), "ivec2"),
    **dict.fromkeys(("IMG_SIZE",), "vec2"),
}
_REBASED = {"floatBitsToInt": "int", "floatBitsToUint": "uint", "isnan": "bool", "isinf": "bool"}
_KEEP_INTEGERS = frozenset(("abs", "sign", "min", "max", "clamp"))
_LIKE_ARGUMENTS = word_set("""
    radians degrees sin cos tan asin acos atan sinh cosh tanh pow exp log exp2 log2 sqrt inversesqrt
    floor ceil fract trunc round mod mix step smoothstep cross normalize faceforward reflect refract
    dFdx dFdy fwidth transpose inverse intBitsToFloat uintBitsToFloat
""")
_KEYWORDS = word_set("if else for while do return switch case const struct")


@dataclass(frozen=True, slots=True)
class Node:
    start: int
    end: int
    type: str


@dataclass(frozen=True, slots=True)
class Operation:
    """A call, an operator of two operands, or "return"."""

    name: str
    index: int
    operands: list[Node]


def base(type: str) -> str:
    """The scalar type that a value's components have."""
    if not _VALUE.fullmatch(type):
        return ""
    return _SCALARS[type[:-4]] if "vec" in type else "float" if "mat" in type else type


def size(type: str) -> int:
    return int(type[-1]) if base(type) and type[-1].isdigit() else 1


def vector(scalar: str, count: int) -> str:
    return scalar if count == 1 or not scalar else f"{_PREFIXES[scalar]}vec{count}"


def type_of(variable: Variable) -> str:
    return variable.type + "[]" * bool(variable.size)


def fits(given: list[str], function: Function) -> bool:
    """Whether a call with arguments of these types could mean `function`."""
    wanted = [type_of(each) for each in function.parameters]
    return len(given) == len(wanted) and all(
        a in ("", b) or (base(a) in ("int", "uint") and b == vector("float", size(a)))
        for a, b in zip(given, wanted, strict=True)
    )


@dataclass(slots=True)
class Scope:
    """The global names declared so far."""

    variables: dict[str, str]
    functions: dict[str, list[Function]] = field(default_factory=dict)
    structs: dict[str, dict[str, str]] = field(default_factory=dict)

    def add(self, item: Item) -> None:
        if isinstance(item, Variable):
            self.variables[item.name] = type_of(item)
        elif isinstance(item, Struct):
            self.structs[item.name] = {each.name: type_of(each) for each in item.members}
        else:
            self.functions.setdefault(item.name, []).append(item)

    def result(self, name: str, given: list[str]) -> str:
        if base(name) or name in self.structs:
            return name
        fitting = [each for each in self.functions.get(name, ()) if fits(given, each)]
        exact = [each for each in fitting if [type_of(p) for p in each.parameters] == given]
        if results := {each.type[0] + "[]" * (len(each.type) > 1) for each in exact or fitting}:
            return results.pop() if len(results) == 1 else ""
        if name in _RESULTS or name.startswith(("texture", "texelFetch", "IMG_")):
            return _RESULTS.get(name, "vec4")
        widest = _widest(given)
        if name in _KEEP_INTEGERS or (name in _LIKE_ARGUMENTS and "mat" in widest):
            return widest
        scalar = "float" if name in _LIKE_ARGUMENTS else _REBASED.get(name, "")
        return vector(scalar, size(widest)) if widest else ""


def operations(function: Function, scope: Scope) -> Iterator[Operation]:
    """Every operation in the body, inner ones first."""
    reader = _Reader(function, scope)
    while reader.index < len(reader.tokens) - 1:
        start = reader.index
        token, following = reader.tokens[start : start + 2]
        if token == "return" and following != ";":
            reader.index += 1
            reader.found.append(Operation("return", start, [reader.expression()]))
        elif token not in _KEYWORDS and not (is_name(token) and is_name(following)):
            reader.expression()
        reader.index = max(reader.index, start + 1)
    return iter(reader.found)


def _widest(types: list[str]) -> str:
    """The type of arithmetic on values of these types."""
    bases = {base(each) for each in types}
    if "" in bases or not types:
        return ""
    if all("vec" not in each for each in types) and (found := [t for t in types if "mat" in t]):
        return found[0]
    scalar = next(each for each in ("float", "uint", "int", "bool") if each in bases)
    return vector(scalar, max(size(each) for each in types if "mat" not in each))


class _Reader:
    """Reads expressions forgivingly: what it cannot follow has no type, and the driver names it."""

    def __init__(self, function: Function, scope: Scope) -> None:
        self.tokens, self.scope, self.index = [*function.body, "", ""], scope, 0
        self.found: list[Operation] = []
        # For each local name: where it is visible, and its type there.
        self.locals = {p.name: [(0, len(self.tokens), type_of(p))] for p in function.parameters}
        ends = block_ends(function.body)
        for start, _, variables in declarations(function.body):
            end = ends[start]
            if self.tokens[start - 2 : start] == ["for", "("] and end < len(function.body):
                braced = self.tokens[end + 1] == "{"
                end = until(self.tokens, end + 1 + braced, "" if braced else ";")
            for each in variables:
                self.locals.setdefault(each.name, []).append((start, end, type_of(each)))

    def take(self, *choices: str) -> bool:
        taken = self.tokens[self.index] in choices
        self.index += taken
        return taken

    def expression(self) -> Node:
        node = self.assignment()
        while self.take(","):
            last = self.assignment()
            node = Node(node.start, last.end, last.type)
        return node

    def assignment(self) -> Node:
        left = self.binary(0)
        sign, index = self.tokens[self.index], self.index
        if self.take("?"):
            yes, _, no = self.expression(), self.take(":"), self.assignment()
            self.found.append(Operation("?", index, [yes, no]))
            return Node(left.start, no.end, _widest([yes.type, no.type]) or yes.type)
        if self.take(*ASSIGNMENTS):
            right = self.assignment()
            self.found.append(Operation(sign, index, [left, right]))
            return Node(left.start, right.end, left.type)
        return left

    def binary(self, tighter_than: int) -> Node:
        left = self.unary()
        while PRECEDENCE.get(sign := self.tokens[self.index], 0) > tighter_than:
            index = self.index
            self.index += 1
            right = self.binary(PRECEDENCE[sign])
            self.found.append(Operation(sign, index, [left, right]))
            type = left.type if sign in ("<<", ">>") else _widest([left.type, right.type])
            left = Node(left.start, right.end, "bool" if sign in _TESTS else type)
        return left

    def unary(self) -> Node:
        start = self.index
        while self.take("-", "+", "!", "~", "++", "--"):
            pass
        type = self.primary()
        while True:
            if self.take("["):
                self.expression()
                self.take("]")
                element = vector("float", size(type)) if "mat" in type else base(type)
                type = type[:-2] if type.endswith("[]") else element
            elif self.tokens[self.index] == "." and self.tokens[self.index + 1]:
                member = self.tokens[self.index + 1]
                self.index += 2
                swizzle = vector(base(type), len(member)) if len(member) < 5 else ""
                type = self.scope.structs.get(type, {}).get(member, swizzle)
            elif self.take("("):
                # An array's constructor or its length().
                self.arguments()
                type = ""
            elif not self.take("++", "--"):
                return Node(start, self.index, type)

    def primary(self) -> str:
        token, index = self.tokens[self.index], self.index
        if self.take("("):
            inner = self.expression()
            self.take(")")
            return inner.type
        if token[:1].isdigit() or (token[:1] == "." and token != "."):
            self.index += 1
            whole = token.isdigit() or token[1:2] in ("x", "X")
            return "uint" if token[-1] in "uU" else "int" if whole else "float"
        if not is_name(token):
            return ""
        self.index += 1
        if self.take("("):
            given = self.arguments()
            self.found.append(Operation(token, index, given))
            return self.scope.result(token, [each.type for each in given])
        for start, end, type in reversed(self.locals.get(token, ())):
            if start <= index < end:
                return type
        return "bool" if token in ("true", "false") else self.scope.variables.get(token, "")

    def arguments(self) -> list[Node]:
        given = [] if self.tokens[self.index] == ")" else [self.assignment()]
        while self.take(","):
            given.append(self.assignment())
        self.take(")")
        return given
