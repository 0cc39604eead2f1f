"""The desk's end of a helper process. `vitrail.pipes` has the other."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from typing import Any, Self, cast

from vitrail import pipes
from vitrail.problem import Problem

_END = object()


class Helper(asyncio.SubprocessProtocol):
    """`async with` runs the process, and `async for` gives its words until it ends."""

    def __init__(self, command: Sequence[str]) -> None:
        self.process: asyncio.SubprocessTransport | None = None
        self.problem: Problem | None = None  # why it ended, if that is known
        self._command = command
        self._unread = bytearray()
        self._words: asyncio.Queue[Any] = asyncio.Queue()
        self._take: Callable[[Any], None] = self._words.put_nowait
        self._exited = asyncio.Event()

    async def __aenter__(self) -> Self:
        start = asyncio.get_running_loop().subprocess_exec
        try:
            self.process, _ = await start(lambda: self, *self._command, **pipes.PIPED)
        except OSError as error:
            self.problem = Problem(f"its process cannot start: {error.strerror}.")
            self._words.put_nowait(_END)
        return self

    async def __aexit__(self, *_: object) -> None:
        """Asks it to end, and then makes it."""
        self._take = lambda word: None
        if self.process:
            try:
                self._stdin.close()
                await self._exit()
            finally:
                self.process.close()  # which kills it
                await self._exit()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        if (word := await self._words.get()) is _END:
            raise StopAsyncIteration
        return word

    async def relay(self, take: Callable[[Any], None]) -> None:
        """Like `async for`, but one turn of the loop sooner, which a knob feels in a flood."""
        while not self._words.empty():
            if (word := self._words.get_nowait()) is _END:
                return
            take(word)
        self._take = take
        await self._words.get()

    def send(self, word: object) -> None:
        if self.process and not self._stdin.is_closing():
            self._stdin.write(pipes.pack(word))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._unread += data
        for word in pipes.unpack(self._unread):
            if isinstance(word, Problem):
                self.problem = word
            else:
                self._take(word)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self._words.put_nowait(_END)

    def process_exited(self) -> None:
        self._exited.set()

    @property
    def _stdin(self) -> asyncio.WriteTransport:
        assert self.process
        return cast(asyncio.WriteTransport, self.process.get_pipe_transport(0))

    async def _exit(self) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._exited.wait(), pipes.CLOSING_S)
