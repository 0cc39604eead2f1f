"""The desk's end of a worker process. See `worker` for why there are such processes."""

import asyncio
import contextlib
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import cast

from vitrail import processes

_CLOSE_S = 2.0
# As a file, which spares it this package's imports. -P keeps this folder off the path.
_COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]


class Worker(asyncio.SubprocessProtocol):
    """Passes on lines of output and, after an empty one, whatever bytes follow."""

    def __init__(
        self, on_line: Callable[[str], None], on_bytes: Callable[[bytes], None] | None = None
    ) -> None:
        self._on_line = on_line
        self._on_bytes = on_bytes
        self._unread = b""
        self._is_open = False
        self._stdin: asyncio.WriteTransport | None = None
        self._ended = asyncio.Event()

    async def run(self, *arguments: str) -> None:
        """Returns when the process ends. If cancelled, asks it to end, and then makes it."""
        command = [*_COMMAND, *arguments]
        transport, _ = await asyncio.get_running_loop().subprocess_exec(
            lambda: self, *command, stderr=subprocess.DEVNULL, **processes.APART
        )
        try:
            await self._ended.wait()
        finally:
            self._on_line, self._on_bytes = lambda line: None, None
            try:
                if self._stdin:
                    self._stdin.close()
                await self._wait()
                if not self._ended.is_set():
                    transport.kill()
                    await self._wait()
            finally:
                transport.close()

    def write(self, line: str) -> None:
        if self._stdin and not self._stdin.is_closing():
            self._stdin.write(f"{line}\n".encode())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        stdin = cast(asyncio.SubprocessTransport, transport).get_pipe_transport(0)
        self._stdin = cast(asyncio.WriteTransport, stdin)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if not self._is_open:
            self._unread += data
            while not self._is_open and b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                self._is_open = not line
                self._on_line(line.decode(errors="replace"))
            data = self._unread
        if self._is_open and self._on_bytes:
            self._on_bytes(data)

    def process_exited(self) -> None:
        self._ended.set()

    async def _wait(self) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._ended.wait(), _CLOSE_S)
