"""What the show needs around it: a screen, mappings that lead somewhere, and devices."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from vitrail import folders
from vitrail.control.audio import input_names
from vitrail.control.audio.process import choose
from vitrail.control.mapping.checking import DeadEnd, dead_ends
from vitrail.control.mapping.model import Mapping
from vitrail.control.mapping.reading import load_mapping
from vitrail.control.mapping.shelf import find_mapping, own_folder
from vitrail.control.midi import port_names
from vitrail.live.messages import Screen
from vitrail.live.placing import AUTO, named
from vitrail.problem import Problem
from vitrail.show.board import Board


def output_screen(wanted: str, mend: list[str]) -> Screen | None:
    """The screen that `play` would cover."""
    from vitrail.live.display import native
    from vitrail.live.display.common import NoDisplay

    try:
        screens = native.screens()
    except NoDisplay:
        screens = ()
    if any(each.mirrored for each in screens):
        mend.append("The screens are mirrored. Choose Extend in the system's display settings.")
    if wanted not in ("", AUTO):
        if screen := named(screens, wanted):
            return screen
        mend.append(f'The screen "{wanted}" is not connected.')
    return min(screens, key=lambda each: each.primary, default=None)


def mappings_in_force(names: Sequence[str], base: Path, errors: list[Problem]) -> list[Mapping]:
    """Those that were asked for, and the user's own folder."""
    own = (str(x) for x in sorted(own_folder().glob("[!.]*")) if x.suffix.lower() == ".toml")
    found: dict[Path, Mapping] = {}
    for name in (*names, *own):
        try:
            path = find_mapping(name, base)
            found[path] = load_mapping(path)
        except Problem as problem:
            errors.append(problem)
    return list(found.values())


class DeadEnds:
    """The controls that lead nowhere in any look. A bundled mapping reaches past small shows."""

    def __init__(self, mappings: list[Mapping]) -> None:
        bundled = folders.MAPPINGS.resolve()
        self._mappings = [each for each in mappings if each.path.parent != bundled]
        self._left: dict[object, DeadEnd] | None = None

    def see(self, board: Board) -> None:
        here: dict[object, DeadEnd] = {
            (mapping.path, end.binding.table.place): end
            for mapping in self._mappings
            for end in dead_ends(mapping, board)
        }
        left = here if self._left is None else self._left
        self._left = {key: end for key, end in left.items() if key in here}

    def __iter__(self) -> Iterator[DeadEnd]:
        return iter((self._left or {}).values())


def absent_devices(mappings: list[Mapping], audio: str, follows_sound: bool) -> Iterator[str]:
    wired = [each for each in mappings if each.has_midi and not each.ignore]
    ports = port_names() if wired else []
    for mapping in wired:
        if not any(map(mapping.names, ports)) and (mapping.devices or not ports):
            device = f'"{mapping.devices[0]}"' if mapping.devices else "MIDI controller"
            yield f"No {device} is connected, for the mapping {mapping.name}."
    if audio and not Path(audio).expanduser().is_file():
        try:
            choose(audio, input_names())
        except Problem as problem:
            yield problem.cause[0].upper() + problem.cause[1:]
    elif follows_sound and not audio:
        yield "The show follows the sound, but has no audio input. Give one with --audio."
