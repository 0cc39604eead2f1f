"""Proves that a shader reads its input pictures only at the pixel that it is drawing.

An expression may be known to be the pixel's place in 0..1 (NORM), its place in pixels (PIXEL) or
the frame's size (SIZE). So may a variable that is declared once and never written again, and a
parameter that every call gives the same. Anything not understood is unknown, and proves nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from vitrail.glsl.shader import Pass
from vitrail.glsl.syntax import Function, Item, Variable, declarations
from vitrail.glsl.tokens import arguments, closing, is_written, like, place_of, until

NORM, PIXEL, SIZE = "norm", "pixel", "size"
SIZE_UNIFORM = "vt_size"  # stands in for the input's size, once there is no sampler to ask

# The coordinates that each way of reading must be given.
_READS = {
    "texture": NORM,
    "textureLod": NORM,
    "IMG_NORM_PIXEL": NORM,
    "IMG_PIXEL": PIXEL,
    "IMG_THIS_PIXEL": None,
    "IMG_THIS_NORM_PIXEL": None,
    "texelFetch": "index",
}
_PRODUCTS = {(PIXEL, "/", SIZE): NORM, (NORM, "*", SIZE): PIXEL, (SIZE, "*", NORM): PIXEL}
_AXES = {"x": 0, "s": 0, "r": 0, "0": 0, "y": 1, "t": 1, "g": 1, "1": 1}


@dataclass(slots=True)
class _Facts:
    """A fact is one of the three, "norm:0" for its x alone, or "norm+" for a longer vector."""

    functions: list[Function]
    inputs: Mapping[str, str]
    known: dict[str, str]  # of global names
    locals: dict[int, dict[str, list[Variable]]] = field(default_factory=dict)
    settled: dict[tuple[int, str], str | None] = field(default_factory=dict)

    def of(self, tokens: list[str], within: Function) -> str | None:
        if len(tokens) == 1:
            return self._of_name(tokens[0], within)
        if not tokens or until(tokens, 0, "+-?,=<>&|^%!") < len(tokens):
            return None
        if (sign := until(tokens, 0, "*/")) < len(tokens):
            if until(tokens, sign + 1, "*/") < len(tokens):
                return None
            left, right = self.of(tokens[:sign], within), self.of(tokens[sign + 1 :], within)
            (a, _, axis), (b, _, other) = (left or "").partition(":"), (right or "").partition(":")
            product = _PRODUCTS.get((a, tokens[sign], b)) if axis == other else None
            return product and (f"{product}:{axis}" if axis else product)
        if tokens[-2] == "." or tokens[-3:-2] == ["["]:
            swizzled = tokens[-2] == "."
            whole = (self.of(tokens[: -2 if swizzled else -3], within) or "").rstrip("+")
            axes = [_AXES.get(letter) for letter in tokens[-1 if swizzled else -2]]
            if whole not in (NORM, PIXEL, SIZE):
                return None
            return whole if axes == [0, 1] else f"{whole}:{axes[0]}" if axes in ([0], [1]) else None
        if tokens[0] == "(" and closing(tokens, 0) == len(tokens) - 1:
            return self.of(tokens[1:-1], within)
        if tokens[1] == "(" and closing(tokens, 1) == len(tokens) - 1:
            return self._of_call(tokens[0], arguments(tokens, 0), within)
        return None

    def _of_call(self, name: str, given: list[list[str]], within: Function) -> str | None:
        if name == "IMG_SIZE":
            return SIZE if len(given) == 1 and given[0][0] in self.inputs else None
        if name not in ("vec2", "ivec2"):
            return None
        parts = [(self.of(each, within) or "").rstrip("+") for each in given]
        whole = parts[0].partition(":")[0] if parts else ""
        if not whole or parts not in ([whole], [f"{whole}:0", f"{whole}:1"]):
            return None
        return whole if name == "vec2" else "index" if whole == PIXEL else None

    def _of_name(self, name: str, within: Function) -> str | None:
        if id(within) not in self.locals:
            table = self.locals[id(within)] = {}
            found = (each for _, _, listed in declarations(within.body) for each in listed)
            for variable in (*within.parameters, *found):
                table.setdefault(variable.name, []).append(variable)
        declared = self.locals[id(within)].get(name)
        if not declared:
            return self.known.get(name)
        key = (id(within), name)
        if key not in self.settled:
            self.settled[key] = None
            if len(declared) == 1 and not declared[0].size:
                self.settled[key] = self._of_local(declared[0], within)
        return self.settled[key]

    def _of_local(self, variable: Variable, within: Function) -> str | None:
        position = next((i for i, p in enumerate(within.parameters) if p is variable), None)
        if position is None:
            # Outside its block the name may be a global's, so only the outermost block counts.
            start = next(s for s, _, listed in declarations(within.body) if variable in listed)
            inner = until(within.body, start, "") < len(within.body) - 1
            if variable.name in self.known and (inner or variable.name in within.body[:start]):
                return None
            once = self.writes(variable.name, within) == 1
            return _typed(self.of(variable.value, within), variable) if once else None
        if self.writes(variable.name, within) or "out" in variable.qualifiers:
            return None
        facts = {
            self.of(given[position], caller)
            for caller in self.functions
            for index, token in enumerate(caller.body)
            if token == within.name and caller.body[index + 1] == "("
            if len(given := arguments(caller.body, index)) == len(within.parameters)
        }
        return _typed(facts.pop(), variable) if len(facts) == 1 else None

    def writes(self, name: str, within: Function) -> int:
        """How often `name` is assigned to, or handed to a function that might do so."""
        body = within.body
        count = sum(token == name and is_written(body, index) for index, token in enumerate(body))
        for callee, positions in self._out_parameters():
            for index, token in enumerate(body):
                if token == callee and body[index + 1] == "(":
                    given = arguments(body, index)
                    count += 2 * any(name in given[at] for at in positions if at < len(given))
        return count

    def _out_parameters(self) -> list[tuple[str, list[int]]]:
        found = [("modf", [1])]
        for each in self.functions:
            outs = [i for i, p in enumerate(each.parameters) if {"out", "inout"} & {*p.qualifiers}]
            found += [(each.name, outs)] if outs else []
        return found


def _typed(fact: str | None, variable: Variable) -> str | None:
    return fact if variable.type in ("float", "vec2", "vec3", "vec4") or fact == "index" else None


def read_by_argument(items: list[Item], step: Pass, inputs: Mapping[str, str]) -> list[Item] | None:
    """`items` with each read of an input sampler replaced by the variable that `inputs` names.

    None unless every read is at the pixel's own place.
    """
    functions = [item for item in items if isinstance(item, Function) and item.body]
    if any(each.name.startswith("IMG_") and place_of(each.name) for each in functions):
        return None  # the file's own might read anywhere
    facts = _Facts(functions, inputs, {"vt_uv": NORM, "gl_FragCoord": PIXEL + "+"})
    for uniform in step.uniforms:
        signals = uniform.signals
        if any(isinstance(each, str) and each.partition(":")[2] in inputs for each in signals):
            return None
        sized = signals[:2] == ("width", "height")
        facts.known[uniform.name] = SIZE + "+" * (len(signals) > 2) if sized else ""
    variables = [item for item in items if isinstance(item, Variable)]
    facts.known |= {each.name: "" for each in variables}
    for variable in variables:
        if inputs.keys() & variable.value:
            return None
        facts.known[variable.name] = _of_global(variable, facts) or ""
    result: list[Item] = []
    for item in items:
        if isinstance(item, Function) and inputs.keys() & item.tokens():
            body = _replace_reads(item, facts)
            if body is None or any(each.name in inputs for each in item.parameters):
                return None
            item = replace(item, body=body)
        result.append(item)
    return result


def _of_global(variable: Variable, facts: _Facts) -> str | None:
    """A global's initialiser has moved to the start of the last function, before all else."""
    start = facts.functions[-1]
    if variable.value or variable.size or variable.name not in start.body:
        return None
    first = start.body.index(variable.name)
    fact = facts.of(start.body[first + 2 : until(start.body, first)], start)
    if fact and sum(facts.writes(variable.name, each) for each in facts.functions) == 1:
        return _typed(fact, variable)
    return None


def _replace_reads(function: Function, facts: _Facts) -> list[str] | None:
    body = function.body
    result: list[str] = []
    done = 0
    for index, token in enumerate(body):
        if token not in facts.inputs or index < done:
            continue
        reader = body[index - 2]
        if body[index - 1] != "(" or reader not in (*_READS, "IMG_SIZE"):
            return None
        given = arguments(body, index - 2)
        wanted = _READS.get(reader)
        if len(given[0]) > 1 or (wanted and not given[1:]):
            return None
        if wanted and facts.of(given[1], function) != wanted:
            return None
        # A bias or level would pick a mipmap, and an argument might have side effects.
        if any("".join(each) not in ("0", "0.", "0.0") for each in given[2:]):
            return None
        value = SIZE_UNIFORM if reader == "IMG_SIZE" else facts.inputs[token]
        result += [*body[done : index - 2], like(reader, value)]
        done = closing(body, index - 1) + 1
    return result + body[done:]
