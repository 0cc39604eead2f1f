"""Finds shaders and media by name, and keeps what has been loaded."""

import os
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from vitrail.glsl.shader import Role, Shader
from vitrail.problem import Problem, suggest
from vitrail.show.model import slug

MAX_DEPTH = 6
MAX_ENTRIES = 50_000
_NOT_LIBRARIES = ("node_modules", "site-packages", "__pycache__")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".tga")
FONTS = (".ttf", ".otf", ".ttc")
_A = {"scene": "a scene", "effect": "an effect", "transition": "a transition"}

Loader = Callable[[Path], Shader]


class Library:
    """The first of `folders` wins a clash. Nothing is read until it is asked for."""

    def __init__(self, base: Path, folders: Sequence[Path], loaders: Mapping[str, Loader]) -> None:
        self.base = base  # paths in the show start here
        self.folders = list(dict.fromkeys(folder.resolve() for folder in folders))
        self.loaders = loaders
        self.loaded: dict[str, Shader | Problem] = {}
        self.visited: set[str] = set()  # the folders that a scan has looked into

    @cached_property
    def index(self) -> dict[str, list[str]]:
        """Paths by folded name."""
        return self.scan()

    def scan(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in dict.fromkeys(path for folder in self.folders for path in self.files(folder)):
            index.setdefault(fold(stem(path)), []).append(path)
        return index

    def rescan(self) -> None:
        self.__dict__.pop("index", None)

    def forget_problems(self) -> None:
        for path in [path for path, each in self.loaded.items() if isinstance(each, Problem)]:
            del self.loaded[path]

    def names(self) -> list[str]:
        return sorted((stem(paths[0]) for paths in self.index.values()), key=str.casefold)

    def files(self, folder: Path) -> Iterator[str]:
        """Loadable files, shallowest first, so that the limits only ever cut off remote ones."""
        queue, seen = deque([(str(folder), 1)]), 0
        while queue and seen < MAX_ENTRIES:
            place, depth = queue.popleft()
            try:
                entries = sorted(os.scandir(place), key=lambda entry: entry.name.casefold())
            except OSError:
                continue
            seen += len(entries)
            self.visited.add(place)
            for entry in entries:
                if entry.name.startswith(".") or entry.name in _NOT_LIBRARIES:
                    continue
                if not entry.is_dir():
                    if _suffix(entry.name) in self.loaders:
                        yield entry.path
                elif depth < MAX_DEPTH:
                    queue.append((entry.path, depth + 1))

    def find(self, name: str, role: Role | None) -> str:
        """The path of a library entry. A file path is not a name, and is never opened."""
        paths = self.index.get(fold(name))
        if not paths:
            raise Problem(
                f'there is no {role or "entry"} "{name[:80]}" in the library.'
                + (suggest(stem(name), self.names()) or " `vitrail list` shows what there is.")
            )
        if len(paths) > 1:
            # A library's "Frosted Glass" must not capture a show's "frosted-glass".
            paths = sorted(paths, key=lambda path: (is_extra(path), self._distance(name, path)))
        if role and len(paths) > 1:
            for path in paths:
                if (shader := self.shader(path)) and shader.role == role:
                    return path
        return paths[0]

    def _distance(self, name: str, path: str) -> int:
        if stem(path).casefold() != name.casefold():
            return 2
        return int(stem(path) != name and not Path(path).is_relative_to(self.base))

    def locate(self, name: str, role: Role | None) -> str:
        """As `find`, but a show file or the command line may also give a path."""
        written = name.replace("\\", "/")
        if "/" not in written and (_suffix(name) not in self.loaders or fold(name) in self.index):
            return self.find(name, role)
        path = self.base / Path(written).expanduser()
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
            # A show made on another machine: the same file name, in any case, in this library.
            for found in self.index.get(fold(stem(written)), []):
                if _suffix(found) == _suffix(written):
                    return found
        return os.path.normpath(path)

    def load(self, path: str, role: Role | None = None) -> Shader:
        shader = self.shader(path)
        if shader is None:
            problem = self.loaded[path]
            assert isinstance(problem, Problem)
            raise Problem(*problem.args)
        if role and shader.role != role:
            raise Problem(f'"{stem(path)}" is {_A[shader.role]}, not {_A[role]}.')
        return shader

    def shader(self, path: str) -> Shader | None:
        if path not in self.loaded:
            try:
                self.loaded[path] = self.read(path)
            except Problem as problem:
                self.loaded[path] = problem
        shader = self.loaded[path]
        return shader if isinstance(shader, Shader) else None

    def read(self, path: str) -> Shader:
        """The file as it is now, whatever was loaded before."""
        if not os.path.isfile(path):  # noqa: PTH113
            raise Problem("there is no such file.", path)
        if _suffix(path) not in self.loaders:
            raise Problem(f"Vitrail reads only {' '.join(sorted(self.loaders))} files.", path)
        return self.loaders[_suffix(path)](Path(path))


def stem(name: str) -> str:
    """A file's library name."""
    file = name.replace("\\", "/").rpartition("/")[2]
    return file.rpartition(".")[0] or file


def is_extra(path: str) -> bool:
    """A picture or a font. A shader's preview or texture must not capture the shader's name."""
    return _suffix(path) in (*PICTURES, *FONTS)


def fold(name: str) -> str:
    # macOS stores names decomposed, and people type them composed.
    return unicodedata.normalize("NFC", slug(name) if "/" not in name else name).casefold()


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()  # noqa: PTH122 (far quicker, for a large library)
