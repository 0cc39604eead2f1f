"""Keeps bundled shaders parsed on disk, since a show names dozens and parsing delays its start."""

import hashlib
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path

from vitrail import folders, glsl, param
from vitrail.glsl.load import load_shader
from vitrail.glsl.shader import Shader
from vitrail.show.library import is_bundled


def load_cached(path: Path) -> Shader:
    """A user's own shader is always read, since any new file near it can change what it means."""
    if not is_bundled(path):
        return load_shader(path)
    kept = folders.cache() / "bundled" / f"{path.parent.name}-{path.name}.pickle"
    # A torn or outdated entry can raise anything.
    with suppress(Exception), kept.open("rb") as file:
        files, stamp = pickle.load(file)
        if files[0] == path and stamp == _stamp(files):
            found: Shader = pickle.load(file)
            return found
    shader = load_shader(path)
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps((shader.files, _stamp(shader.files))) + pickle.dumps(shader))
    return shader


def _stamp(files: tuple[Path, ...]) -> str:
    return _code_stamp() + digest((files[0].parent, *files))


@cache
def _code_stamp() -> str:
    return digest((Path(param.__file__), *sorted(Path(glsl.__file__).parent.glob("*.py"))))


def digest(files: tuple[Path, ...]) -> str:
    """Changes when any of them does. Raises OSError."""
    stamps = [(each.st_mtime_ns, each.st_size) for each in map(Path.stat, files)]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()
