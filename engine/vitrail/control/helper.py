"""The desk's end of a helper process. `vitrail.pipes` has the other."""

import asyncio
import contextlib
import pickle
from collections.abc import Sequence
from typing import Any, Self

from vitrail import pipes
from vitrail.problem import Problem


class Helper:
    """`async with` runs the process, and `async for` gives its words until it ends."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self.process: asyncio.subprocess.Process | None = None
        self.problem: Problem | None = None  # why it ended, if that is known

    async def __aenter__(self) -> Self:
        try:
            self.process = await asyncio.create_subprocess_exec(*self._command, **pipes.PIPED)
        except OSError as error:
            self.problem = Problem(f"its process cannot start: {error.strerror}.")
        return self

    async def __aexit__(self, *_: object) -> None:
        """Asks it to end, and then makes it."""
        if (process := self.process) is None:
            return
        assert process.stdin
        process.stdin.close()
        try:
            await _end_of(process)
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
                await _end_of(process)

    def send(self, word: object) -> None:
        if self.process and self.process.stdin and not self.process.stdin.is_closing():
            self.process.stdin.write(pipes.pack(word))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        if self.process is None or self.process.stdout is None:
            raise StopAsyncIteration
        read = self.process.stdout.readexactly
        try:
            word = pickle.loads(await read(*pipes.LENGTH.unpack(await read(pipes.LENGTH.size))))
        except asyncio.IncompleteReadError:
            raise StopAsyncIteration from None
        if isinstance(word, Problem):
            self.problem = word
            raise StopAsyncIteration
        return word


async def _end_of(process: asyncio.subprocess.Process) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(pipes.CLOSING_S):
            await process.communicate()  # it may be waiting to be read
