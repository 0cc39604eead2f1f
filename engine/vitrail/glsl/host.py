"""What a format provides to a file's code, and how the uniforms that the file declares are fed."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from vitrail.glsl import declared
from vitrail.glsl.conversions import convert
from vitrail.glsl.dialect import FUNCTIONS, modern_outline, original, safe
from vitrail.glsl.preprocess import Preprocessor
from vitrail.glsl.shader import Buffer, Pass, Role, Sampler, Shader, Signal, Uniform
from vitrail.glsl.sources import Sources
from vitrail.glsl.syntax import Item, Variable, is_qualified
from vitrail.glsl.tokens import Place, SourceError, is_written, like, place_of
from vitrail.param import Param

_RETIRED = {f"gl_{name}": f"vt_{name}" for name in ("FragColor", "FragData", "TexCoord")}
_ASPECT = Uniform("vt_aspect", "float", ("aspect",))
_SAMPLERS: tuple[Literal["sampler2D", "samplerCube", "sampler3D"], ...] = (
    "sampler2D",
    "samplerCube",
    "sampler3D",
)
_PICTURE = re.compile(
    r'"([^"]+\.(?:png|jpe?g|webp))"|([^\s="]+\.(?:png|jpe?g|webp))', re.IGNORECASE
)


@dataclass(slots=True)
class Host:
    """What a format provides. Each entry counts only where the code uses it and has none itself."""

    sources: Sources
    uniforms: dict[str, Uniform] = field(default_factory=dict)
    samplers: dict[str, Sampler] = field(default_factory=dict)
    library: str = ""  # GLSL
    aliases: Mapping[str, str] = field(default_factory=dict)
    unset: float = 0.0  # where a float starts that is declared with no default
    params: dict[str, Param] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def provide(self, name: str, type: str, *signals: Signal, length: int = 0) -> None:
        self.uniforms[name] = Uniform(name, type, signals, length)

    def code(self, text: str, number: int = 0, macros: Mapping[str, str] = {}) -> list[Item]:
        reader = Preprocessor(self.sources)
        reader.define(macros)
        reader.feed(text, number)
        return self.outline(reader.tokens)

    def outline(self, tokens: list[str]) -> list[Item]:
        aliases, types = {**_RETIRED, **self.aliases}, self.types()
        if any(t == "gl_FragCoord" and is_written(tokens, i) for i, t in enumerate(tokens)):
            aliases["gl_FragCoord"] = "vt_FragCoord"
        return convert(modern_outline(tokens, {*map(original, types)}, aliases), types)

    def types(self) -> dict[str, str]:
        """Of the names that the host declares."""
        uniforms = {**declared.EVERYWHERE, **self.uniforms}.items()
        types = {safe(name): each.type + "[]" * bool(each.length) for name, each in uniforms}
        return types | {safe(name): each.type for name, each in self.samplers.items()}

    def shader(
        self, format: str, role: Role, steps: Sequence[Pass], buffers: Collection[Buffer] = ()
    ) -> Shader:
        pictures = [file for step in steps for each in step.samplers for file in each.files]
        files: dict[Path, None] = dict.fromkeys([*self.sources.files, *pictures])
        return Shader(
            self.sources.files[0],
            format,
            role,
            tuple(steps),
            self.params,
            buffers=tuple(buffers),
            files=tuple(files),
            notices=tuple(dict.fromkeys(self.notices)),
        )

    def take_uniforms(self, items: list[Item]) -> list[Item]:
        """`items` without the uniforms that can be fed, which the host now provides."""
        result: list[Item] = []
        on_line = Counter[Place | None]()
        for item in items:
            if item.name in self.aliases.values() and is_qualified(
                item, "varying", "in", "out", "uniform"
            ):
                continue
            if not isinstance(item, Variable) or not is_qualified(item, "uniform"):
                result.append(item)
                continue
            place = place_of(item.name)
            comment = self.sources.comments.get(place, "") if place else ""
            if "sampler" in item.type:
                self._take_sampler(item, comment)
            elif not self._take_value(item, comment, on_line[place]):
                identity = [item.type, "(", "1", ")"] * (item.type[:3] == "mat" and not item.size)
                result.append(replace(item, qualifiers=[], value=item.value or identity))
                if not item.value:
                    self.notices.append(f'Nothing can set the uniform "{original(item.name)}".')
            on_line[place] += 1
        return result

    def with_inputs(self, step: Pass, free: set[str]) -> Pass:
        """`step` with the uniforms and samplers among the names that its text leaves undeclared."""
        spelt = {original(name): str(name) for name in sorted(free - FUNCTIONS, key=len)}

        def respelt(signal: Signal) -> Signal:
            side, _, sampler = str(signal).partition(":")
            if side not in ("width", "height") or not sampler:
                return signal
            return f"{side}:{spelt.setdefault(sampler, safe(sampler))}"

        uniforms = tuple(
            replace(each, name=spelt[name], signals=tuple(map(respelt, each.signals)))
            for name, each in {
                **declared.EVERYWHERE,
                _ASPECT.name: _ASPECT,
                **self.uniforms,
            }.items()
            if name in spelt and name not in self.samplers
        )
        samplers = (
            replace(s, name=spelt[name]) for name, s in self.samplers.items() if name in spelt
        )
        return replace(step, uniforms=uniforms, samplers=tuple(samplers))

    def _take_value(self, item: Variable, comment: str, position: int) -> bool:
        name, type = original(item.name), str(item.type)
        known = self.uniforms.get(name)
        if known and (known.type, bool(known.length)) == (type, bool(item.size)):
            return True
        if item.size:
            return False
        if (signals := declared.by_habit(name, type)) and not declared.has_default(comment, type):
            self.provide(name, type, *signals)
            return True
        param = declared.parameter(
            like(item.name, name), type, item.value, comment, position, self.unset
        )
        if param:
            self.params[name] = param
            self.uniforms[name] = declared.uniform_for(name, type, param)
        return param is not None

    def _take_sampler(self, item: Variable, comment: str) -> None:
        name = original(item.name)
        if item.size or item.type not in _SAMPLERS:
            raise SourceError(f'"{name}" must be one of: {", ".join(_SAMPLERS)}.', item.name)
        type = _SAMPLERS[_SAMPLERS.index(item.type)]
        if name not in self.samplers or self.samplers[name].type != type:
            named = _PICTURE.search(comment)
            files = self.sources.pictures([named[1] or named[2]], self.notices) if named else ()
            source: Literal["image", "picture"] = "image" if type == "sampler2D" else "picture"
            self.samplers[name] = Sampler(name, source, name, files, type, repeat=True)
