"""What was found out about one file."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Job:
    path: Path
    named: bool  # given on the command line, not found in a folder
    size: tuple[int, int]
    libraries: tuple[Path, ...] = ()
    wants_picture: bool = False
    # For a show's rehearsal. None takes the output's own.
    output_size: tuple[int, int] | None = None
    fps: float | None = None
    mappings: tuple[str, ...] = ()
    screen: str = ""
    audio: str = ""


@dataclass(slots=True)
class Report:
    path: Path
    kind: str = ""  # scene, effect, transition, show, mapping or SKIPPED
    format: str = ""
    error: str | None = None
    line: int | None = None
    black: bool = False
    nan: float = 0.0  # the largest part of any frame's pixels
    frame_ms: float | None = None
    notices: list[str] = field(default_factory=list)
    mend: list[str] = field(default_factory=list)
    looks: list[dict[str, object]] = field(default_factory=list)
    picture: NDArray[np.uint8] | None = None  # RGB, top row first

    @property
    def warnings(self) -> list[str]:
        part = f"{self.nan:.0%}" if self.nan >= 0.01 else "under 1%"
        nan = [f"NaN in {part} of the pixels, which are shown as 0"] if self.nan else []
        return ["every frame is black"] * self.black + nan

    def as_json(self) -> dict[str, object]:
        fields = ("error", "line", "kind", "format", "black", "nan", "frame_ms", "notices")
        found = {name: getattr(self, name) for name in fields}
        found |= {"mend": self.mend, "looks": self.looks} if self.kind == "show" else {}
        return {"path": str(self.path), "ok": self.error is None, **found}
