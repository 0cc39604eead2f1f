"""Starts the desk's process."""

import asyncio
import sys

from vitrail.live import logs
from vitrail.live.child import Lifeline
from vitrail.live.messages import Options
from vitrail.live.prober import Prober


def main(lifeline: Lifeline, options: Options, restarts: int) -> None:
    async def serve() -> None:
        prober = Prober(niceness=3)
        prober.start()
        try:
            # Only now: the first picture waits for the probe, which starts up meanwhile.
            from vitrail.live.desk import Desk

            await Desk(lifeline, options, restarts > 0, prober).run()
        finally:
            prober.stop()

    # A thread that saves or encodes must hand back to the loop well within a message's 2 ms.
    sys.setswitchinterval(0.0005)
    with logs.written_out():
        asyncio.run(serve())
