"""What one console has not heard yet."""

import asyncio
import itertools
import logging
import math
import time
from collections import deque
from typing import Any

from vitrail.console.desk import Desk
from vitrail.control.osc.mirror import news
from vitrail.param import Param, Value
from vitrail.show import tempo
from vitrail.show.control import Control

News = dict[str, Any]
Section = list[tuple[str, Param, bool, bool, str]]

# How often the page's beat is put right. This is also the sign of life that it waits for.
_BEAT_S = 0.5
_TRAFFIC_S = 0.2
_TRAFFIC_LINES = 12
# Addresses between two chances for input to be handled.
_SLICE = 200
# What the VJ did from the page, and should see the result of there. Errors pop up too.
_NOTICES = ("Learn", "Saved", "Collected", "Recorded")


class Journal(logging.Handler):
    """The latest lines of the log, since the terminal may be hidden or across the room."""

    def __init__(self) -> None:
        super().__init__(logging.INFO)
        self.lines: deque[News] = deque(maxlen=60)
        self.count = 0

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage()[:1000]
        bad = record.levelno >= logging.WARNING
        notice = record.levelno >= logging.ERROR or text.startswith(_NOTICES)
        self.lines.append({"text": text, "bad": bad, "notice": notice})
        self.count += 1


class Reader:
    """Remembers what its console knows. However long that took to listen, it gets one update."""

    def __init__(self, desk: Desk, journal: Journal) -> None:
        self._desk = desk
        self._journal = journal
        self.wants_news = True
        self.wants_traffic = False
        self.replies: list[tuple[int, str]] = []
        self._controls: dict[str, Control] = {}
        self._sections: dict[str, Section] = {}
        self._values: dict[str, Value] = {}
        self._sent: News = {}
        self._traffic_count = self._journal_count = 0
        self._beat_at = self._traffic_at = -math.inf

    async def next(self) -> News:
        desk, now = self._desk, time.monotonic()
        told: News = {}
        is_beat_due = now - self._beat_at >= _BEAT_S
        if self.wants_news or is_beat_due:
            await desk.osc.mirror.refresh()
            controls, values = desk.osc.mirror.controls, desk.osc.mirror.values
            told = await self._tree(controls) | self._changed(values) | self._log()
            told |= self._others(is_beat_due)
        if self.wants_traffic and now - self._traffic_at >= _TRAFFIC_S:
            self._traffic_at = now
            told |= self._traffic()
        if self.replies:
            told["replies"], self.replies = self.replies, []
        if is_beat_due or "replies" in told:
            self._beat_at = now
            beat = tempo.beat_at(desk.board.show, desk.board.now)
            told["beat"] = beat - tempo.start_of(desk.board.show, "bar", beat)
        return told

    async def _tree(self, controls: dict[str, Control]) -> News:
        if controls is self._controls:
            return {}
        before, self._controls, self._sections = self._sections, controls, {}
        for count, (address, control) in enumerate(controls.items(), 1):
            if count % _SLICE == 0:
                await asyncio.sleep(0)
            if control.whole is None:
                row = (address, control.param, control.readable, control.writable, control.key)
                self._sections.setdefault(_section_of(address), []).append(row)
        tree = {name: _packed(x) for name, x in self._sections.items() if x != before.get(name)}
        return {"sections": list(self._sections), "tree": tree}

    def _changed(self, values: dict[str, Value]) -> News:
        before, self._values = self._values, values
        changed: dict[str, Value | None] = dict(news(self._values, before))
        if before is not self._values:
            changed |= dict.fromkeys(before.keys() - self._values.keys())
        return {"values": changed} if changed else {}

    def _others(self, with_keys: bool) -> News:
        desk = self._desk
        now: News = {
            "library": desk.catalogue.revision,
            "modulated": {f"{key}:{part}": x for (key, part), x in desk.modulated.items()},
            "keys": desk.surfaces.key_help() if with_keys else self._sent["keys"],
        }
        before, self._sent = self._sent, now
        return {name: value for name, value in now.items() if before.get(name) != value}

    def _log(self) -> News:
        journal = self._journal
        unread, self._journal_count = journal.count - self._journal_count, journal.count
        return {"journal": list(journal.lines)[-unread:]} if unread else {}

    def _traffic(self) -> News:
        traffic = self._desk.traffic
        entries = traffic.since(max(self._traffic_count, traffic.count - _TRAFFIC_LINES))
        self._traffic_count = traffic.count
        return {"traffic": [[str(part)[:300] for part in x] for x in entries]} if entries else {}


def _section_of(address: str) -> str:
    parts = address.split("/", 3)
    return "/".join(parts[:3] if parts[1] == "layer" and len(parts) > 3 else parts[:2])


def _packed(section: Section) -> News:
    """Each parameter goes once: a thousand cues share a handful."""
    params = {id(row[1]): row[1] for row in section}
    places = dict(zip(params, itertools.count()))
    controls = [(address, places[id(param)], *rest) for address, param, *rest in section]
    return {"params": list(params.values()), "controls": controls}
