"""Turns a command's TARGET (a show, a shader, a library name or a folder) into a show."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, filterfalse, islice
from pathlib import Path

from vitrail import folders, settings, tomlfile
from vitrail.bundled import load_cached
from vitrail.glsl.load import SUFFIXES
from vitrail.glsl.shader import Role
from vitrail.glsl.sources import NoShader
from vitrail.media.scenes import LOADERS as MEDIA_LOADERS
from vitrail.problem import Problem
from vitrail.show.board import Board
from vitrail.show.library import Library, Loader, fold, is_extra, stem
from vitrail.show.model import MAX_SCENES, Launch, Layer, Show
from vitrail.show.reading import Document, is_show, read_show
from vitrail.show.units import all_listed, listed, new_unit

log = logging.getLogger(__name__)

LOADERS: dict[str, Loader] = dict.fromkeys(SUFFIXES, load_cached) | MEDIA_LOADERS
BUNDLED = (folders.SCENES, folders.SHADERS / "effects", folders.SHADERS / "transitions")
# What an effect or a transition is shown on when it is played alone.
SAMPLE_SCENES = ("mandelbrot", "gradient")


@dataclass
class Opened:
    document: Document
    library: Library
    path: Path | None = None  # of the show file, if the target is one
    text: str = ""

    def board(self, clock: Callable[[], float], sets: Sequence[str] = ()) -> Board:
        board = Board(self.document.show, self.library, clock, self.document.cues)
        board.current_cue = self.document.current_cue
        apply_settings(board, sets)
        return board


def apply_settings(board: Board, sets: Sequence[str]) -> None:
    """Applies each `ADDRESS=VALUE` of `--set`."""
    edits = board.history.edits
    for setting in sets:
        address, has_value, value = setting.partition("=")
        board.set(f"/{address.strip().lstrip('/')}", value if has_value else None, "--set")
    # The show starts as it was set, with no fade to get there.
    board.schedule.run(float("inf"))
    board.show.glides.clear()
    for layer in board.show.chains:
        layer.launches = [Launch(each.scene) for each in layer.launches[-1:]]
        layer.effects = layer.staying
    board.history.clear()
    board.restructured()
    board.history.edits = edits


def library_for(base: Path, libraries: Sequence[Path] = (), own: bool = True) -> Library:
    """The show's folder (if `own`), then the user's libraries and imports, then what is bundled."""
    imported = folders.documents() / "imported"
    return Library(base.resolve(), [*[base] * own, *libraries, imported, *BUNDLED], LOADERS)


def check_libraries(libraries: Sequence[Path]) -> None:
    """One that the settings name may be on a disk that stayed at home, which stops no show."""
    for folder in filterfalse(os.path.isdir, libraries):
        if folder not in settings.load().libraries:
            raise Problem("this library folder does not exist.", folder)
        log.warning("%s: this library folder, from %s, is not there.", folder, settings.path())


def path_of(target: str | None) -> Path | None:
    """The file or folder that a typed TARGET means, or None for a library name.

    In the working folder a show, a shader or a folder wins over the library, with or without its
    ending. What `render` and `bench` write, which is often named after its scene, does not.
    A folder with one show, and no shader beside it, means that show.
    """
    path = _typed_path(target)
    if path and os.path.isdir(path) and len(shows := _shows_in(path)) == 1:  # noqa: PTH112
        beside = (x for x in path.glob("[!.]*") if x.suffix.lower() in SUFFIXES)
        return path if any(map(_is_shader, beside)) else shows[0]
    return path


def _shows_in(folder: Path) -> list[Path]:
    found = []
    for path in sorted(folder.glob("[!.]*.toml")):
        with suppress(Problem):
            found += [path] * is_show(tomlfile.read_text(path))
    return found


def _typed_path(target: str | None) -> Path | None:
    if not target:
        return folders.DEMO
    typed = Path(os.path.expanduser(target))  # noqa: PTH111 (Path's raises)
    is_name = typed.name == target and target[0] != "."
    if not is_name or typed.suffix.lower() == ".toml" or os.path.isfile(typed):  # noqa: PTH113
        return typed
    library, wanted = library_for(Path(), own=False), fold(target)
    here = sorted(x for x in Path().glob("[!.]*") if wanted in (fold(x.name), fold(x.stem)))
    here.sort(key=lambda x: target not in (x.name, x.stem))
    files = [x for x in here if x.is_file()]
    places = [x for x in here if x.is_dir() and fold(x.name) == wanted]
    own = chain(
        (x for x in files if x.suffix.lower() == ".toml" and is_show(tomlfile.read_text(x))),
        (x for x in files if x.suffix.lower() in SUFFIXES and _is_shader(x)),
        (x for x in places if not all(map(is_extra, library.files(x)))),
    )
    others = (*places, *(x for x in files if x.suffix.lower() in (".toml", *LOADERS)))
    return next(own, None) or (others[0] if others and library.lacks(target) else None)


def _is_shader(path: Path) -> bool:
    """Even a broken one, but not an include or some other JSON."""
    with suppress(Problem):
        try:
            load_cached(path)
        except NoShader:
            return False
    return True


def open_target(target: str | None, libraries: Sequence[Path] = ()) -> Opened:
    check_libraries(libraries)
    path = path_of(target)
    if path and path.suffix.lower() == ".toml":
        return open_show(path, libraries)
    if path and os.path.isdir(path):  # noqa: PTH112 (Path's raises on an overlong name)
        return _open_folder(path.resolve(), libraries)
    if path and os.path.isfile(path):  # noqa: PTH113
        library = library_for(path.parent, libraries)
        file = str(library.base / path.name)
        return open_shader(library, stem(file), file)
    library = library_for(Path.cwd(), libraries, own=False)
    return open_shader(library, str(target), library.locate(str(target), None))


def open_show(path: Path, libraries: Sequence[Path]) -> Opened:
    path = path.resolve()
    text, library = tomlfile.read_text(path), library_for(path.parent, libraries)
    return Opened(read_show(text, path, library), library, path, text)


def open_shader(library: Library, name: str, path: str) -> Opened:
    role, bundled = library.load(path).role, library_for(folders.SCENES)
    samples = ((each, bundled.find(each, "scene")) for each in SAMPLE_SCENES)
    return Opened(Document(showing(role, name, path, samples)), library)


def showing(role: Role, name: str, path: str, samples: Iterable[tuple[str, str]]) -> Show:
    """A scene alone, an effect on the first sample, or a transition half-way to the second."""
    show = Show()
    scenes = [(name, path)] if role == "scene" else islice(samples, 1 + (role == "transition"))
    for place, scene in enumerate(scenes, 1):
        show.layers.append(layer := Layer(f"/layer/layer-{place}"))
        layer.launches = [Launch(listed(layer, *scene))]
    if role == "effect":
        show.layers[0].effects.append(new_unit("/layer/layer-1/fx", name, path, []))
    elif role == "transition":
        show.master.transition = new_unit("/master/transition", name, path, [])
        show.values |= {"/layer/layer-1/side": "a", "/layer/layer-2/side": "b"}
        show.values["/master/crossfader"] = 0.5
    return show


def _open_folder(folder: Path, libraries: Sequence[Path]) -> Opened:
    """One layer that lists every file, under the autopilot. It skips what is not a scene."""
    library = library_for(folder, libraries)
    layer = Layer("/layer/layer-1")
    files = list(library.files(folder))
    # Beside shaders, pictures are their textures and previews.
    if any(Path(path).suffix.lower() in SUFFIXES for path in files):
        files = [path for path in files if not is_extra(path)]
    all_listed(layer, ((stem(path), path) for path in files[:MAX_SCENES]))
    for unit in layer.scenes:
        if (shader := library.shader(unit.path)) and shader.role == "scene":
            layer.launches = [Launch(unit)]
            return Opened(Document(Show([layer], values={"/autopilot/on": True})), library)
    if shows := _shows_in(folder):
        raise Problem("its folder has no scene, so give the path of this show.", shows[0])
    raise Problem("this folder has no scene that can be loaded. `vitrail check` says why.", folder)
