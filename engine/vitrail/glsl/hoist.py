"""Moves arithmetic that is the same for every pixel into the vertex stage, which runs four times.

A name is *steady* if it is a uniform, a constant, a variable that is only ever given one steady
value, or a function of nothing but its arguments and steady names. Anything not understood is not.
"""

from dataclasses import dataclass, field, replace

from vitrail.glsl.conversions import scope_of
from vitrail.glsl.defined import CONSTANT_WORDS
from vitrail.glsl.dialect import VALUE_TYPES
from vitrail.glsl.expressions import Node, base, operations
from vitrail.glsl.program import varying_floats
from vitrail.glsl.shader import Pass
from vitrail.glsl.syntax import Function, Item, Variable, reachable
from vitrail.glsl.tokens import ASSIGNMENTS, is_name, names_in, word_set
from vitrail.glsl.usage import Usage

# So that several shaders of one program each get some of what the stages can pass.
MAX_FLOATS = 24
# Reading what the vertex stage passed costs about one operation, so less than these is left alone.
_COSTLY = word_set("""
    sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt
    inversesqrt length distance normalize smoothstep mod refract inverse determinant
""")
_MANY_OPERATIONS = 3
_MAX_TOKENS = 200  # or a very long sum would be read again for each of its terms
_OPERATORS = frozenset("+-*/")
_CHANGING = ASSIGNMENTS | {"++", "--"}
# No loop: one that the shader enters only when it is safe to might never end.
_STATEMENTS = word_set("if else return const in")


@dataclass(slots=True)
class _Names:
    steady: set[str]
    live: set[str]  # those of them that lead to a uniform. The compiler works the others out.
    functions: set[str] = field(default_factory=set)

    def is_steady(self, tokens: list[str]) -> bool:
        return _words(tokens) <= self.steady and _CHANGING.isdisjoint(tokens)

    def admit(self, name: str, definition: list[str]) -> None:
        self.steady.add(name)
        if not self.live.isdisjoint(names_in(definition)):
            self.live.add(name)

    def is_worth_moving(self, tokens: list[str]) -> bool:
        names = names_in(tokens)
        work = sum(token in _OPERATORS for token in tokens)
        is_costly = work >= _MANY_OPERATIONS or bool(names & _COSTLY or names & self.functions)
        return is_costly and not self.live.isdisjoint(names) and self.is_steady(tokens)


def hoist(items: list[Item], step: Pass) -> tuple[list[Item], list[Item]] | None:
    """A fragment stage's items as those of a fragment and a vertex stage, if anything can move."""
    usage = Usage(items)
    names, start = _globals(usage, step)
    types = {each.name: each.type + "[]" * bool(each.length) for each in step.uniforms}
    scope, taken = scope_of(types), {*types, *(item.name for item in items)}
    passed: list[Variable] = []
    fragment: list[Item] = []
    for item in items:
        if isinstance(item, Function) and not names.live.isdisjoint(item.body):
            own, declared = _locals(item, usage, names, taken)
            nodes = [node for each in operations(item, scope) for node in each.operands]
            body, assignments = _moved(item.body, nodes, own, passed)
            start += ["{", *declared, *assignments, "}"] if assignments else []
            fragment.append(replace(item, body=body))
        else:
            fragment.append(item)
        scope.add(item)
    if not passed:
        return None
    needed = reachable(items, start)
    vertex = [item for item in items if item.name in needed and item.name in names.steady]
    main = Function(["void"], "main", [], ["{", *start, "}"])
    return (
        [*(replace(each, qualifiers=["flat", "in"]) for each in passed), *fragment],
        [*(replace(each, qualifiers=["flat", "out"]) for each in passed), *vertex, main],
    )


def _words(tokens: list[str]) -> set[str]:
    return {token for token in names_in(tokens) if is_name(token)}


def _globals(usage: Usage, step: Pass) -> tuple[_Names, list[str]]:
    """The steady global names, and the statements that give the variables their values."""
    uniforms = {each.name for each in step.uniforms}
    names = _Names({*CONSTANT_WORDS, *uniforms} - {"modf", "PASSINDEX"}, uniforms)
    for variable in usage.variables:
        if not usage.writes[variable.name] and variable.value and names.is_steady(variable.value):
            names.admit(variable.name, variable.value)
    start: list[str] = []
    _admit_functions(usage, names)
    for variable, value in usage.set_once():
        if variable.type in VALUE_TYPES and names.is_steady(value):
            names.admit(variable.name, value)
            start += [variable.name, "=", *value, ";"]
    _admit_functions(usage, names)
    return names, start


def _admit_functions(usage: Usage, names: _Names) -> None:
    taken = {each.name for each in usage.variables} | {each.name for each in usage.functions}

    def is_pure(function: Function) -> bool:
        # Outside its own block, a local's name would mean the global.
        own = usage.of(function).declared.keys() - taken
        return _words(function.tokens()) - own - _STATEMENTS - {function.name} <= names.steady

    by_name: dict[str, list[Function]] = {}
    for each in usage.functions:
        by_name.setdefault(each.name, []).append(each)
    for name, overloads in by_name.items():
        if all(map(is_pure, overloads)):
            names.admit(name, [token for each in overloads for token in each.body])
            names.functions.add(name)


def _locals(
    function: Function, usage: Usage, names: _Names, taken: set[str]
) -> tuple[_Names, list[str]]:
    """What is steady within `function`, and the declarations of its own steady variables."""
    use, declared = usage.of(function), []
    own = _Names(names.steady - use.declared.keys(), set(names.live), names.functions)
    for name, ((variable, _), *others) in use.declared.items():
        is_single = not others and name not in taken and use.writes[name] == 1
        is_plain = variable.type in VALUE_TYPES and not variable.size
        if is_single and is_plain and variable.value and own.is_steady(variable.value):
            own.admit(name, variable.value)
            declared += variable.tokens()
    return own, declared


def _moved(
    body: list[str], nodes: list[Node], names: _Names, passed: list[Variable]
) -> tuple[list[str], list[str]]:
    """`body` reading new members of `passed`, and the statements that set those."""
    result, assignments, done = list[str](), list[str](), 0
    known: dict[tuple[str, ...], str] = {}
    for node in sorted(nodes, key=lambda each: (each.start, -each.end)):
        is_usable = base(node.type) == "float" and "x" not in node.type
        if node.start < done or node.end - node.start > _MAX_TOKENS or not is_usable:
            continue
        if not names.is_worth_moving(tokens := body[node.start : node.end]):
            continue
        if tuple(tokens) not in known:
            variable = Variable(node.type, f"vt_steady{len(passed)}")
            if sum(varying_floats(each.type) for each in (*passed, variable)) > MAX_FLOATS:
                continue
            passed.append(variable)
            known[tuple(tokens)] = variable.name
            assignments += [variable.name, "=", *tokens, ";"]
        result += [*body[done : node.start], known[tuple(tokens)]]
        done = node.end
    return result + body[done:], assignments
