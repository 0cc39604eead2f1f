"""The parent of the desk, the stage and the curtain. It restarts whichever dies or hangs."""

import logging
import os
import signal
import time
from collections import defaultdict
from multiprocessing.connection import wait

from vitrail.live import link
from vitrail.live.child import Child
from vitrail.live.messages import Connect, Options, Quit, StageDied
from vitrail.problem import Problem

log = logging.getLogger(__name__)

_TICK_S = 0.05
# The wait before each restart of a process that keeps dying young.
_BACKOFF_S = (0, 0, 0, 0.5, 1, 2, 4, 8)
_YOUNG_S = 5
_ENDED_FROM_OUTSIDE = (-9, -signal.SIGTERM)


class Supervisor:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._children: dict[str, Child] = {}
        self._due = dict.fromkeys(["desk", "stage", *["curtain"] * (not options.headless)], 0.0)
        self._starts: dict[str, int] = defaultdict(int)
        self._early_deaths: dict[str, int] = defaultdict(int)
        self._hangs = 0
        self._quit: Quit | None = None

    def run(self) -> None:
        """Returns when the user quits. Raises Problem if the show cannot start."""
        # Idle BLAS threads spin, and nothing here multiplies large matrices.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                signal.signal(getattr(signal, name), self._on_signal)
        signal.signal(signal.SIGINT, self._on_signal)
        try:
            while not self._quit:
                self._step()
        finally:
            for child in self._children.values():
                child.send(Quit())
            for child in self._children.values():
                child.end(grace_s=5)
        if self._quit.problem:
            raise self._quit.problem

    def _on_signal(self, *_: object) -> None:
        self._quit = self._quit or Quit()

    def _step(self) -> None:
        for name in [name for name, due in self._due.items() if due <= time.perf_counter()]:
            self._start(name)
        before = time.perf_counter()
        children = self._children.values()
        wait([x for child in children for x in (child.pipe, child.process.sentinel)], _TICK_S)
        if time.perf_counter() - before > 1:
            # The machine slept, or all of us were stopped: nobody had the chance to answer.
            for child in children:
                child.excuse(5)
        for name, child in list(self._children.items()):
            is_alive = child.process.is_alive()
            self._listen(name, child)
            if not self._quit and (not is_alive or child.is_overdue):
                self._bury(name, has_hung=is_alive)

    def _listen(self, name: str, child: Child) -> None:
        try:
            while child.pipe.poll() and isinstance(message := child.pipe.recv(), Quit):
                if message.problem and self._starts[name] > 1:
                    log.error("%s", message.problem)  # the rest of the show is running
                else:
                    self._quit = self._quit or message
        except (EOFError, OSError):
            child.process.join(_TICK_S)

    def _start(self, name: str) -> None:
        del self._due[name]
        self._starts[name] += 1
        # Each process is told how much has gone wrong before it.
        history = self._hangs if name == "stage" else self._starts[name] - 1
        # A first start may wait on a cold disk and a virus scanner.
        patience_s = 60 if self._starts[name] == 1 else 8 * (1 + self._hangs * (name == "stage"))
        self._children[name] = Child(
            f"vitrail.live.{name}", self._options, history, patience_s=patience_s
        )
        for peer, child in self._children.items():
            if peer != "desk" and "desk" in self._children and name in ("desk", peer):
                ends = link.pair()
                self._children["desk"].send(Connect(peer, ends[0]))
                child.send(Connect("desk", ends[1]))
                for end in ends:
                    end.close()

    def _bury(self, name: str, has_hung: bool) -> None:
        child = self._children.pop(name)
        if name == "stage":
            self._hangs += has_hung
            by_itself = has_hung or child.process.exitcode not in _ENDED_FROM_OUTSIDE
            for other in self._children.values():
                other.send(StageDied(by_itself))
        code = child.end()
        if name == "curtain" and code == 0:
            return  # there is no display
        now = time.perf_counter()
        self._early_deaths[name] = (
            self._early_deaths[name] + 1 if now - child.started < _YOUNG_S else 0
        )
        delay_s = _BACKOFF_S[min(self._early_deaths[name], len(_BACKOFF_S) - 1)]
        if self._starts[name] == self._early_deaths[name] == len(_BACKOFF_S) and code == 1:
            self._quit = Quit(Problem(f"the {name} cannot start; its error is above."))
        self._due[name] = now + delay_s
        what = "stopped answering" if has_hung else f"ended with code {code}"
        log.warning("The %s %s. It restarts%s.", name, what, f" in {delay_s:g} s" * bool(delay_s))
