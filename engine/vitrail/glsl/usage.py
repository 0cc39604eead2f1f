"""Which names each function declares and writes, and how each function is called."""

from collections import Counter
from dataclasses import dataclass, field

from vitrail.glsl.syntax import Function, Item, Variable, declarations, is_qualified
from vitrail.glsl.tokens import arguments, block_ends, is_name, is_written, until


@dataclass(slots=True)
class Use:
    """What one function does with its names."""

    # Each declaration, and whether every use of the name in the function means it.
    declared: dict[str, list[tuple[Variable, bool]]] = field(default_factory=dict)
    writes: Counter[str] = field(default_factory=Counter)  # an `out` argument counts twice


class Usage:
    def __init__(self, items: list[Item]) -> None:
        """The last of `items` is the function that runs the shader."""
        self.functions = [item for item in items if isinstance(item, Function) and item.body]
        self.variables = [item for item in items if isinstance(item, Variable)]
        self.calls: dict[str, list[tuple[Function, list[list[str]]]]] = {}
        outs: dict[str, set[int]] = {"modf": {1}}
        for each in self.functions:
            listed = enumerate(each.parameters)
            outs.setdefault(each.name, set()).update(
                i for i, p in listed if is_qualified(p, "out", "inout")
            )
        self._uses = {id(each): self._survey(each, outs) for each in self.functions}
        self.writes = Counter(x for use in self._uses.values() for x in use.writes.elements())

    def of(self, function: Function) -> Use:
        return self._uses[id(function)]

    def set_once(self) -> list[tuple[Variable, list[str]]]:
        """Globals that keep their first value, with that value, in the order in which they get it.

        Initialisers that are not constant have moved to the start of the run, before all else.
        """
        once = {x.name: x for x in self.variables if self.writes[x.name] == 1 and not x.size}
        body = self.functions[-1].body
        return [
            (once[token], body[index + 2 : until(body, index)])
            for index, token in enumerate(body)
            if token in once and not once[token].value and body[index + 1] == "="
        ]

    def _survey(self, function: Function, outs: dict[str, set[int]]) -> Use:
        body, use = function.body, Use()
        first: dict[str, int] = {}
        for index, token in enumerate(body):
            first.setdefault(token, index)
            if token in outs and body[index + 1] == "(":
                given = arguments(body, index)
                self.calls.setdefault(token, []).append((function, given))
                for position in outs[token].intersection(range(len(given))):
                    use.writes.update(given[position] * 2)
            elif is_name(token) and is_written(body, index):
                use.writes[token] += 1
        for variable in function.parameters:
            use.declared.setdefault(variable.name, []).append((variable, True))
        ends = block_ends(body)
        for start, _, variables in declarations(body):
            for variable in variables:
                lasting = ends[start] == len(body) - 1 and first[variable.name] == start + 1
                use.declared.setdefault(variable.name, []).append((variable, lasting))
        return use
