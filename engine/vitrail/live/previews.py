"""The desk's side of previews. The stage draws one only when somebody waits for it."""

import asyncio
import copy
import io
from collections.abc import Callable

from vitrail.live.messages import Preview, WantPreview
from vitrail.param import Value, text
from vitrail.problem import Problem
from vitrail.show.board import Board
from vitrail.show.control import Control
from vitrail.show.library import stem
from vitrail.show.model import MASTER, Launch, Layer, Show
from vitrail.show.units import listed, new_unit
from vitrail.target import open_shader


class Previews:
    def __init__(self, board: Board, send: Callable[[object], None]) -> None:
        self._board, self._send = board, send
        self._choice = ""
        self._sent: object = None  # all that the stage's private show was made from
        self._subject = ""  # what that show is of
        self._waiting: dict[bool, asyncio.Future[tuple[str, Preview]]] = {}
        about = "What the private preview shows: `a`, `b`, `/layer/N` or a library name. "
        param = text("", f"{about}With none, the side that is faded out.")
        board.tree.add("/preview", Control(param, act=self._choose, read=lambda: self._choice))

    async def frame(self, kind: str) -> tuple[str, bytes]:
        """The next "output" or "private" picture: what it is of, and its JPEG."""
        private = kind == "private"
        if private not in self._waiting:
            self._waiting[private] = asyncio.get_running_loop().create_future()
            self._ask(private)
        subject, preview = await asyncio.shield(self._waiting[private])
        return subject, await asyncio.to_thread(_jpeg, preview)

    def arrived(self, preview: Preview) -> None:
        if waiting := self._waiting.pop(preview.private, None):
            waiting.set_result((self._subject if preview.private else "", preview))

    def stage_joined(self) -> None:
        self._sent, self._subject = None, ""
        for private in self._waiting:
            self._ask(private)

    def _ask(self, private: bool) -> None:
        self._send(WantPreview(private, self._changed_show() if private else None))

    def _choose(self, choice: str) -> None:
        if choice.casefold() not in ("", "a", "b") and not choice.startswith("/layer/"):
            path = self._board.library.find(choice, None)
            self._board.library.load(path)
            self._board.is_ready(path)
        self._choice = choice

    def _changed_show(self) -> Show | None:
        """Until the stage has its shaders, the last one stays, under its own name."""
        live = self._board.show
        state = (self._choice, self._board.tree.revision, dict(live.values), dict(live.clocks))
        if state == self._sent:
            return None
        crossfader = live.values.get(f"{MASTER}/crossfader", 0.0)
        faded_out = "b" if isinstance(crossfader, float) and crossfader < 0.5 else "a"
        subject = self._choice or faded_out
        try:
            show = self._show(subject, crossfader)
        except Problem:
            show = Show()
        if [unit for unit in show.units() if self._is_arriving(unit.path)]:
            return None
        self._sent, self._subject = state, subject
        return show

    def _is_arriving(self, path: str) -> bool:
        try:
            return not self._board.is_ready(path)
        except Problem:
            return False

    def _show(self, subject: str, crossfader: Value) -> Show:
        board, choice = self._board, subject.casefold()
        show = copy.copy(board.show)
        show.values = {key: x for key, x in show.values.items() if key.rpartition("/")[0] != MASTER}
        show.glides, show.master = {}, copy.copy(show.master)
        if choice in ("a", "b"):
            show.values[f"{MASTER}/crossfader"] = float(choice == "b")
            return show
        if choice.startswith("/layer/"):
            chosen = board.tree.layer(choice.removeprefix("/layer/"))
            for layer in show.layers:
                alone: dict[str, Value] = {
                    "mute": layer is not chosen,
                    "solo": False,
                    "opacity": 1.0,
                    "blend": "normal",
                    "side": "both",
                }
                show.values |= {f"{layer.key}/{name}": value for name, value in alone.items()}
            show.master.effects = []
            return show
        path = board.library.find(subject, None)
        if board.library.load(path).role == "effect":
            effects = show.master.effects
            show.master.effects = [*effects, new_unit(f"{MASTER}/fx", stem(path), path, effects)]
            show.values[f"{MASTER}/crossfader"] = crossfader
            return show
        # A scene that is on a layer's list is shown with the settings that it would come back with.
        for layer in show.layers:
            if any(unit.path == path for unit in layer.scenes):
                alone_layer = Layer(layer.key, scenes=list(layer.scenes))
                alone_layer.launches = [Launch(listed(alone_layer, stem(path), path))]
                values = {key: x for key, x in show.values.items() if "/param/" in key}
                return Show([alone_layer], values=values, clocks=show.clocks)
        return open_shader(board.library, stem(path), path).document.show


def _jpeg(preview: Preview) -> bytes:
    from PIL import Image

    jpeg = io.BytesIO()
    Image.frombuffer("RGBX", preview.size, preview.rgba, "raw", "RGBX", 0, -1).save(
        jpeg, "JPEG", quality=75
    )
    return jpeg.getvalue()
