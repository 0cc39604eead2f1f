"""The process that watches the screens, keeps them awake, and hangs a black window behind the
output, so that a stage that dies uncovers no desktop."""

import time
import warnings

from wakepy import keep

from vitrail.live.child import Lifeline, Unsettled
from vitrail.live.display import native, windowing
from vitrail.live.display.common import NoDisplay
from vitrail.live.link import Link
from vitrail.live.messages import Connect, Options, Placement, Quit, Screens, StageDied

_TICK_S = 0.02
_SCREENS_S = 0.2
_HANG_S = 5


class Curtain:
    def __init__(self, lifeline: Lifeline, restarts: int) -> None:
        self._lifeline, self._link = lifeline, Link()
        self._window = windowing.new_window("Vitrail backdrop", backdrop=True)
        self._window.push_handlers(on_close=lambda: True, on_expose=self._paint)
        self._screens: Screens | None = None
        self._watch_at = 0.0
        self._wanted: Placement | None = None
        self._shown: Placement | None = None
        # Shown now, it could land on top of a running picture. So it waits until it is needed.
        self._is_late = restarts > 0

    def step(self) -> float | None:
        self._lifeline.alive_for(_HANG_S)
        if time.perf_counter() >= self._watch_at:
            self._watch()
        for message in (*self._lifeline.receive(), *self._link.receive()):
            match message:
                case Connect():
                    self._link.connect(message.socket)
                    self._link.send(self._screens)
                case Placement():
                    self._is_late &= self._wanted in (None, message)
                    self._wanted = message
                    self._hang()
                case StageDied():
                    self._is_late = False
                    self._hang()
                case Quit():
                    return None
        return _TICK_S

    def _watch(self) -> None:
        self._watch_at = time.perf_counter() + _SCREENS_S
        native.stir()
        if (screens := Screens(native.screens())) != self._screens:
            if self._screens:
                self._lifeline.pipe.send(Unsettled())
            self._screens = screens
            self._link.send(screens)

    def _hang(self) -> None:
        wanted = self._wanted
        if wanted and wanted != self._shown and not self._is_late:
            self._shown = wanted
            if wanted.window:
                self._window.set_visible(False)
            else:
                windowing.place(self._window, wanted, backdrop=True)
                self._paint()
        if wanted:
            self._link.send(wanted)  # the output may now go on top of it

    def _paint(self) -> None:
        self._window.switch_to()
        self._window.clear()
        self._window.flip()


def main(lifeline: Lifeline, options: Options, restarts: int) -> None:
    try:
        curtain = Curtain(lifeline, restarts)
    except NoDisplay:
        return  # the stage says so
    warnings.simplefilter("ignore")
    with keep.presenting(on_fail="pass"):
        windowing.run(curtain.step, precision_s=_TICK_S / 2)
