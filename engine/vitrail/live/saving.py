"""Writes a show to its file, and copies what it uses into its folder. It runs in a thread."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from vitrail import tomlfile, tomlwrite
from vitrail.glsl.shader import Role
from vitrail.live.showfile import ShowFile, read_again
from vitrail.problem import Problem
from vitrail.show import fields
from vitrail.show.library import Library, file_stem, fold, is_bundled, stem
from vitrail.show.model import Cue, Show, Unit, copied, unused
from vitrail.show.writing import Namer, show_data


def save(show: Show, cues: Sequence[Cue], old: ShowFile, path: Path, library: Library) -> ShowFile:
    """`library` is the one that the saved show will open with. Raises OSError or Problem."""
    written = read_again(old.parts()[0] | {"cue": []}, library)
    data = show_data(
        show, cues, library, _namer(library, show), written.show if written else Show()
    )
    text = tomlwrite.merged(old.text, data, old.layer_ids)
    content = text.encode("utf-8", "surrogateescape")
    if len(content) > tomlfile.MAX_BYTES:
        raise Problem(f"it would be past the limit of {tomlfile.MAX_BYTES >> 20} MiB.", path)
    if path.exists() and tomlfile.read_text(path).strip() not in (old.text.strip(), ""):
        raise Problem("it was edited during the save. Save again.", path)
    tomlwrite.write_atomically(path, content)
    return ShowFile(path, text, tuple(layer.id for layer in show.layers))


def about_strays(show: Show, cues: Sequence[Cue], folder: Path) -> str:
    """A sentence to append, if the folder would not open on another machine."""
    paths = {x.path for look in (show, *(x.look for x in cues)) for x in look.units(listed=True)}
    own = (Path(path) for path in paths if not is_bundled(path))
    if not (count := sum(not each.is_relative_to(folder) for each in own)):
        return ""
    files = "1 file that it uses is" if count == 1 else f"{count} files that it uses are"
    return f' {files} outside its folder. Before you move it, choose "Collect its files".'


def collect(show: Show, cues: Sequence[Cue], library: Library, folder: Path) -> dict[str, str]:
    """Copies each shader with its includes and pictures, and returns where each one went."""
    looks = (show, *(cue.look for cue in cues))
    taken, moved = {each.name for each in folder.glob("collected/*")}, {}
    for path in dict.fromkeys(unit.path for look in looks for unit in look.units(listed=True)):
        shader = library.shader(path)
        parts = shader.files if shader else filter(os.path.isfile, [Path(path)])
        own = [Path(os.path.normpath(each)) for each in parts if not is_bundled(each)]
        if all(each.resolve().is_relative_to(folder) for each in own):
            continue
        try:
            root = Path(os.path.commonpath([each.parent for each in own]))
        except ValueError:
            raise Problem("it reads files on several drives, so it cannot move.", path) from None
        name = stem(path) if stem(path) not in taken else unused(stem(path), taken)
        if (home := folder / "collected" / name).exists():  # in another letter case
            home = home.with_name(unused(name, taken))
        taken.add(home.name)
        for each in own:
            (home / each.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(each, home / each.relative_to(root))
        moved[path] = str(home / Path(path).relative_to(root))
    return moved


def repoint(show: Show, moved: dict[str, str]) -> Show:
    for unit in show.units(listed=True):
        if unit.path in moved:
            unit.name, unit.path = stem(unit.path), moved[unit.path]
    return show


def repointed(cue: Cue, moved: dict[str, str]) -> Cue:
    if not any(unit.path in moved for unit in cue.look.units(listed=True)):
        return cue
    return replace(cue, look=repoint(copied(cue.look), moved))


def _namer(library: Library, show: Show) -> Namer:
    """Names each file so that a show in the library's folder finds that very one."""
    needed = {unit.path for unit in show.units()}

    @cache
    def found(name: str, role: Role) -> str | None:
        return None if library.lacks(name) else library.locate(name, role)

    @cache
    def name(written: str, path: str, role: Role) -> str:
        candidates = [written, stem(path)]
        if Path(path).parent == library.base and stem(path) != file_stem(path):
            # Tabs beside the show would lose their name with the folder's.
            candidates = [x for x in candidates if fold(x) != fold(stem(path))]
        for candidate in candidates:
            if found(candidate, role) == path and candidate.casefold() != fields.DISSOLVE:
                return candidate
        # It was never found, and may be the next time. A show cannot start with such a name.
        if Path(path).name == written and library.lacks(written) and path not in needed:
            return written
        if Path(path).is_relative_to(library.base):
            return f"./{Path(path).relative_to(library.base).as_posix()}"
        return Path(path).as_posix()

    def name_of(unit: Unit) -> str:
        return name(unit.name, unit.path, unit.role)

    return name_of
