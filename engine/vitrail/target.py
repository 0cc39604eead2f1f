"""Turns a command's TARGET (a show, a shader, a library name or a folder) into a show."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from vitrail import folders, tomlfile
from vitrail.bundled import load_cached
from vitrail.glsl.load import SUFFIXES
from vitrail.media.scenes import LOADERS as MEDIA_LOADERS
from vitrail.problem import Problem
from vitrail.show.board import Board
from vitrail.show.library import Library, Loader, fold, is_extra, stem
from vitrail.show.model import MAX_SCENES, Launch, Layer, Show, Unit
from vitrail.show.reading import Document, read_show
from vitrail.show.units import all_listed, listed, new_unit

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

    def board(self, clock: Callable[[], float], settings: Sequence[str] = ()) -> Board:
        board = Board(self.document.show, self.library, clock, self.document.cues)
        apply_settings(board, settings)
        return board


def apply_settings(board: Board, settings: Sequence[str]) -> None:
    """Applies each `ADDRESS=VALUE` of `--set`."""
    edits = board.history.edits
    for setting in settings:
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
    for folder in libraries:
        if not folder.is_dir():
            raise Problem("this library folder does not exist.", folder)
    imported = folders.documents() / "imported"
    return Library(base.resolve(), [*[base] * own, *libraries, imported, *BUNDLED], LOADERS)


def open_target(target: str | None, libraries: Sequence[Path] = ()) -> Opened:
    path = Path(os.path.expanduser(target)) if target else folders.DEMO  # noqa: PTH111 (Path's raises)
    if path.suffix.lower() == ".toml":
        path = path.resolve()
        text, library = tomlfile.read_text(path), library_for(path.parent, libraries)
        return Opened(read_show(text, path, library), library, path, text)
    if os.path.isdir(path):  # noqa: PTH112 (Path's raises on an overlong name)
        return _open_folder(path.resolve(), libraries)
    if os.path.isfile(path):  # noqa: PTH113
        library = library_for(path.parent, libraries)
        return open_shader(library, stem(path.name), str(library.base / path.name))
    library = library_for(Path.cwd(), libraries, own=False)
    return open_shader(library, str(target), locate_typed(library, str(target)))


def namesakes_here(name: str) -> list[str]:
    """Files in the working folder, which a command takes only with their endings."""
    found = (x for x in Path().glob("*.*") if x.suffix.lower() in (*LOADERS, ".toml"))
    return sorted(x.name for x in found if fold(x.stem) == fold(name))


def locate_typed(library: Library, name: str) -> str:
    if library.lacks(name) and (here := namesakes_here(name)):
        raise Problem(f'"{name}" is not in the library. For the file here, write "{here[0]}".')
    return library.locate(name, None)


def _playing(layer: Layer, scene: Unit) -> Layer:
    layer.launches = [Launch(scene)]
    return layer


def open_shader(library: Library, name: str, path: str) -> Opened:
    role = library.load(path).role
    bundled = library_for(folders.SCENES)
    scenes = [(each, bundled.find(each, "scene")) for each in SAMPLE_SCENES if role != "scene"]
    show = Show()
    for place, scene in enumerate(scenes[: 2 if role == "transition" else 1] or [(name, path)], 1):
        layer = Layer(f"/layer/layer-{place}")
        show.layers.append(_playing(layer, listed(layer, *scene)))
    if role == "effect":
        show.layers[0].effects.append(new_unit("/layer/layer-1/fx", name, path, []))
    elif role == "transition":
        show.master.transition = new_unit("/master/transition", name, path, [])
        show.values |= {"/layer/layer-1/side": "a", "/layer/layer-2/side": "b"}
        show.values["/master/crossfader"] = 0.5
    return Opened(Document(show), library)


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
            show = Show([_playing(layer, unit)], values={"/autopilot/on": True})
            return Opened(Document(show), library)
    raise Problem("this folder has no scene that can be loaded. `vitrail check` says why.", folder)
