"""Proves that a shader reads its input pictures only at the pixel that it is drawing.

An expression may be known to be the pixel's place in 0..1 (NORM), its place in pixels (PIXEL) or
the frame's size (SIZE). So may a variable that is declared once and never written again, and a
parameter that every call gives the same. Anything not understood is unknown, and proves nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from vitrail.glsl.shader import Pass
from vitrail.glsl.syntax import Function, Item, Variable
from vitrail.glsl.tokens import arguments, closing, like, place_of, until
from vitrail.glsl.usage import Usage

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

    inputs: Mapping[str, str]
    known: dict[str, str]  # of global names
    usage: Usage
    settled: dict[tuple[int, str], str | None] = field(default_factory=dict)  # of local names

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
        use, key = self.usage.of(within), (id(within), name)
        if name not in use.declared:
            return self.known.get(name)
        if key not in self.settled:
            self.settled[key] = None
            (variable, lasting), *others = use.declared[name]
            # Before its declaration and after its block, the name would be the global's.
            if not others and not variable.size and (lasting or name not in self.known):
                self.settled[key] = _typed(self._of_local(variable, within), variable)
        return self.settled[key]

    def _of_local(self, variable: Variable, within: Function) -> str | None:
        writes = self.usage.of(within).writes[variable.name]
        position = next((i for i, p in enumerate(within.parameters) if p is variable), None)
        if position is None:
            return self.of(variable.value, within) if writes == 1 else None
        facts = {
            self.of(given[position], caller)
            for caller, given in self.usage.calls.get(within.name, ())
            if len(given) == len(within.parameters)
        }
        return facts.pop() if len(facts) == 1 and not writes else None


def _typed(fact: str | None, variable: Variable) -> str | None:
    return fact if variable.type in ("float", "vec2", "vec3", "vec4") or fact == "index" else None


def read_by_argument(items: list[Item], step: Pass, inputs: Mapping[str, str]) -> list[Item] | None:
    """`items` with each read of an input sampler replaced by the variable that `inputs` names.

    None unless every read is at the pixel's own place.
    """
    usage = Usage(items)
    if any(each.name.startswith("IMG_") and place_of(each.name) for each in usage.functions):
        return None  # the file's own might read anywhere
    facts = _Facts(inputs, {"vt_uv": NORM, "gl_FragCoord": PIXEL + "+"}, usage)
    for uniform in step.uniforms:
        signals = uniform.signals
        if any(isinstance(each, str) and each.partition(":")[2] in inputs for each in signals):
            return None
        sized = signals[:2] == ("width", "height")
        facts.known[uniform.name] = SIZE + "+" * (len(signals) > 2) if sized else ""
    facts.known |= {each.name: "" for each in usage.variables}
    if any(inputs.keys() & each.value for each in usage.variables):
        return None
    for variable, value in usage.set_once():
        facts.known[variable.name] = _typed(facts.of(value, usage.functions[-1]), variable) or ""
    result: list[Item] = []
    for item in items:
        if isinstance(item, Function) and inputs.keys() & item.tokens():
            body = _replace_reads(item, facts)
            if body is None or any(each.name in inputs for each in item.parameters):
                return None
            item = replace(item, body=body)
        result.append(item)
    return result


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
