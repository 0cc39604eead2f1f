"""Mends that need types: conversions that GLSL 400 makes by itself, and clashing functions."""

from collections.abc import Mapping
from dataclasses import replace

from vitrail.glsl.dialect import BUILT_IN, FUNCTION_MARK, FUNCTIONS, OLD_CALLS, OLD_FUNCTIONS
from vitrail.glsl.expressions import Node, Operation, Scope, base, fits, operations, size, vector
from vitrail.glsl.syntax import Function, Item, Variable
from vitrail.glsl.tokens import ASSIGNMENTS, is_name, like, until

_STAGE = {"gl_FragCoord": "vec4", "vt_FragColor": "vec4", "vt_uv": "vec2", "gl_VertexID": "int"}
_MIXING = frozenset(("min", "max", "clamp"))


def scope_of(given: Mapping[str, str]) -> Scope:
    return Scope({**_STAGE, "PASSINDEX": "int", **given})


def convert(items: list[Item], given: Mapping[str, str]) -> list[Item]:
    """`given` has the type of each name that the host declares."""
    variables = {*given, *(item.name for item in items if isinstance(item, Variable))}
    taken = variables | FUNCTIONS | OLD_CALLS.keys()
    clashing = {item.name for item in items if isinstance(item, Function) and item.name in taken}
    unsigned = any(
        token in ("uint", "uvec2", "uvec3", "uvec4") or (token[-1] in "uU" and token[0].isdigit())
        for token in {token for item in items for token in item.tokens()}
    )
    scope, result = scope_of(given), list[Item]()
    for item in items:
        if isinstance(item, Function):
            if unsigned or clashing.intersection(item.body) or _may_return_int(item):
                item = replace(item, body=_mended(item, scope, clashing))
        elif isinstance(item, Variable) and item.value and (unsigned or clashing):
            scope.add(item)
            statement = Function(["void"], "", [], ["{", item.name, "=", *item.value, ";", "}"])
            item = replace(item, value=_mended(statement, scope, clashing)[3:-2])
        # Only now: GLSL has no recursion, so within its own body a name is still the built-in's.
        scope.add(item)
        if isinstance(item, Function) and item.name in clashing:
            item = replace(item, name=like(item.name, FUNCTION_MARK + item.name))
        result.append(_with_built_ins(item))
    return result


def _with_built_ins(item: Item) -> Item:
    def plain(tokens: list[str]) -> list[str]:
        return [like(t, t[len(BUILT_IN) :]) if t.startswith(BUILT_IN) else t for t in tokens]

    if isinstance(item, Function):
        return replace(item, body=plain(item.body))
    return replace(item, value=plain(item.value)) if isinstance(item, Variable) else item


def _may_return_int(function: Function) -> bool:
    """Saves reading the types in most functions: a float literal makes a sum a float."""
    body = function.body
    return base(function.type[0]) == "float" and any(
        not any("." in token and token != "." for token in value) and value[:1] != function.type
        for index, word in enumerate(body)
        if word == "return" and (value := body[index + 1 : until(body, index)])
    )


def _mended(function: Function, scope: Scope, clashing: set[str]) -> list[str]:
    body = list(function.body)
    opened: dict[int, list[str]] = {}
    closed: dict[int, int] = {}
    for operation in operations(function, scope):
        if operation.name in clashing and _means_own(operation, scope):
            body[operation.index] = like(operation.name, FUNCTION_MARK + operation.name)
        for node, scalar in _casts(operation, function, scope):
            opened.setdefault(node.start, [])[:0] = [vector(scalar, size(node.type)), "("]
            closed[node.end] = closed.get(node.end, 0) + 1
    return [
        token
        for index, word in enumerate(body)
        for token in (*")" * closed.get(index, 0), *opened.get(index, ()), word)
    ]


def _means_own(call: Operation, scope: Scope) -> bool:
    own, given = scope.functions.get(call.name, []), [each.type for each in call.operands]
    if call.name not in FUNCTIONS and call.name not in OLD_CALLS:
        return True
    if call.name in OLD_FUNCTIONS and all(base(each) in ("", "float") for each in given):
        # An overload for integers or structs, beside the built-in for floats.
        own = [f for f in own if all(base(each.type) == "float" for each in f.parameters)] + [
            f for f in own if all(given) and fits(given, f)
        ]
    return any(fits(given, each) for each in own)


def _casts(operation: Operation, function: Function, scope: Scope) -> list[tuple[Node, str]]:
    name, nodes = operation.name, operation.operands
    wanted = [""] * len(nodes)
    if name == "return":
        scalar, node = base(function.type[0]), nodes[0]
        widened = (base(node.type), scalar) in (
            ("int", "float"),
            ("uint", "float"),
            ("int", "uint"),
        )
        return [(node, scalar)] if widened and len(function.type) == 1 else []
    if name in ("<<", ">>", "<<=", ">>="):
        return []
    if name in ASSIGNMENTS:
        wanted = ["", base(nodes[0].type)]
    elif name in scope.functions:
        alike = [each for each in scope.functions[name] if len(each.parameters) == len(nodes)]
        signatures = {tuple(base(p.type) for p in each.parameters) for each in alike}
        wanted = list(signatures.pop()) if len(signatures) == 1 else wanted
    elif name in _MIXING or not is_name(name):
        wanted = ["uint" if {base(node.type) for node in nodes} == {"int", "uint"} else ""] * len(
            nodes
        )
    pairs = zip(nodes, wanted, strict=True)
    return [
        (node, "uint") for node, scalar in pairs if (base(node.type), scalar) == ("int", "uint")
    ]
