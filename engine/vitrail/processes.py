"""Starts the processes that draw or own the show. Each is killed with its parent."""

import contextlib
import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from multiprocessing.process import BaseProcess

# Forking a process that has threads or a GL driver is not safe, and only this works everywhere.
SPAWN = multiprocessing.get_context("spawn")
# A terminal sends these to all its processes. The first of them decides what follows.
TERMINAL_SIGNALS = [
    getattr(signal, x) for x in ("SIGINT", "SIGHUP", "SIGBREAK") if x in dir(signal)
]
_PR_SET_PDEATHSIG = 1


def spawn(target: Callable[..., None], *args: object) -> BaseProcess:
    """Starts `target(*args)`. On Linux the child ends with the thread that calls this."""
    process = SPAWN.Process(target=_enter, args=(target, args))
    with _deaf_children():
        process.start()
    return process


@contextlib.contextmanager
def _deaf_children() -> Iterator[None]:
    """Or Ctrl-C would give a traceback from each child that is still importing."""
    if sys.platform == "win32":
        ignore_ctrl_c = ctypes.windll.kernel32.SetConsoleCtrlHandler
        ignore_ctrl_c(None, True)
        try:
            yield
        finally:
            ignore_ctrl_c(None, False)
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # starting it unblocks SIGINT
        before = signal.pthread_sigmask(signal.SIG_BLOCK, TERMINAL_SIGNALS)
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _enter(target: Callable[..., None], args: tuple[object, ...]) -> None:
    for each in TERMINAL_SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, TERMINAL_SIGNALS)
    if sys.platform == "linux":
        # The thread below cannot run while a driver call holds the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    target(*args)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
