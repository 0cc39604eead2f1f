"""Floods a real `vitrail play --headless` with OSC and MIDI at once.

    python -m bench.flood [--seconds 10] [--osc 10000] [--midi 3000]

Each message carries its own number, and 20 a second of each kind are triggers. The scene counts the
triggers on the GPU and draws the counts and the last numbers as bits, which are read from the
output. Late frames are compared with a quiet spell of the same length.

Latency ends when the change can be read from the stage's socket, as a tap on that socket sees it.
For OSC it starts at `sendto`. For MIDI it starts when JACK hands the message to a plain listener,
since JACK's own period comes before any program sees it; the whole is printed too.
"""

import argparse
import asyncio
import io
import os
import pickle
import socket
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import aiohttp
import numpy as np
import rtmidi
from PIL import Image

from tests.rig.jack import jack_server
from tests.rig.live import playing
from tests.rig.midi import Device
from tests.rig.wait import until
from vitrail import cli
from vitrail.control.osc.packet import encode
from vitrail.live import link
from vitrail.pipes import unpack
from vitrail.show.model import Changes

TRIGGERS_PER_S = 20
BITS, BEND_STEPS = 24, 2**14
FILES = {
    "show.toml": '[[layer]]\nscene = "counter"\n[master]\nflash_guard = false\n',
    "flood.toml": """
device = "Flood"
[[control]]
pitch_bend = true
to = "/layer/1/param/midi"
takeover = "jump"
[[control]]
note = 36
to = "/layer/1/param/midi_hit"
""",
    "counter.fs": """/*{"INPUTS": [
  {"NAME": "osc", "TYPE": "float", "MIN": 0, "MAX": 16000000, "DEFAULT": 0},
  {"NAME": "midi", "TYPE": "float", "MIN": 0, "MAX": 16383, "DEFAULT": 0},
  {"NAME": "osc_hit", "TYPE": "event"}, {"NAME": "midi_hit", "TYPE": "event"}],
  "PASSES": [{"TARGET": "hits", "PERSISTENT": true, "FLOAT": true, "WIDTH": 1, "HEIGHT": 1}, {}]}*/
void main() {
    vec2 counts = IMG_NORM_PIXEL(hits, vec2(0.5)).xy;
    vec4 rows = vec4(osc, floor(midi + 0.5), counts);
    ivec2 cell = ivec2(isf_FragNormCoord * vec2(24, 4));
    gl_FragColor = PASSINDEX == 0 ? vec4(counts + vec2(osc_hit, midi_hit), 0, 1)
                                  : vec4(vec3(int(rows[3 - cell.y]) >> cell.x & 1), 1);
}
""",
}


def play_with_a_tap():
    """`vitrail`, with a relay that notes when each byte for the stage arrives."""
    record, chunks, real_pair = Path(sys.argv.pop(1)), [], link.pair

    def relay(source, sink, notes):
        with suppress(OSError):
            while data := source.recv(1 << 20):
                notes.append((time.perf_counter(), data))
                sink.sendall(data)

    def tapped_pair():
        (desk, near), (far, stage) = real_pair(), real_pair()
        for way in ((near, far, chunks), (far, near, [])):
            threading.Thread(target=relay, args=way, daemon=True).start()
        return desk, stage

    link.pair = tapped_pair
    try:
        cli.main()
    finally:
        record.write_bytes(pickle.dumps(chunks))


