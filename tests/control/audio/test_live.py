"""Real capture streams. A JACK client with outputs is an input device to PortAudio."""

import asyncio
import logging
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from tests.control.audio.patterns import tone, track, write_wav
from tests.rig.jack import jack_ports
from tests.rig.wait import until
from tests.show.stopwatch import bare_board, beats_off
from vitrail.control.audio import input_names
from vitrail.control.music import Music
from vitrail.problem import Problem
from vitrail.settings import Settings

LEVEL, STATE = "/status/audio/level", "/status/audio/state"


@pytest.fixture(autouse=True)
def no_sound_card(monkeypatch, home):
    (home / "alsa.conf").write_text("pcm.unusable { type file }")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(home / "alsa.conf"))
    monkeypatch.setenv("PULSE_SERVER", "unix:/dev/null")


@contextmanager
def mixer(name="Booth Mixer"):
    """Plays a steady tone of 240 Hz."""
    with subprocess.Popen(["jack_simple_client", name], stderr=subprocess.DEVNULL) as client:
        try:
            until(lambda: f"{name}:output2" in jack_ports(), "the mixer")
            yield
        finally:
            client.terminate()


class Desk:
    def __init__(self, audio, is_restart=False):
        self.board, _ = bare_board(time.perf_counter)
        self.sounds = []
        self.music = Music(self.board, Settings(audio=audio), self.sounds.append, is_restart)

    @asynccontextmanager
    async def running(self):
        task = asyncio.create_task(self.music.run())
        try:
            yield self
        finally:
            assert task.cancel()
            await asyncio.wait([task])

    async def until(self, condition):
        async with asyncio.timeout(45):
            while not condition():
                await asyncio.sleep(0.01)

    async def loud(self):
        await self.until(lambda: self.board.get(LEVEL) > 0.8)

    async def silent(self):
        await self.until(lambda: self.board.get(LEVEL) == 0)


def test_nothing_is_opened_or_imported_unless_asked_for():
    code = (
        "import asyncio, sys\n"
        "from tests.control.audio.test_live import Desk\n"
        "async def main():\n"
        "    async with Desk('').running() as desk:\n"
        "        await asyncio.sleep(0.1)\n"
        "        assert desk.music.audio.listener is None\n"
        "asyncio.run(main())\n"
        "assert not {'sounddevice', 'aalink'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[3])


def test_inputs_are_listed_and_a_wrong_one_is_explained(jack):
    with mixer():
        assert input_names() == ["system", "Booth Mixer"]
        with pytest.raises(Problem, match='Did you mean "Booth Mixer"'):
            Desk("both mixer")
    with pytest.raises(Problem, match=r"set\.wav: there is no such sound file"):
        Desk("set.wav")


def test_the_input_and_its_trim_change_live(jack, tmp_path, caplog):
    async def play():
        async with Desk("").running() as desk:
            board, recorded = desk.board, []
            board.set("/audio/input", "booth")
            await desk.loud()
            assert board.get("/audio/input") == "Booth Mixer"
            assert desk.sounds[-1].fft[0].argmax() == round(240 / 48_000 * 1024)
            board.set("/audio/trim", -12)
            await desk.until(lambda: board.get(LEVEL) == approx(0.25, abs=0.03))

            listener = desk.music.audio.listener
            board.set("/audio/input", str(write_wav(tmp_path / "private.wav", tone(440, 1))))
            await desk.until(lambda: "there is no audio input" in caplog.text)
            assert desk.music.audio.listener is listener

            desk.music.on_samples = lambda *block: recorded.append(block)
            await desk.until(lambda: len(recorded) > 20)
            assert np.concatenate([x for x, _, _ in recorded]).max() == approx(0.2, abs=0.01)
            assert recorded[-1][1] == 48_000 and 0 < time.perf_counter() - recorded[-1][2] < 30

            board.set("/audio/input", "off")
            await desk.silent()
            assert desk.sounds[-1].bands == (0,) * 5
            await desk.until(lambda: listener.process.get_returncode() is not None)

    with mixer():
        asyncio.run(play())


def test_a_pulled_input_falls_silent_and_comes_back(jack, caplog):
    async def play():
        async with Desk("booth", is_restart=True).running() as desk:
            for _ in range(2):
                await desk.until(lambda: desk.board.get(STATE) == "lost")
                with mixer():
                    await desk.loud()
                await desk.silent()
            warnings = [each for each in caplog.records if each.levelno == logging.WARNING]
            assert len(warnings) == 2 and "cannot be opened" not in warnings[1].message

    asyncio.run(play())


def test_a_crash_or_a_hang_fades_out_and_is_mended(tmp_path, monkeypatch):
    monkeypatch.setenv("JACK_DEFAULT_SERVER", "vitrail-none")

    async def play():
        async with Desk(str(write_wav(tmp_path / "a.wav", tone(750, 1)))).running() as desk:
            await desk.loud()
            desk.music.audio.listener.process.kill()
            await desk.until(lambda: desk.board.get(STATE) == "lost")
            await desk.until(lambda: desk.board.get(STATE) == "listening")
            await desk.loud()
            desk.sounds.clear()
            hung = desk.music.audio.listener.process
            hung.send_signal(signal.SIGSTOP)
            await desk.silent()
            assert any(0.1 < sound.bands[0] < 0.7 for sound in desk.sounds)
            await desk.loud()
            await desk.until(lambda: hung.get_returncode() is not None)

    asyncio.run(play())


def test_a_file_is_played_aloud_round_and_round(jack, tmp_path):
    path = write_wav(tmp_path / "Short Set.wav", tone(750, 0.2, rate=44_100), 44_100)

    async def play():
        async with Desk(str(path)).running() as desk:
            await desk.until(lambda: len(desk.sounds) > 200)
            assert desk.sounds[-1].fft[0].argmax() == 16
            until(lambda: "\n   system:playback_1" in jack_ports("-c"), "the speakers")
            desk.board.set("/audio/input", "off")
            await desk.silent()
            desk.board.set("/audio/input", "short set.wav")
            await desk.loud()

    asyncio.run(play())


def test_the_beat_follows_a_file_on_a_computer_with_no_output(tmp_path, monkeypatch):
    monkeypatch.setenv("JACK_DEFAULT_SERVER", "vitrail-none")
    song = track("house", 100, (16, 0, 0), bpm=132)

    async def play():
        desk, starts = Desk(str(write_wav(tmp_path / "house.wav", song.samples))), []
        desk.music.on_samples = lambda samples, rate, first_at: starts.append(first_at)
        board = desk.board

        def in_step():
            return abs(beats_off(board, (board.now - starts[0] - song.beats[0]) * 2.2)) < 0.03

        async with desk.running():
            await desk.until(lambda: abs(board.get("/tempo/bpm") - 132) < 0.3 and in_step())
            assert board.get("/tempo/following") == "audio"

    asyncio.run(play())


def test_the_listening_process_ends_with_its_parent(jack):
    async def play():
        async with Desk("default").running() as desk:
            await desk.until(lambda: desk.sounds)
            process = desk.music.audio.listener.process
            process.get_pipe_transport(0).close()  # all that it sees of a parent's death
            await desk.until(lambda: process.get_returncode() is not None)

    asyncio.run(play())
