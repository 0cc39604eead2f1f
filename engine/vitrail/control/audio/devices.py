"""Sound from a device or a file, as it happens. Only the listening process imports this."""

import itertools
import queue
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from vitrail.control.audio.process import DEFAULT, choose
from vitrail.control.audio.spectrum import HOP, HOP_S
from vitrail.problem import Problem
from vitrail.show.sound import RATE, Samples

# Samples, and the `perf_counter` time at which the last of them was heard.
Blocks = Iterator[tuple[Samples, float]]

_LOST_S = 1.0
_PLAYBACK_LATENCY_S = 0.06


def inputs() -> dict[str, dict[str, Any]]:
    """PortAudio's record of each input, by name, with the system's default first."""
    sounddevice = _sounddevice()
    apis = sounddevice.query_hostapis()
    # Windows lists each device under four APIs. WASAPI is the quick one, and has whole names.
    apis = [api for api in apis if "WASAPI" in api["name"]] or apis
    devices = [sounddevice.query_devices(index) for api in apis for index in api["devices"]]
    defaults = [api["default_input_device"] for api in apis if api["default_input_device"] >= 0]
    found: dict[str, dict[str, Any]] = {}
    for device in sorted(devices, key=lambda device: device["index"] not in defaults[:1]):
        if device["max_input_channels"]:
            names = (f"{device['name']} #{n}" if n > 1 else device["name"] for n in range(1, 99))
            found[next(name for name in names if name not in found)] = device
    return found


def capture(wanted: str) -> Blocks:
    sounddevice, found = _sounddevice(), inputs()
    name = choose(wanted, list(found))
    device = found[name] if name != DEFAULT or name in found else next(iter(found.values()))
    rate = round(device["default_samplerate"])
    arrived: queue.SimpleQueue[tuple[Samples, float]] = queue.SimpleQueue()

    def take(block: Samples, frames: int, when: Any, _: object) -> None:
        age_s = when.currentTime - when.inputBufferAdcTime - frames / rate
        # Some drivers report no times, or wild ones.
        heard = time.perf_counter() - (age_s if 0 < age_s < 0.2 else 0)
        arrived.put((block[:, [0, -1]], heard))

    api = sounddevice.query_hostapis(device["hostapi"])["name"]
    if rate != RATE:
        from vitrail.media.sound_file import Converter

        converter = Converter()
    has_started, stopped = False, Problem(f'the audio input "{name}" has stopped.')
    try:
        while True:
            stream = sounddevice.InputStream(
                rate,
                device=device["index"],
                channels=min(device["max_input_channels"], 2),
                latency="low",
                extra_settings=(
                    sounddevice.WasapiSettings(auto_convert=True) if "WASAPI" in api else None
                ),
                callback=take,
            )
            stream.start()
            has_started, zeros = True, 0
            # JACK gives zeros when the other end leaves, and only a new stream finds it again.
            while zeros < 2 * rate or "JACK" not in api:
                blocks = [arrived.get(timeout=_LOST_S)]
                blocks += [arrived.get() for _ in range(arrived.qsize())]
                samples = np.ascontiguousarray(np.concatenate([block for block, _ in blocks]))
                zeros = 0 if samples.any() else zeros + len(samples)
                yield samples if rate == RATE else converter.samples(samples, rate), blocks[-1][1]
            # Not after an error: closing can hang on a lost device, and the process ends anyway.
            stream.close()
    except sounddevice.PortAudioError as error:
        if has_started:
            raise stopped from None
        raise Problem(f'the audio input "{name}" cannot be opened: {error.args[0]}.') from None
    except queue.Empty:
        raise stopped from None


def play(path: Path) -> Blocks:
    """Plays a file round and round, aloud while the computer has an output."""
    hops = _hops(path)
    # Decoding the first one loads the codec, which would otherwise starve the output.
    hops = itertools.chain([next(hops)], hops)
    try:
        yield from _aloud(hops)
    except Problem as problem:
        if problem.path:
            raise
    start = time.perf_counter()
    for count, hop in enumerate(hops, 1):
        time.sleep(max(start + count * HOP_S - time.perf_counter(), 0))
        # After a long stall, such as a closed lid, it goes on from here and does not race.
        start = max(start, time.perf_counter() - count * HOP_S - _LOST_S)
        yield hop, start + count * HOP_S


def _aloud(hops: Iterator[Samples]) -> Blocks:
    sounddevice = _sounddevice()
    try:
        stream = sounddevice.OutputStream(RATE, channels=2, latency=_PLAYBACK_LATENCY_S)
        stream.start()
        on_the_way: deque[Samples] = deque()
        for hop in hops:
            stream.write(hop)
            on_the_way.append(hop)
            if len(on_the_way) * HOP_S > stream.latency:
                yield on_the_way.popleft(), time.perf_counter()
    except sounddevice.PortAudioError:
        return


def _hops(path: Path) -> Iterator[Samples]:
    from vitrail.media.sound_file import read_blocks

    waiting = np.empty((0, 2), np.float32)
    while True:
        for block in read_blocks(path):
            waiting = np.concatenate([waiting, block])
            while len(waiting) >= HOP:
                hop, waiting = waiting[:HOP], waiting[HOP:]
                yield hop


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError:
        raise Problem("audio needs PortAudio. On Debian, install libportaudio2.") from None
    except Exception as error:  # its PortAudioError, which cannot be named until it is imported
        raise Problem(f"the sound system does not start: {error}.") from None
    return sounddevice
