"""What the console needs of the running show."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from vitrail.control.osc import OscServer
from vitrail.control.surfaces import Surfaces
from vitrail.control.traffic import Traffic
from vitrail.settings import Settings
from vitrail.show.board import Board


class Previews(Protocol):
    async def frame(self, kind: str) -> tuple[str, bytes]:
        """The next "output" or "private" picture: what it is of, and its JPEG."""


class Catalogue(Protocol):
    @property
    def revision(self) -> int: ...

    def entries(self) -> Sequence[Any]:
        """Named tuples with `name`, `role`, `description`, `tags`, `problem` and `stamp`."""

    async def thumbnail(self, name: str) -> bytes | None: ...


class Desk(Protocol):
    board: Board
    settings: Settings
    traffic: Traffic
    osc: OscServer
    surfaces: Surfaces

    @property
    def previews(self) -> Previews: ...

    @property
    def catalogue(self) -> Catalogue: ...

    @property
    def modulated(self) -> Mapping[tuple[str, int], float]:
        """Where the stage has moved each modulated number to, by its key and component."""

    def import_folder(self) -> Path:
        """Where dropped files go. It is part of the library."""

    def imported(self, path: Path) -> None: ...
