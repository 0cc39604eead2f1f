"""Any shader file as a `Shader`. The format is recognised by the content, not the name."""

import re
from pathlib import Path

from vitrail.glsl import isf, plain, shadertoy
from vitrail.glsl.host import Host
from vitrail.glsl.inline import with_inline
from vitrail.glsl.isf_header import find_header
from vitrail.glsl.link import Linked
from vitrail.glsl.shader import Shader
from vitrail.glsl.sources import NoShader, Sources, problem_at, read
from vitrail.glsl.syntax import Function
from vitrail.glsl.tokens import SourceError
from vitrail.problem import Problem

SUFFIXES = frozenset((".fs", ".frag", ".glsl", ".fsh", ".isf", ".shadertoy", ".json"))
# Comes along when code is copied from a README or a chat.
_FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)
_JSON = re.compile(r"(?:\s|//[^\n]*\n)*+[\[{]")


def load_shader(path: Path) -> Shader:
    """Raises Problem. What only a compiler can find is left to `glsl.errors.explain`."""
    return load_text(read(path), path)


def load_text(text: str, path: Path) -> Shader:
    """As `load_shader`, for text that need not be saved. Includes are looked for beside `path`."""
    sources = Sources([path])
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = _FENCE.sub("", text)
    try:
        return with_inline(*_recognise(text, sources))
    except SourceError as error:
        raise problem_at(str(error), error.place, sources.files) from None
    except RecursionError:
        raise Problem("its brackets are nested too deeply.", path) from None


def _recognise(text: str, sources: Sources) -> tuple[Shader, Linked]:
    path = sources.files[0]
    if _JSON.match(text):
        return shadertoy.load_export(text, sources)
    if header := find_header(text, path):
        return isf.load(header, text, sources)
    # Not from the preprocessed text, which a Common tab and Shadertoy's own macros would change.
    words = {token for line in sources.lines(text, 0) for token in line}
    if "mainImage" in words and words.isdisjoint(("main", "transition")):
        return shadertoy.load_pasted(text, sources)
    host = Host(sources)
    # A pasted `mainImage` is often given a `main`, and no declarations.
    shadertoy.provide_uniforms(host)
    items = host.code(text)
    functions = {item.name for item in items if isinstance(item, Function)}
    if "main" in functions:
        shadertoy.mend_conversion(host, items)
        return plain.load(host, items, text)
    if "transition" in functions and not ("mainImage" in functions and "progress" not in words):
        return plain.load_transition(host, items)
    if "mainImage" in functions:
        return shadertoy.load_pasted(text, sources)
    raise NoShader('this is no shader: it has no "main", "mainImage" or "transition".', path)
