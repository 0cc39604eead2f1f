"""The parent of the desk, the stage and the curtain. It restarts whichever dies or hangs."""

import logging
import os
import signal
import time
from collections import defaultdict
from multiprocessing.connection import wait

from vitrail.live import link, logs
from vitrail.live.child import Child, Unsettled
from vitrail.live.messages import Connect, Crashed, Options, Quit, StageDied
from vitrail.problem import Problem
from vitrail.processes import TERMINAL_SIGNALS

log = logging.getLogger(__name__)

_TICK_S = 0.05
# The wait before each restart of a process that keeps dying young.
_BACKOFF_S = (0, 0, 0, 0.5, 1, 2, 4, 8)
_YOUNG_S = 5
# After a life this long, earlier hangs no longer earn a process more patience.
_OLD_S = 60
# Nobody is taken for hung this soon after the machine woke or its screens changed.
_CALM_S = 5
_QUIT_S = 5
_ENDED_FROM_OUTSIDE = (-9, -signal.SIGTERM)


class Supervisor:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._children: dict[str, Child] = {}
        self._due = dict.fromkeys(["desk", "stage", *["curtain"] * (not options.headless)], 0.0)
        self._starts: dict[str, int] = defaultdict(int)
        self._early_deaths: dict[str, int] = defaultdict(int)
        self._hangs: dict[str, int] = defaultdict(int)
        self._looked_at, self._calm_until = time.time(), 0.0
        self._quit: Quit | None = None

    def run(self) -> None:
        """Returns when the user quits. Raises Problem if the show cannot start."""
        # Idle BLAS threads spin, and nothing here multiplies large matrices.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        for each in (*TERMINAL_SIGNALS, signal.SIGTERM):
            if each == signal.SIGINT or signal.getsignal(each) != signal.SIG_IGN:  # as by nohup
                signal.signal(each, self._on_signal)
        # A file of its own: Windows cannot rotate one that two processes hold.
        with logs.written_out("restarts.log"):
            try:
                while not self._quit:
                    self._step()
            finally:
                for child in self._children.values():
                    child.send(Quit())
                deadline = time.perf_counter() + _QUIT_S
                for name, child in self._children.items():
                    child.process.join(max(deadline - time.perf_counter(), 0))
                    self._listen(name, child)
                    child.end()
        if self._quit.problem:
            raise self._quit.problem

    def _on_signal(self, *_: object) -> None:
        self._quit = self._quit or Quit()

    def _step(self) -> None:
        for name in [name for name, due in self._due.items() if due <= time.perf_counter()]:
            self._start(name)
        children = self._children.values()
        wait([x for child in children for x in (child.pipe, child.process.sentinel)], _TICK_S)
        for name, child in list(self._children.items()):
            is_alive, is_overdue = child.process.is_alive(), child.is_overdue
            self._listen(name, child)
            if name == "stage" and child.process.exitcode == 0:
                self._quit = self._quit or Quit()  # macOS answers Cmd-Q by ending the process
            is_calm = self._is_calm()
            if not self._quit and (not is_alive or (is_overdue and not is_calm)):
                self._bury(name, has_hung=is_alive)

    def _is_calm(self) -> bool:
        # By the wall clock, since the others stand still while some systems sleep.
        before, self._looked_at = self._looked_at, time.time()
        if self._looked_at - before > 1.5:
            # The machine slept, or all of us were stopped: nobody had the chance to answer.
            self._calm_until = time.perf_counter() + _CALM_S
        return time.perf_counter() < self._calm_until

    def _listen(self, name: str, child: Child) -> None:
        try:
            while child.pipe.poll():
                match message := child.pipe.recv():
                    case Unsettled():
                        self._calm_until = time.perf_counter() + _CALM_S
                    case Crashed(traceback):
                        log.error("The %s failed. Please report this:\n%s", name, traceback)
                    case Quit(Problem()) if self._starts[name] > 1:
                        log.error("%s", message.problem)  # the rest of the show is running
                    case Quit():
                        self._quit = self._quit or message
        except (EOFError, OSError):
            child.process.join(_TICK_S)

    def _start(self, name: str) -> None:
        del self._due[name]
        self._starts[name] += 1
        # Each process is told how much has gone wrong before it.
        history = self._hangs[name] if name == "stage" else self._starts[name] - 1
        # A first start may wait on a cold disk and a virus scanner.
        patience_s = 60 if self._starts[name] == 1 else 8 * (1 + self._hangs[name])
        self._children[name] = Child(name, self._options, history, patience_s=patience_s)
        for peer, child in self._children.items():
            if peer != "desk" and "desk" in self._children and name in ("desk", peer):
                ends = link.pair()
                self._children["desk"].send(Connect(peer, ends[0]))
                child.send(Connect("desk", ends[1]))
                for end in ends:
                    end.close()

    def _bury(self, name: str, has_hung: bool) -> None:
        child = self._children.pop(name)
        age_s = time.perf_counter() - child.started
        self._hangs[name] = self._hangs[name] * (age_s < _OLD_S) + has_hung
        if name == "stage":
            by_itself = has_hung or child.process.exitcode not in _ENDED_FROM_OUTSIDE
            for other in self._children.values():
                other.send(StageDied(by_itself, child.busy_with))
        code = child.end()
        if name == "curtain" and code == 0:
            return  # there is no display
        self._early_deaths[name] = self._early_deaths[name] + 1 if age_s < _YOUNG_S else 0
        delay_s = _BACKOFF_S[min(self._early_deaths[name], len(_BACKOFF_S) - 1)]
        has_never_run = self._starts[name] == self._early_deaths[name] == len(_BACKOFF_S)
        # The picture may be up without a curtain.
        if has_never_run and code == 1 and name != "curtain":
            self._quit = Quit(Problem(f"the {name} cannot start; its error is above."))
            return
        self._due[name] = time.perf_counter() + delay_s
        what = "stopped answering" if has_hung else f"ended with code {code}"
        log.warning("The %s %s. It restarts%s.", name, what, f" in {delay_s:g} s" * bool(delay_s))
