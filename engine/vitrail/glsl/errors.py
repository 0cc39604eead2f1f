"""A driver's compile log, as a Problem in the user's own file, line and names."""

import re

from vitrail.glsl.shader import INLINE_PREFIX, Shader
from vitrail.glsl.sources import problem_at
from vitrail.glsl.tokens import LINES_PER_SOURCE
from vitrail.problem import Problem, suggest

_FORMS = (
    re.compile(r"(\d+):(\d+)\(\d+\): (?:preprocessor )?error: (.*)"),  # Mesa
    re.compile(r"(\d+)\((\d+)\) ?: (?:fatal )?error \w+: (.*)"),  # NVIDIA
    re.compile(r"ERROR: (\d+):(\d+): (?:error\(#\d+\) )?(.*)"),  # Apple, AMD, Intel, glslang
)
_UNKNOWN = re.compile(
    r"undeclared|undefined variable|no (?:matching )?(?:overloaded )?function", re.I
)
_QUOTED = re.compile(r"[`'\"](\w+)|identifier:? (\w+)")
_HOST_NAMES = {"vt_uv": "the pixel's coordinates", "vt_main": "main"}


def explain(log: str, shader: Shader) -> Problem:
    """The first error only: those after it mostly follow from it."""
    files = shader.files or (shader.path,)
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    for line in lines:
        if match := next(filter(None, (form.search(line) for form in _FORMS)), None):
            cause = _in_own_words(match[3], shader)
            source, number = divmod(int(match[2]), LINES_PER_SOURCE)
            return problem_at(cause, (source or int(match[1]), number), files)
    # A link error has no line.
    cause = next((line for line in lines if "error" in line.lower()), lines[-1] if lines else "")
    cause = re.sub(r"^(?:\(\d+\) : )?error(?: \w+)?: ", "", cause, flags=re.I)
    return Problem(_in_own_words(cause or "the driver refused it", shader), shader.path)


def _in_own_words(message: str, shader: Shader) -> str:
    def own(text: str) -> str:
        text = re.sub(rf"\b(?:{INLINE_PREFIX})?vt[UF]|\b{INLINE_PREFIX}", "", text)
        text = re.sub(r"\bvt_(?=Frag|TexCoord)", "gl_", text)
        return re.sub(r"\bvt_\w+", lambda name: _HOST_NAMES.get(name[0], name[0]), text)

    cause = (
        re.sub(r"`([^`']*)'", r'"\1"', own(message))
        .removeprefix("'' : ")
        .removesuffix("; candidates are:")
        .strip()
        .rstrip(".")
    )
    if "syntax error" in cause:
        return f'{cause}. Is a ";" or a bracket missing before it?'
    if _UNKNOWN.search(cause) and (quoted := _QUOTED.search(cause)):
        name = quoted[1] or quoted[2]
        text = own(" ".join(step.fragment + (step.vertex or "") for step in shader.passes))
        known = {*re.findall(r"\b[A-Za-z_]\w\w+", text), *shader.params} - {name}
        return f"{cause}.{suggest(name, sorted(known))}"
    return f"{cause}."
