"""Follows an Ableton Link session. It never changes the session's tempo or beat."""

import asyncio
from typing import Any

from vitrail.problem import missing_extra
from vitrail.show import tempo
from vitrail.show.board import Board
from vitrail.show.conductor import Pulse

_EVERY_S = 0.05
_LONGEST_READ_S = 0.001


def session_type() -> Any:
    try:
        from aalink import Link
    except ImportError:
        raise missing_extra("Ableton Link", "link") from None
    return Link


async def follow(board: Board) -> None:
    """Joins the network until cancelled."""
    link = session_type()(tempo.setting(board.show, "bpm"))
    link.enabled = True
    try:
        while True:
            link.quantum = bar = tempo.beats_in(board.show, "bar")
            board.report("/status/tempo/link_peers", link.num_peers, "Other Link programs.")
            before, beat, after = board.now, link.beat, board.now
            if link.num_peers and after - before < _LONGEST_READ_S:
                board.conductor.hear("link", Pulse(beat, (before + after) / 2, link.tempo, bar))
            await asyncio.sleep(_EVERY_S)
    finally:
        link.enabled = False