def flood(port, device, seconds, rates):
    """Sends a batch each millisecond. Returns when each number went, and the triggers' count."""
    osc = socket.socket(type=socket.SOCK_DGRAM)
    osc.connect(("127.0.0.1", port))
    packets = [encode("/layer/1/param/osc", [float(n + 1)]) for n in range(rates[0] * seconds)]
    sent, hits, start = ([], []), 0, time.perf_counter()
    for tick in range(1, seconds * 1000 + 1):
        time.sleep(max(start + tick / 1000 - time.perf_counter(), 0))
        while len(sent[0]) < rates[0] * tick // 1000:
            sent[0].append(time.perf_counter())
            osc.send(packets[len(sent[0]) - 1])
        while len(sent[1]) < rates[1] * tick // 1000:
            sent[1].append(time.perf_counter())
            device.send([0xE0, len(sent[1]) & 127, len(sent[1]) >> 7 & 127])
        if tick % (1000 // TRIGGERS_PER_S) == 0:
            hits += 1
            osc.send(encode("/layer/1/param/osc_hit", []))
            device.send([0x90, 36, 127])
            device.send([0x80, 36, 0])
    return sent, hits, time.perf_counter() - start


def numbers_on_the_output(show):
    async def picture():
        url = f"http://127.0.0.1:{show.http_port}/console/preview/output"
        async with aiohttp.ClientSession() as session, session.ws_connect(url) as feed:
            return await feed.receive_bytes()

    cells = Image.open(io.BytesIO(asyncio.run(picture()))).convert("L").resize((BITS, 4), 0)
    return ((np.asarray(cells) > 127) @ 2 ** np.arange(BITS)).tolist()


def arrivals(chunks, name, count, wraps_at):
    """When each number, or a later one, reached the stage."""
    buffer, moments = bytearray(), []
    for moment, data in chunks:
        buffer += data
        for changes in (each for each in unpack(buffer) if isinstance(each, Changes)):
            for value in (x for key, x in changes.values.items() if key.endswith(f"/{name}")):
                moments += [moment] * ((round(value) - len(moments)) % wraps_at)
    return np.array([*moments, *[np.inf] * (count - len(moments))])


def late_frames_during(show, action):
    def counts():
        time.sleep(0.5)  # the stage reports four times a second
        return np.array([show.get("/status/late_frames"), show.get("/status/frames")])

    before, result = counts(), action()
    return "{} late of {}".format(*(counts() - before)), result


def spread(seconds):
    middle, high, highest = np.percentile(seconds * 1e3, [50, 99, 100], method="nearest")
    return f"median {middle:.2f} ms, p99 {high:.2f} ms, longest {highest:.1f} ms"


def run(folder, seconds, rates):
    device, heard = Device("Flood"), []
    listener = rtmidi.MidiIn(rtmidi.API_UNIX_JACK, "Listener")
    listener.open_port(next(n for n, name in enumerate(listener.get_ports()) if "Flood" in name))
    listener.set_callback(
        lambda event, _: event[0][0] == 0xE0 and heard.append(time.perf_counter())
    )
    script = "from bench.flood import play_with_a_tap; play_with_a_tap()"
    program = (sys.executable, "-c", script, folder / "tap")
    options = ("--headless", "--size", "320x180", "--fps", 60, "--mapping", folder / "flood.toml")
    with playing(folder / "show.toml", *options, program=program) as show:
        until(lambda: "Flood" in show.get("/status/controllers"), "the controller")
        time.sleep(2)
        quiet, _ = late_frames_during(show, lambda: time.sleep(seconds))
        flooded, (sent, hits, took_s) = late_frames_during(
            show, lambda: flood(show.osc_port, device, seconds, rates)
        )
        received, seen = show.get("/status/osc/messages"), numbers_on_the_output(show)
        show.quit()
    listener.delete()
    device.unplug()
    chunks = pickle.loads((folder / "tap").read_bytes())
    osc = arrivals(chunks, "osc", len(sent[0]), 2**BITS)
    midi = arrivals(chunks, "midi", len(sent[1]), BEND_STEPS)
    wanted = [len(sent[0]), len(sent[1]) % BEND_STEPS, hits, hits]
    print(f"Sent {len(sent[0]) / took_s:.0f} OSC and {len(sent[1]) / took_s:.0f} MIDI a second.")
    print(f"OSC received: {received} of {len(sent[0]) + hits}")
    print(f"On the output (last OSC, last MIDI, OSC and MIDI triggers): {seen}; sent: {wanted}")
    print(f"Frames: quiet {quiet}; flooded {flooded}")
    print(f"OSC to the stage: {spread(osc - sent[0])}")
    print(f"MIDI to the stage, from JACK's delivery: {spread(midi - heard)}")
    print(f"MIDI to the stage, JACK's period included: {spread(midi - sent[1])}")
    return seen == wanted and received == len(sent[0]) + hits


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in (("seconds", 10), ("osc", 10_000), ("midi", 3000)):
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    server = os.environ["JACK_DEFAULT_SERVER"] = f"vitrail-flood-{os.getpid()}"
    with tempfile.TemporaryDirectory() as scratch, jack_server(server):
        folder = Path(scratch, "show")
        folder.mkdir()
        os.environ["VITRAIL_HOME"] = scratch
        for name, content in FILES.items():
            (folder / name).write_text(content)
        if not run(folder, given.seconds, (given.osc, given.midi)):
            sys.exit("Something was lost.")


if __name__ == "__main__":
    main()
