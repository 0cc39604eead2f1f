"""Makes defined what WebGL defines and desktop GLSL leaves open, or refuses.

Variables and `out` parameters start at zero, a function always returns a value, an initialiser
need not be constant, and a `smoothstep` of no width is a `step`.
"""

from dataclasses import replace

from vitrail.glsl.dialect import FUNCTIONS, VALUE_TYPES
from vitrail.glsl.syntax import Function, Item, Struct, Variable, declarations
from vitrail.glsl.tokens import arguments, is_name, like, names_in, words

DISCARDED = "vt_discarded"
CONSTANT_WORDS = frozenset(
    {"true", "false", "PASSINDEX", *VALUE_TYPES}
    | {name for name in FUNCTIONS if not name.startswith(("tex", "dFd", "fwidth", "noise"))}
)
Structs = dict[str, Struct]


def make_defined(items: list[Item], keep_discard: bool) -> tuple[list[Item], list[str]]:
    """The mended items, and the statements that must run before `main`."""
    structs = {item.name: item for item in items if isinstance(item, Struct)}
    constants = {*CONSTANT_WORDS, *structs}
    result: list[Item] = []
    start: list[str] = []
    for item in items:
        if isinstance(item, Function) and item.body:
            item = replace(item, body=_body(item, set(constants), structs, keep_discard))
        elif isinstance(item, Variable) and "in" not in item.qualifiers:
            if not item.value:
                start += _zero([str(item.name)], item, structs)
            elif not _is_constant(item.value, constants):
                start += [item.name, "=", *item.value, ";"]
                unsized = item.size == ["[", "]"]
                item = replace(item, qualifiers=[], value=item.value if unsized else [])
            elif "const" in item.qualifiers:
                constants.add(item.name)
        result.append(item)
    return result, start


def _is_constant(value: list[str], constants: set[str]) -> bool:
    return not any(is_name(token) for token in names_in(value) - constants)


def _body(function: Function, constants: set[str], structs: Structs, keep: bool) -> list[str]:
    body, result, done = _with_hard_edges(function.body), ["{"], 1
    for parameter in function.parameters:
        constants.discard(parameter.name)
        if "out" in parameter.qualifiers:
            result += _zero([str(parameter.name)], parameter, structs)
    for start, end, variables in declarations(body):
        first = variables[0]
        constant = "const" in first.qualifiers and all(
            _is_constant(each.value, constants | {v.name for v in variables}) for each in variables
        )
        result += [*body[done:start], *(["const"] if constant else []), first.type]
        after: list[str] = []
        for each in variables:
            (constants.add if constant else constants.discard)(each.name)
            if not each.value and not each.size and each.type in VALUE_TYPES:
                each.value = [str(each.type), "(", "0", ")"]
            elif not each.value and body[start - 1] in ("{", "}", ";"):
                after += _zero([str(each.name)], each, structs)
            result += [*each.declarator(), ","]
        result[-1:] = [body[end], *after]
        done = end + 1
    result += body[done:-1]
    leave = ["return", ";"]
    if function.type != ["void"]:
        nothing = Variable(str(function.type[0]), "vt_none", size=function.type[1:])
        leave = [
            *nothing.tokens(),
            *_zero(["vt_none"], nothing, structs),
            *words("return vt_none;"),
        ]
        if not _ends_in_return(body):
            result += ["{", *leave, "}"]
    if not keep and "discard" in result:
        stop = ["{", DISCARDED, "=", "true", ";", *leave, "}"]
        pairs = zip(("", *result), result, strict=False)
        kept = (token for before, token in pairs if (before, token) != ("discard", ";"))
        result = [each for token in kept for each in (stop if token == "discard" else [token])]
    return [*result, body[-1]]


def _with_hard_edges(body: list[str]) -> list[str]:
    """GPUs divide by the zero and get a hard edge. llvmpipe leaves the whole pixel unwritten."""
    body = list(body)
    for index in reversed(range(len(body) - 1)):
        if body[index] == "smoothstep" and body[index + 1] == "(":
            given = arguments(body, index)
            if len(given) == 3 and given[0] == given[1]:
                body[index : index + len(given[0]) + 3] = [like(body[index], "step"), "("]
    return body


def _ends_in_return(body: list[str]) -> bool:
    index = len(body) - 3
    while index > 0 and body[index] not in ("{", "}", ";"):
        index -= 1
    return body[-2] == ";" and body[index + 1] == "return"


def _zero(target: list[str], variable: Variable, structs: Structs, depth: int = 0) -> list[str]:
    if variable.size == ["[", "]"] or depth > 8:
        return []
    if variable.size:
        i = f"vt_i{depth}"
        element = _zero([*target, "[", i, "]"], replace(variable, size=[]), structs, depth + 1)
        count = [str(token) for token in variable.size[1:-1]]
        loop = [*words(f"for (int {i} = 0; {i} < int("), *count, *words(f"); {i}++)")]
        return [*loop, "{", *element, "}"]
    if variable.type in VALUE_TYPES:
        return [*target, "=", str(variable.type), "(", "0", ")", ";"]
    members = structs[variable.type].members if variable.type in structs else []
    return [
        token
        for member in members
        for token in _zero([*target, ".", str(member.name)], member, structs, depth + 1)
    ]
