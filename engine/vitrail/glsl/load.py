"""Any shader file as a `Shader`. The format is recognised by the content, not the name."""

from pathlib import Path

from vitrail.glsl import isf, plain
from vitrail.glsl.inline import with_inline
from vitrail.glsl.isf_header import find_header
from vitrail.glsl.link import Host, Linked
from vitrail.glsl.preprocess import Preprocessor
from vitrail.glsl.shader import Shader
from vitrail.glsl.sources import Sources, problem_at, read
from vitrail.glsl.syntax import Function
from vitrail.glsl.tokens import SourceError
from vitrail.problem import Problem

SUFFIXES = frozenset((".fs", ".frag", ".glsl", ".fsh", ".isf", ".shadertoy", ".json"))


def load_shader(path: Path) -> Shader:
    """Raises Problem. What only a compiler can find is left to `glsl.errors.explain`."""
    return load_text(read(path), path)


def load_text(text: str, path: Path) -> Shader:
    """As `load_shader`, for text that need not be saved. Includes are looked for beside `path`."""
    sources = Sources([path])
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        return with_inline(*_recognise(text, sources))
    except SourceError as error:
        raise problem_at(str(error), error.place, sources.files) from None
    except RecursionError:
        raise Problem("its brackets are nested too deeply.", path) from None


def _recognise(text: str, sources: Sources) -> tuple[Shader, Linked]:
    if header := find_header(text, sources.files[0]):
        return isf.load(header, text, sources)
    host, reader = Host(sources), Preprocessor(sources)
    reader.define({})
    reader.feed(text, 0)
    items = host.outline(reader.tokens)
    functions = {item.name for item in items if isinstance(item, Function)}
    if "main" in functions:
        return plain.load(host, items, text)
    if "transition" in functions:
        return plain.load_transition(host, items)
    raise Problem(
        'this is no shader: it has no "main", "mainImage" or "transition".', sources.files[0]
    )
