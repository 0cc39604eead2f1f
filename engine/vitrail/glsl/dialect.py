"""Words that meant something else in the GLSL that a file was written for."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise

from vitrail.glsl.syntax import Item, outline
from vitrail.glsl.tokens import SourceError, check_brackets, closing, is_name, like, until, word_set

# Stands before a name of the user's that GLSL 330, some driver or the host has taken.
MARK = "vtU"
FUNCTION_MARK = "vtF"
# Stands before a built-in that was called by its old name, so is not the user's function.
BUILT_IN = "vt_built_in_"

_VECTORS = [f"{kind}vec{size}" for kind in ("", "i", "u", "b") for size in "234"]
_MATRICES = [f"mat{columns}{rows}" for columns in "234" for rows in ("", "x2", "x3", "x4")]
VALUE_TYPES = frozenset(("float", "int", "uint", "bool", *_VECTORS, *_MATRICES))

# In GLSL 110 and WebGL 1 already.
OLD_FUNCTIONS = word_set("""
    radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor
    ceil fract mod min max clamp mix step smoothstep length distance dot cross normalize faceforward
    reflect refract matrixCompMult lessThan lessThanEqual greaterThan greaterThanEqual equal
    notEqual any all not dFdx dFdy fwidth
""")
# Came later, or only to some drivers, so files bring their own.
NEW_FUNCTIONS = word_set("""
    sinh cosh tanh asinh acosh atanh trunc round roundEven modf isnan isinf floatBitsToInt
    floatBitsToUint intBitsToFloat uintBitsToFloat outerProduct transpose determinant inverse
    texture textureSize textureProj textureLod textureOffset texelFetch texelFetchOffset textureGrad
    textureLodOffset textureProjLod textureGradOffset noise1 noise2 noise3 noise4 fma frexp ldexp
    bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse packHalf2x16
    unpackHalf2x16 packUnorm2x16 unpackUnorm2x16 packSnorm2x16 unpackSnorm2x16 packUnorm4x8
    unpackUnorm4x8 textureGather
""")
FUNCTIONS = OLD_FUNCTIONS | NEW_FUNCTIONS
# GLSL's, of any version, and `run`, which is the host's in a fused program.
_RESERVED = word_set("""
    common partition active asm class union enum typedef template this packed goto inline noinline
    volatile public static extern external interface long short double half fixed unsigned superp
    input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 filter sizeof cast namespace
    using row_major sample patch subroutine precise coherent restrict readonly writeonly resource
    buffer shared image1D image2D image3D imageCube run
""")
# Keywords in 330, and names where a file declares them.
_EITHER = word_set("flat smooth noperspective centroid layout switch case default uint")
_EITHER |= {name for name in _MATRICES if "x" in name}
_PRECISIONS = frozenset(("lowp", "mediump", "highp"))
OLD_CALLS = {
    f"texture{shape}{kind}{vendor}": f"texture{kind}"
    for shape in ("2D", "3D", "Cube")
    for kind in ("", "Lod", "Proj", "ProjLod", "Grad")
    for vendor in ("", "EXT", "ARB")
}
_VALID = re.compile(r"\w+|[\d.][\w.+-]*|[-+*/%<>=!&|^~?:;,()\[\]{}]+", re.ASCII)
_FLOAT_SUFFIX = re.compile(r"(\d+)[fF]|([\d.]+(?:[eE][-+]?\d+)?)(?:lf|LF)")


def original(name: str) -> str:
    return str(name).removeprefix(MARK)


def safe(name: str) -> str:
    """How a variable's name is spelt in 330, as far as the name alone decides."""
    taken = name in _RESERVED or name in FUNCTIONS or name.startswith(("_", "vt_", MARK))
    return MARK + name if taken else name


def modern_outline(
    tokens: list[str], given: Collection[str], aliases: Mapping[str, str]
) -> list[Item]:
    """The outline of preprocessed text in 330's words. The host declares the names `given`."""
    distinct = set(tokens)
    if stray := {token for token in distinct if not _VALID.fullmatch(token)}:
        token = next(token for token in tokens if token in stray)
        shown = token[:20] if token.isprintable() else ascii(token[:20])[1:-1]
        raise SourceError(f'"{shown}" has no meaning in GLSL outside a comment.', token)
    check_brackets(tokens)
    declared = {b for a, b in pairwise(tokens) if a in VALUE_TYPES or a == "void"}
    spelling = {name: safe(name) for name in distinct if is_name(name)}
    spelling |= {name: MARK + name for name in _EITHER & {*declared, *given}}
    for token in distinct:
        if match := _FLOAT_SUFFIX.fullmatch(token):
            spelling[token] = match[2] or f"{match[1]}."
    spelling = {old: new for old, new in spelling.items() if old != new} | dict(aliases)
    result: list[str] = []
    index = 0
    while index < len(tokens):
        token, called = tokens[index], tokens[index + 1 : index + 2] == ["("]
        if token == "precision" and _PRECISIONS.intersection(tokens[index + 1 : index + 2]):
            index = until(tokens, index)
        elif token == "layout" and called and token not in spelling:
            index = closing(tokens, index + 1)
        elif called and token in OLD_CALLS and token not in declared:
            result.append(like(token, BUILT_IN + OLD_CALLS[token]))
        elif token in spelling and not (called and token in FUNCTIONS):
            result.append(like(token, spelling[token]))
        elif token not in _PRECISIONS:
            result.append(token)
        index += 1
    return _without_repeats(outline(result))


def _without_repeats(items: list[Item]) -> list[Item]:
    """Converters that join several passes into one file leave the same definition in it twice."""
    counts = Counter(item.name for item in items)
    unique = {
        tuple(item.tokens()) if counts[item.name] > 1 else item.name: item for item in items[::-1]
    }
    kept = set(map(id, unique.values()))
    return [item for item in items if id(item) in kept]
