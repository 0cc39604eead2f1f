"""Run inside a private network: a Link peer, or Vitrail following one."""

import asyncio
import json
import sys
import time

BPM = 133.0


async def peer():
    """Says its beat at each moment at which it is asked."""
    from aalink import Link

    link = Link(BPM)
    link.quantum, link.enabled = 4, True
    print("ready", flush=True)
    while await asyncio.to_thread(sys.stdin.readline):
        readings = [(time.perf_counter(), link.beat, time.perf_counter()) for _ in range(9)]
        at, beat, _ = min(readings, key=lambda each: each[2] - each[0])
        print(json.dumps([at, beat, link.tempo]), flush=True)


async def follower():
    from tests.show.stopwatch import bare_board, beats_off
    from vitrail.control.music import Music
    from vitrail.settings import Settings

    other = await asyncio.create_subprocess_exec(
        sys.executable, __file__, "peer", stdin=-1, stdout=-1
    )
    await other.stdout.readline()
    await asyncio.sleep(1)  # the older session wins, and Link needs a clear margin to tell
    board, _ = bare_board(time.perf_counter)
    task = asyncio.create_task(Music(board, Settings(link=True), print).run())
    async with asyncio.timeout(60):
        while board.get("/tempo/following") != "link" or board.get("/tempo/bpm") == 120:
            await asyncio.sleep(0.05)
    await asyncio.sleep(4 * 60 / BPM)  # the longest slew is over within a bar
    other.stdin.write(b"\n")
    at, beat, peer_bpm = json.loads(await other.stdout.readline())
    with board.at(at):
        off_s = beats_off(board, beat, span=4) * 60 / BPM
    print(json.dumps({"bpm": board.get("/tempo/bpm"), "peer_bpm": peer_bpm, "off_s": off_s}))
    task.cancel()
    other.stdin.close()
    await other.wait()


if __name__ == "__main__":
    asyncio.run(peer() if "peer" in sys.argv else follower())
