"""The files that one shader is read from, numbered as `#line` numbers them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from vitrail import folders
from vitrail.glsl.tokens import HOST_SOURCE, Place, SourceError, scan
from vitrail.problem import Problem, suggest

MAX_FILE_BYTES = 4 << 20
MAX_FILES = HOST_SOURCE - 1
# The texts inside a Shadertoy export, numbered from FIRST_PART.
PARTS = ("Common", "Buffer A", "Buffer B", "Buffer C", "Buffer D", "Image")
FIRST_PART = HOST_SOURCE + 1

# Shaders share their includes, and passes their file.
_scan = lru_cache(maxsize=32)(scan)


class NoShader(Problem):
    """The file is sound, but only an include, a tab of Shadertoy's, or some other JSON."""


@dataclass(slots=True)
class Sources:
    files: list[Path]
    comments: dict[Place, str] = field(default_factory=dict)

    def lines(self, text: str, number: int) -> list[list[str]]:
        result = _scan(text, number)
        self.comments |= result.comments
        return result.lines

    def number(self, path: Path) -> int:
        known = [each.resolve() for each in self.files]
        if path.resolve() in known:
            return known.index(path.resolve())
        if len(known) >= MAX_FILES:
            raise Problem(f"it includes more than {MAX_FILES} files.", self.files[0])
        self.files.append(path)
        return len(known)

    def find_include(self, name: str, including: int, near: str) -> Path:
        beside = self.files[including if including < len(self.files) else 0].parent
        for folder in (beside, folders.INCLUDES):
            if found := find_file(folder, name):
                return found
        known = [
            each.name for folder in (beside, folders.INCLUDES) for each in folder.glob("*.glsl")
        ]
        cause = f'cannot find "{name}" beside this file or among the bundled includes.'
        raise SourceError(cause + suggest(name, known), near)

    def pictures(self, names: Sequence[str], notices: list[str]) -> tuple[Path, ...]:
        """The picture files beside the shader; none, and a notice, if any is missing."""
        found = [find_file(self.files[0].parent, name) for name in names]
        if None in found:
            notices.append(f'"{names[found.index(None)]}" is missing, so a stand-in is shown.')
            return ()
        return tuple(each for each in found if each)


def read(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise Problem("this is not a file.", path)
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Problem(f"a shader may be at most {MAX_FILE_BYTES >> 20} MB long.", path)
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise Problem(f"cannot read the file: {error.strerror}.", path) from None
    if "\0" in text.rstrip("\0"):
        raise Problem("this is not UTF-8 text. If it is a shader, save it as UTF-8.", path)
    return text.rstrip("\0")


def find_file(folder: Path, name: str) -> Path | None:
    """The file that `name` means on the systems where most shaders are written: any letter case."""
    path = folder / name.replace("\\", "/")
    try:
        if path.is_file():
            return path
        alike = (each for each in path.parent.iterdir() if each.name.lower() == path.name.lower())
        return next((each for each in alike if each.is_file()), None)
    except (OSError, ValueError):
        return None


def problem_at(cause: str, place: Place | None, files: Sequence[Path]) -> Problem:
    number, line = place or (HOST_SOURCE, 0)
    if number < min(len(files), HOST_SOURCE):
        return Problem(cause, files[number], line)
    if 0 <= number - FIRST_PART < len(PARTS):
        return Problem(f"{PARTS[number - FIRST_PART]}, line {line}: {cause}", files[0])
    return Problem(cause, files[0])
