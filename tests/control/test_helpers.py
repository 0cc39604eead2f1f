"""Both ends of a helper process."""

import asyncio
import signal
import subprocess
import sys

from vitrail import pipes
from vitrail.control.helper import Helper


def helper(*lines):
    body = "".join(f"\n    {line}" for line in lines)
    imports = "import ctypes, time; from vitrail import pipes; from vitrail.problem import Problem"
    return [sys.executable, "-c", f"{imports}\ndef work(parent):{body}\npipes.serve(work)"]


def test_words_go_both_ways_past_what_a_driver_prints_and_end_in_a_problem():
    async def talk():
        lines = ("parent.follow()", "print('noise', flush=True)", "parent.say(parent.orders.get())")
        async with Helper(helper(*lines, "raise Problem('it is gone.')")) as it:
            it.send(b"\n" * 300_000)
            return [word async for word in it], str(it.problem)

    assert asyncio.run(talk()) == ([b"\n" * 300_000], "it is gone.")


def test_one_that_cannot_start_says_why():
    async def talk():
        async with Helper(["/no/such/program"]) as it:
            return [word async for word in it], str(it.problem)

    assert asyncio.run(talk()) == ([], "its process cannot start: No such file or directory.")


def test_one_that_is_stuck_is_killed(monkeypatch):
    monkeypatch.setattr(pipes, "CLOSING_S", 0.3)

    async def talk():
        async with Helper(helper("parent.say(1)", "time.sleep(99)")) as it:
            await anext(it)
        while it.process.get_returncode() is None:
            await asyncio.sleep(0.01)
        return it.process.get_returncode()

    assert asyncio.run(talk()) == -signal.SIGKILL


def test_one_that_is_stuck_in_a_driver_still_ends_with_its_parent():
    stuck = helper("parent.follow()", "ctypes.CDLL(None).sleep(99)")
    assert subprocess.run(stuck, input=b"", capture_output=True, timeout=45).returncode == 1
