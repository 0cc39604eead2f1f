"""Starts helper processes that cannot outlive their parent."""

import ctypes
import importlib
import sys
import time
from dataclasses import dataclass
from typing import Any

from vitrail import processes
from vitrail.live.messages import Quit
from vitrail.problem import Problem


class Unsettled:
    """From a child: the screens are changing, which can hold any window up for seconds."""


@dataclass
class Lifeline:
    """A child's pipe to its parent, and the time by which it promises to show life again."""

    pipe: Any
    deadline: Any

    def alive_for(self, seconds: float) -> None:
        self.deadline.value = time.perf_counter() + seconds

    def receive(self) -> list[object]:
        messages = []
        while self.pipe.poll():
            messages.append(self.pipe.recv())
        return messages


class Child:
    """Runs `main(lifeline, *args)` of a module, which the parent need not import."""

    def __init__(self, module: str, *args: object, patience_s: float = 60) -> None:
        self.pipe, far_end = processes.SPAWN.Pipe()
        self.started = time.perf_counter()
        self._deadline = processes.SPAWN.RawValue(ctypes.c_double, self.started + patience_s)
        lifeline = Lifeline(far_end, self._deadline)
        self.process = processes.spawn(_enter, module, lifeline, args)
        far_end.close()

    @property
    def is_overdue(self) -> bool:
        return bool(time.perf_counter() > self._deadline.value)

    def send(self, message: object) -> None:
        try:
            self.pipe.send(message)
        except OSError:
            return  # its death is noticed by whoever watches the process

    def end(self, grace_s: float = 0.0) -> int | None:
        """Returns its exit code."""
        self.process.join(grace_s)
        self.process.kill()
        # A process that is stuck in a driver may not die, and must not hold up its successor.
        self.process.join(1)
        self.pipe.close()
        return self.process.exitcode


def _enter(module: str, lifeline: Lifeline, args: tuple[object, ...]) -> None:
    if sys.platform == "linux":
        with open("/proc/self/comm", "w") as name:  # noqa: PTH123
            name.write(f"vitrail-{module.rpartition('.')[2]}")
    try:
        importlib.import_module(module).main(lifeline, *args)
    except Problem as problem:
        lifeline.pipe.send(Quit(problem))
        sys.exit(1)
    except (EOFError, BrokenPipeError):
        sys.exit(1)  # the parent has gone
