"""Starts helper processes that cannot outlive their parent."""

import ctypes
import importlib
import multiprocessing
import os
import signal
import sys
import threading
import time
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any

from vitrail.live.messages import Quit
from vitrail.problem import Problem

# Forking a process that has threads or a GL driver is not safe, and only this works everywhere.
_SPAWN = multiprocessing.get_context("spawn")
_PR_SET_PDEATHSIG = 1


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
        self.pipe, far_end = _SPAWN.Pipe()
        self.started = time.perf_counter()
        self._deadline = _SPAWN.RawValue(ctypes.c_double, self.started + patience_s)
        lifeline = Lifeline(far_end, self._deadline)
        self.process = _SPAWN.Process(target=_enter, args=(module, lifeline, args), name=module)
        self.process.start()
        far_end.close()

    @property
    def is_overdue(self) -> bool:
        return bool(time.perf_counter() > self._deadline.value)

    def excuse(self, seconds: float) -> None:
        self._deadline.value = max(self._deadline.value, time.perf_counter() + seconds)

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


def die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    # Ctrl-C reaches every process of the terminal; the supervisor decides what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # The thread below cannot run while a driver call holds the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    def watch() -> None:
        wait([parent.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _enter(module: str, lifeline: Lifeline, args: tuple[object, ...]) -> None:
    die_with_parent()
    if sys.platform == "linux":
        with open("/proc/self/comm", "w") as name:  # noqa: PTH123
            name.write(f"vitrail-{module.rpartition('.')[2]}")
    try:
        importlib.import_module(module).main(lifeline, *args)
    except Problem as problem:
        lifeline.pipe.send(Quit(problem))
        sys.exit(1)
    except EOFError:
        sys.exit(1)  # the parent has gone
