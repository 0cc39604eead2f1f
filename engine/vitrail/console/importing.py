"""Files that are dropped on the console go into the library."""

import asyncio
import filecmp
import secrets
import shutil
import unicodedata
from pathlib import Path

from aiohttp import web

from vitrail.console.desk import Desk
from vitrail.problem import Problem
from vitrail.show.library import check_file_name

MAX_BYTES = 8 * 2**30
# An import must never take the room that saving the show needs.
_SPARE_BYTES = 256 * 2**20
# What shaders bring along: vertex shaders and includes.
_COMPANIONS = (".vs", ".vert", ".glsl")
_SOUNDS = (".wav", ".mp3", ".flac", ".aif", ".aiff", ".ogg", ".m4a")


async def receive(desk: Desk, request: web.Request) -> web.Response:
    name = unicodedata.normalize("NFC", request.query.get("name", ""))
    check_file_name(name)
    if Path(name).suffix.lower() in _SOUNDS:
        raise Problem(f"{name} is not imported. To move with a sound file, start with --audio.")
    suffixes = sorted({*desk.board.library.loaders, *_COMPANIONS})
    if Path(name).suffix.lower() not in suffixes:
        raise Problem(f"{name} is not imported. The library takes {' '.join(suffixes)} files.")
    size, folder = request.content_length, desk.import_folder()
    if size is None or size > MAX_BYTES:
        raise Problem(f"{name} is over {MAX_BYTES >> 30} GiB. Copy it to {folder} yourself.")
    path, part = folder / name, folder / f".{secrets.token_hex(8)}.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if size + _SPARE_BYTES > shutil.disk_usage(folder).free:
            raise Problem(f"there is no room for {name} in {folder}.")
        await _download(request, part)
        if path.exists() and not request.query.get("replace"):
            if not await asyncio.to_thread(filecmp.cmp, part, path, shallow=False):
                raise web.HTTPConflict(text=f"{folder} holds a different file of that name.")
        else:
            part.replace(path)
    except OSError as error:
        raise Problem(f"cannot import {name}: {error.strerror}.", folder) from None
    finally:
        if part.exists():
            part.unlink()
    desk.imported(path)
    return web.Response(status=204)


async def _download(request: web.Request, path: Path) -> None:
    with path.open("xb") as file:
        async for chunk in request.content.iter_any():
            await asyncio.to_thread(file.write, chunk)
