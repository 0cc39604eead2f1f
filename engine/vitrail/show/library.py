"""Finds shaders and media by name, and keeps what has been loaded."""

import os
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from vitrail import folders
from vitrail.glsl.shader import Role, Shader
from vitrail.problem import Problem, suggest
from vitrail.show.model import slug

MAX_DEPTH = 6
MAX_ENTRIES = 50_000
# A name that is not Unicode could be neither sent to a console nor written in a show.
_HIDDEN = re.compile(r"^\.|^(node_modules|site-packages|__pycache__)$|[\ud800-\udfff]")
# No folder, drive, stream or device on any system, and nothing hidden.
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]|^(con|prn|aux|nul|com\d|lpt\d) *\.', re.I)
# Every folder of Shadertoy tabs has one. Our own folder of imports is no shader's name.
_IMAGE_TAB = re.compile(r"(?:^|/)(?!(?:\.\.?|~|imported)/)([^/]+)/image\.(?:glsl|frag)$", re.I)
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".tga")
FONTS = (".ttf", ".otf", ".ttc")
_A = {"scene": "a scene", "effect": "an effect", "transition": "a transition"}

Loader = Callable[[Path], Shader]


class Library:
    """The first of `folders` wins a clash. Nothing is read until it is asked for."""

    def __init__(self, base: Path, places: Sequence[Path], loaders: Mapping[str, Loader]) -> None:
        self.base = base  # paths in the show start here
        self.folders = list(dict.fromkeys(folder.resolve() for folder in places))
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
            for name in set(map(fold, {stem(path), file_stem(path)})):
                index.setdefault(name, []).append(path)
        return index

    def rescan(self) -> None:
        self.__dict__.pop("index", None)

    def forget_problems(self) -> None:
        for path in [path for path, x in self.loaded.copy().items() if isinstance(x, Problem)]:
            self.loaded.pop(path, None)

    def names(self) -> list[str]:
        return sorted({stem(paths[0]) for paths in self.index.values()}, key=str.casefold)

    def paths(self) -> list[str]:
        """Each once, and those of one name in the order in which they win."""
        named = ((name, path) for name, same in self.index.items() for path in same)
        return [path for name, path in named if name != "image" or fold(stem(path)) == name]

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
                if _HIDDEN.search(entry.name):
                    continue
                # Unlike the entry's own test, this takes a loop of links for no folder.
                if not (os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()):  # noqa: PTH112
                    if _suffix(entry.name) in self.loaders:
                        yield entry.path
                elif depth < MAX_DEPTH:
                    queue.append((entry.path, depth + 1))

    def find(self, name: str, role: Role | None) -> str:
        """The path of a library entry. A file path is not a name, and is never opened."""
        paths = self.index.get(fold(name))
        if not paths:
            raise Problem(self.unknown(name, role))
        if len(paths) > 1:
            # A library's "Frosted Glass" must not capture a show's "frosted-glass".
            paths = sorted(paths, key=lambda path: (is_extra(path), self._distance(name, path)))
        if role and len(paths) > 1:
            for path in paths:
                if (shader := self.shader(path)) and shader.role == role:
                    return path
        return paths[0]

    def unknown(self, name: str, role: Role | None) -> str:
        mend = suggest(stem(name), self.names()) or " `vitrail list` shows what there is."
        return f'there is no {role or "entry"} "{name[:80]}" in the library.{mend}'

    def _distance(self, name: str, path: str) -> int:
        if stem(path).casefold() != name.casefold():
            return 2
        return int(stem(path) != name and not Path(path).is_relative_to(self.base))

    def lacks(self, name: str) -> bool:
        """Whether `name` is no path, and the library has nothing of that name."""
        return not self._is_path(name) and fold(name) not in self.index

    def locate(self, name: str, role: Role | None) -> str:
        """As `find`, but a show file or the command line may also give a path."""
        if not self._is_path(name):
            return self.find(name, role)
        written = name.replace("\\", "/")
        # These are quicker than Path's, and raise on no user or length.
        path = os.path.normpath(os.path.join(self.base, os.path.expanduser(written)))  # noqa: PTH111, PTH118
        if os.path.isfile(path):  # noqa: PTH113
            return path
        # A show made on another machine: the user's own file whose path ends most like this one.
        namesakes = (x for x in self.index.get(fold(stem(written)), []) if not is_bundled(x))
        alike = {x: _shared_ending(x, written) for x in namesakes}
        return max((x for x in alike if alike[x]), key=alike.__getitem__, default=path)

    def _is_path(self, name: str) -> bool:
        if "/" in name or "\\" in name or name in (".", ".."):
            return True
        return _suffix(name) in self.loaders and fold(name) not in self.index

    def load(self, path: str, role: Role | None = None) -> Shader:
        shader = self._loaded(path)
        if isinstance(shader, Problem):
            raise type(shader)(*shader.args)
        if role and shader.role != role:
            raise Problem(f'"{stem(path)}" is {_A[shader.role]}, not {_A[role]}.')
        return shader

    def shader(self, path: str) -> Shader | None:
        shader = self._loaded(path)
        return shader if isinstance(shader, Shader) else None

    def _loaded(self, path: str) -> Shader | Problem:
        # A thread may be reading a show while the desk forgets a file, so it is looked up once.
        if (found := self.loaded.get(path)) is None:
            try:
                found = self.read(path)
            except Problem as problem:
                found = problem
            found = self.loaded.setdefault(path, found)
        return found

    def read(self, path: str) -> Shader:
        """The file as it is now, whatever was loaded before."""
        if os.path.isdir(path):  # noqa: PTH112
            raise Problem(
                "this is a folder. Name a file in it: of Shadertoy tabs, the Image.", path
            )
        if not os.path.isfile(path):  # noqa: PTH113
            raise Problem("there is no such file.", path)
        if _suffix(path) not in self.loaders:
            raise Problem(f"Vitrail reads only {' '.join(sorted(self.loaders))} files.", path)
        return self.loaders[_suffix(path)](Path(path))


def stem(name: str) -> str:
    """A file's library name. Shadertoy tabs go by their folder's, and answer to `Image` too."""
    own = file_stem(name)
    tab = own.lower() == "image" and _IMAGE_TAB.search(name.replace("\\", "/"))
    return tab[1] if tab else own


def file_stem(name: str) -> str:
    file = name.replace("\\", "/").rpartition("/")[2]
    return file.rpartition(".")[0] or file


def check_file_name(name: str) -> None:
    """For a new file, with its ending, that a message asks for."""
    if _UNSAFE.search(name) or len(name.encode(errors="replace")) > 200:
        raise Problem(f'"{name[:80]}" cannot be a file\'s name on every system. Rename it.')


def is_extra(path: str) -> bool:
    """A picture or a font. A shader's preview or texture must not capture the shader's name."""
    return _suffix(path) in (*PICTURES, *FONTS)


def is_bundled(path: str | Path) -> bool:
    return any(map(Path(path).is_relative_to, (folders.SCENES, folders.SHADERS)))


def _shared_ending(path: str, written: str) -> int:
    ends = (map(fold, reversed(Path(each).parts)) for each in (path, written))
    return sum(takewhile(bool, map(str.__eq__, *ends)))


def fold(name: str) -> str:
    # macOS stores names decomposed, and people type them composed, or in full-width letters.
    return unicodedata.normalize("NFKC", slug(name) if "/" not in name else name).casefold()


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()  # noqa: PTH122 (far quicker, for a large library)
