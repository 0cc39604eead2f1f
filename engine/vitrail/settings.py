"""The machine's own set-up, which never goes into a show."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    screen: str = ""
    audio: str = ""
    mappings: tuple[str, ...] = ()
    libraries: tuple[Path, ...] = ()
    osc_port: int = 9000
    http_port: int = 9001
    lan: bool = False
    senders: tuple[str, ...] = ()
    feedback: tuple[str, ...] = ()
    link: bool = False
