"""`vitrail list`: what the library holds, and one entry's parameters."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import click

from vitrail import settings, tomlfile
from vitrail.cli import options
from vitrail.glsl.shader import Role, Shader
from vitrail.param import Param, Value
from vitrail.problem import Problem
from vitrail.show.fields import DISSOLVE
from vitrail.show.library import Library, stem
from vitrail.target import check_libraries, library_for, path_of

Entry = dict[str, Any]

_BUILT_IN: Entry = {
    "name": DISSOLVE,
    "role": "transition",
    "path": None,
    "description": "A plain crossfade that does not dip in brightness.",
    "categories": ["Dissolve"],
    "params": [],
    "notices": [],
    "error": None,
}


@click.command("list")
@click.argument("name", required=False)
@options.libraries
@click.option("--json", "as_json", is_flag=True, help="Prints one JSON object a line.")
def command(name: str | None, libraries: Sequence[Path], as_json: bool) -> None:
    """Lists the scenes, effects and transitions, or the parameters of NAME (a name or a file).

    Given a show or its folder, it lists all that this show can name.
    """
    check_libraries(libraries := (*libraries, *settings.load().libraries))
    library, typed = library_for(Path.cwd(), libraries, own=False), path_of(name) if name else None
    if typed and typed.suffix.lower() == ".toml":
        tomlfile.read_text(typed)
        library, name = library_for(typed.parent, libraries), None
    elif typed and os.path.isdir(typed):  # noqa: PTH112 (Path's raises on an overlong name)
        library, name = library_for(typed, libraries), None
    if name is None:
        found = [_entry(library, path) for path in library.paths()]
        entries = sorted([*found, _BUILT_IN], key=lambda entry: entry["name"].casefold())
    elif name.casefold() == DISSOLVE:
        entries = [_BUILT_IN]
    else:
        path = library.locate(str(typed.absolute()) if typed else name, None)
        entries = [_described(path, library.load(path))]

    if as_json:
        click.echo("\n".join(map(json.dumps, entries)))
        return
    page = click.HelpFormatter(max_width=120)
    if name is None:
        _write_library(page, entries)
    else:
        _write_entry(page, entries[0])
    click.echo(page.getvalue(), nl=False)


def _entry(library: Library, path: str) -> Entry:
    try:
        return _described(path, library.load(path))
    except Problem as problem:
        return {"name": stem(path), "role": None, "path": path, "error": str(problem)}


def _described(path: str, shader: Shader) -> Entry:
    knobs = [name for name, param in shader.params.items() if param.kind == "float"]
    return {
        "name": stem(path),
        "role": shader.role,
        "path": path,
        "description": shader.description,
        "categories": shader.categories,
        "params": [
            _param(name, param, knobs.index(name) + 1 if name in knobs else None)
            for name, param in shader.params.items()
        ],
        "notices": shader.notices,
        "error": None,
    }


def _param(name: str, param: Param, knob: int | None) -> Entry:
    has_range = param.kind in ("float", "int") or param.is_tuple
    return {
        "name": name,
        "kind": param.kind,
        "knob": knob,
        "default": param.default,
        "ranges": param.ranges if has_range else (),
        "choices": param.choices,
        "description": param.description or param.label,
    }


def _write_library(page: click.HelpFormatter, entries: Sequence[Entry]) -> None:
    for role in (*get_args(Role), None):
        rows = [
            (entry["name"], " ".join((entry["error"] or entry["description"]).split()))
            for entry in entries
            if entry["role"] == role
        ]
        if rows:
            with page.section(f"{role.title()}s" if role else "Files that do not load"):
                page.write_dl(rows)
    page.write_paragraph()
    page.write_text("`vitrail list NAME` shows parameters, and `vitrail play NAME` plays one.")


def _write_entry(page: click.HelpFormatter, entry: Entry) -> None:
    page.write(f"{entry['name']} ({entry['role']}): {entry['path'] or 'built in'}\n")
    for text in filter(None, (entry["description"], *entry["notices"])):
        page.write_text(text)
    if entry["params"]:
        with page.section("Parameters"):
            rows = [(f"{x['name']} = {_shown(x['default'])}", _help(x)) for x in entry["params"]]
            page.write_dl(rows, col_max=36)


def _help(param: Entry) -> str:
    ranges = dict.fromkeys(f"{low:g} to {high:g}" for low, high in param["ranges"])
    values = "color" if param["kind"] == "color" else ", ".join(param["choices"] or ranges)
    knob = f"knob {param['knob']}, " if param["knob"] else ""
    return f"[{knob}{values or param['kind']}] {param['description']}".rstrip()


def _shown(value: Value) -> str:
    """As a show file writes it."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return f"{value:g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
