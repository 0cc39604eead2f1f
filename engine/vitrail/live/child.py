"""Starts helper processes that cannot outlive their parent."""

import ctypes
import importlib
import os
import sys
import time
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from vitrail import processes
from vitrail.live.messages import Crashed, Quit
from vitrail.problem import Problem

_MODULES = {"desk": "opening"}
_NOTE_BYTES = 1 << 16


class Unsettled:
    """From a child: the screens are changing, which can hold any window up for seconds."""


@dataclass
class Lifeline:
    """A child's pipe to its parent, and the time by which it promises to show life again."""

    pipe: Any
    deadline: Any
    note: Any

    def alive_for(self, seconds: float) -> None:
        self.deadline.value = time.perf_counter() + seconds

    def busy_with(self, paths: Iterable[str]) -> None:
        """The parent can still read this after a crash."""
        self.note.value = os.fsencode("\n".join(paths))[: _NOTE_BYTES - 1]

    def receive(self) -> list[object]:
        messages = []
        while self.pipe.poll():
            messages.append(self.pipe.recv())
        return messages


class Child:
    """Runs `main(lifeline, *args)` of its module, which the parent need not import."""

    def __init__(self, name: str, *args: object, patience_s: float = 60) -> None:
        self.pipe, far_end = processes.SPAWN.Pipe()
        self.started = time.perf_counter()
        self._deadline = processes.SPAWN.RawValue(ctypes.c_double, self.started + patience_s)
        self._note = processes.SPAWN.RawArray(ctypes.c_char, _NOTE_BYTES)
        lifeline = Lifeline(far_end, self._deadline, self._note)
        self.process = processes.spawn(_enter, name, lifeline, args)
        far_end.close()

    @property
    def is_overdue(self) -> bool:
        return bool(time.perf_counter() > self._deadline.value)

    @property
    def busy_with(self) -> frozenset[str]:
        return frozenset(os.fsdecode(x) for x in self._note.value.splitlines())

    def send(self, message: object) -> None:
        try:
            self.pipe.send(message)
        except OSError:
            return  # its death is noticed by whoever watches the process

    def end(self) -> int | None:
        """Returns its exit code."""
        self.process.kill()
        # A process that is stuck in a driver may not die, and must not hold up its successor.
        self.process.join(1)
        self.pipe.close()
        return self.process.exitcode


def _enter(name: str, lifeline: Lifeline, args: tuple[object, ...]) -> None:
    if sys.platform == "linux":
        with open("/proc/self/comm", "w") as title:  # noqa: PTH123
            title.write(f"vitrail-{name}")
    try:
        importlib.import_module(f"vitrail.live.{_MODULES.get(name, name)}").main(lifeline, *args)
    except Problem as problem:
        lifeline.pipe.send(Quit(problem))
        sys.exit(1)
    except (EOFError, BrokenPipeError):
        sys.exit(1)  # the parent has gone
    except Exception:
        # An installation has no terminal, so the parent puts it in the log.
        lifeline.pipe.send(Crashed(traceback.format_exc()))
        sys.exit(1)
