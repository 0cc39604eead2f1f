"""The machine's own set-up, which never goes into a show."""

import ipaddress
import os
import re
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import msgspec

from vitrail import folders, tomlfile
from vitrail.problem import Problem

Port = Annotated[int, msgspec.Meta(ge=0, le=65535)]
_HOST_NAME = re.compile(r"(?![\d.]+$)[\w-]{1,63}(\.[\w-]{1,63})*\.?", re.ASCII)


@dataclass(frozen=True)
class Settings:
    """Each field is a key of the settings file."""

    screen: str = ""
    audio: str = ""
    mappings: tuple[str, ...] = ()
    libraries: tuple[Path, ...] = ()
    osc_port: Port = 9000
    http_port: Port = 9001
    lan: bool = False
    senders: tuple[str, ...] = ()
    feedback: tuple[str, ...] = ()
    link: bool = False


def path() -> Path:
    return folders.config() / "settings.toml"


def load() -> Settings:
    if not path().exists():
        return Settings()
    table = tomlfile.load(path())
    table.check_version(1)
    found: dict[str, Any] = {}
    kinds = get_type_hints(Settings, include_extras=True) | {"libraries": tuple[str, ...]}
    for field in fields(Settings):
        if field.default == () and isinstance(table.data.get(field.name), str):
            table.data[field.name] = [table.data[field.name]]
        found[field.name] = table.get(field.name, kinds[field.name], field.default)
    table.finish()
    for key, check in (("senders", sender), ("feedback", host_and_port)):
        with table.at(key):
            for entry in found[key]:
                check(entry)
    found["libraries"] = tuple(_beside_settings(each) for each in found["libraries"])
    found["mappings"] = tuple(
        str(_beside_settings(each)) if _is_file_name(each) else each for each in found["mappings"]
    )
    return Settings(**found)


def save(settings: Settings) -> Path:
    """Writes what differs from the file, and leaves its comments and other lines as they are."""
    from vitrail import tomlwrite

    before = load()
    text = tomlfile.read_text(path()) if path().exists() else "version = 1\n"
    data = tomlfile.parse(text, path()).data
    # The next show may start in another folder.
    settings = replace(
        settings,
        libraries=tuple(each.expanduser().absolute() for each in settings.libraries),
        mappings=tuple(
            str(Path(each).expanduser().absolute()) if _is_file_name(each) else each
            for each in settings.mappings
        ),
    )
    for field in fields(Settings):
        if (value := getattr(settings, field.name)) != getattr(before, field.name):
            data[field.name] = list(map(str, value)) if isinstance(value, tuple) else value
    written = tomlwrite.merged(text, data).encode("utf-8", "surrogateescape")
    tomlwrite.write_atomically(path(), written)
    return path()


def sender(entry: str) -> ipaddress.IPv4Network | str:
    """One entry of `senders`: a network, which may be one address, or a host name."""
    if _HOST_NAME.fullmatch(entry.strip()):
        return entry.strip()
    try:
        return ipaddress.IPv4Network(entry.strip(), strict=False)
    except ValueError:
        mend = "Write an address (192.168.1.20), a network (192.168.1.0/24) or a host name."
        raise Problem(f'"{entry}" is not a sender. {mend}') from None


def host_and_port(entry: str) -> tuple[str, int]:
    """One entry of `feedback`. A port alone is on this machine."""
    host, _, port = entry.strip().rpartition(":")
    if not (port.isdecimal() and len(port) < 6 and 0 < int(port) < 65536):
        raise Problem(f'"{entry}" names no port. Write HOST:PORT, such as 192.168.1.20:9002.')
    if host and not _HOST_NAME.fullmatch(host):
        try:
            ipaddress.IPv4Address(host)
        except ValueError:
            raise Problem(f'"{host}" is neither an IPv4 address nor a host name.') from None
    return host or "127.0.0.1", int(port)


def _is_file_name(mapping: str) -> bool:
    return mapping.lower().endswith(".toml")


def _beside_settings(name: str) -> Path:
    return folders.config() / os.path.expanduser(name)  # noqa: PTH111 (Path's raises)
