"""The desk's handle on a probe process."""

import asyncio
import logging

from vitrail.live.child import Child
from vitrail.live.messages import Crashed, Entry, Quit, Tried, Try, Warm
from vitrail.problem import Problem
from vitrail.show.library import stem

log = logging.getLogger(__name__)

TIMEOUT_S = 20


class Prober:
    """One job at a time. The process is started when needed, and again after it was lost."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._child: Child | None = None

    def start(self) -> Child:
        if self._child and not self._child.process.is_alive():
            self.stop()
        self._child = self._child or Child("probe", self._niceness)
        return self._child

    def stop(self) -> None:
        if self._child:
            self._child.end()
        self._child = None

    async def try_shader(self, job: Try) -> Tried | Problem:
        answer = await self._ask(job)
        return Problem(answer, job.path) if isinstance(answer, str) else answer  # type: ignore[return-value]

    async def describe(self, path: str) -> Entry:
        """Reads the file without drawing it."""
        answer = await self._ask(path)
        return answer if isinstance(answer, Entry) else Entry(stem(path), problem=str(answer))

    async def warm(self, job: Warm) -> Warm:
        answer = await self._ask(job)
        return answer if isinstance(answer, Warm) else Warm([])

    async def _ask(self, job: object) -> object:
        """The answer, or why there is none. It tries twice, as the fault may not be the job's."""
        for _ in range(2):
            child = self.start()
            try:
                async with asyncio.timeout(TIMEOUT_S):
                    answer = await asyncio.to_thread(_exchange, child, job)
                if isinstance(answer, Crashed):
                    log.error("The probe failed. Please report this:\n%s", answer.traceback)
                    self.stop()
                    return "Vitrail failed on it; the log has the details."
                return answer.problem if isinstance(answer, Quit) else answer
            except TimeoutError:
                cause = f"it took over {TIMEOUT_S} s to compile and draw. Is a loop endless?"
            except (EOFError, OSError):
                cause = "it crashes the graphics driver."
            self.stop()
        return cause


def _exchange(child: Child, job: object) -> object:
    child.pipe.send(job)
    return child.pipe.recv()
