"""Which frame of a numbered clip shows when."""

import logging
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.media.footage import H264, Live, encode, number_in, numbered, offline, show_file
from tests.rig.wait import until
from vitrail.media import decoding, playback, shelf
from vitrail.media.playhead import Cut, Playhead

COUNT = 40
LONG_RUNS = f"{H264} -g 16 -bf 3 -sc_threshold 0"


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    """Else these small clips would be decoded once and never be sought in."""
    monkeypatch.setattr(playback, "WHOLE_BYTES", 0)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("clips") / "count.mp4", numbered(COUNT), LONG_RUNS)


def numbers(drawn, frames, fps=30, first=0):
    return [number_in(drawn.picture(n / fps)) for n in range(first, first + frames)]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", LONG_RUNS),
        ("a.mkv", LONG_RUNS),
        ("a.mts", LONG_RUNS),
        ("a.avi", LONG_RUNS),
        ("open.mp4", "-c:v libx265 -x265-params log-level=none:keyint=12:pools=1 -pix_fmt yuv420p"),
        ("a.webm", "-c:v libvpx-vp9 -g 16 -pix_fmt yuva420p"),
        ("hap.mov", "-c:v hap"),
        ("long-sound.mkv", f"-f lavfi -i sine=d=1.6 -c:a aac {H264}"),
    ],
)
def test_a_loop_loses_and_doubles_nothing(gpu, tmp_path, name, options):
    drawn = offline(gpu, encode(tmp_path / name, numbered(COUNT), options))
    assert numbers(drawn, 90) == [n % COUNT for n in range(90)]
    # Ten hours on, and at any place.
    for n in (1_080_037, 1_080_051, 1_080_104, 1_080_171):
        assert numbers(drawn, 1, first=n) == [n % COUNT]
    drawn.release()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (["in=0.6", "out=0.8"], [18, 19, 20, 21, 22, 23, 18, 19]),
        (["speed=0.5"], [0, 0, 1, 1, 2, 2]),
        (["speed=3", "in=1"], [30, 33, 36, 39, 32, 35]),
        (["speed=-1"], [n % COUNT for n in range(-1, -50, -1)]),
        (["mode=once", "in=1.2"], [36, 37, 38, 39, 39, 39]),
        (["mode=bounce", "out=0.1"], [0, 1, 2, 2, 1, 0, 0, 1]),
        (["in=0.5", "out=0.2"], [15, 15, 15]),
        (["in=99"], [39, 39]),
        (["beats=1", "out=1"], [n * 2 % 30 for n in range(20)]),
    ],
)
def test_settings(gpu, clip, settings, expected):
    drawn = offline(gpu, clip, *(f"/layer/1/param/{each}" for each in settings))
    assert numbers(drawn, len(expected)) == expected


def test_knobs_never_make_it_jump_and_a_restart_does(gpu, clip):
    drawn = offline(gpu, clip)
    assert numbers(drawn, 1, first=10 * COUNT + 10) == [10]
    drawn.board.set("/layer/1/param/speed", 2)
    drawn.board.set("/layer/1/param/out", 1.1)
    assert numbers(drawn, 2, first=411) == [12, 14]
    drawn.board.set("/layer/1/speed", 0.5)
    assert numbers(drawn, 2, first=413) == [15, 16]
    drawn.board.set("/layer/1/restart")
    assert numbers(drawn, 3, first=414) == [0, 1, 2]


def test_beats_count_from_the_beat_nearest_the_launch(gpu, clip):
    drawn = offline(gpu, clip, "/layer/1/param/beats=4", "/tempo/bpm=60")
    drawn.draw(4.9)
    drawn.board.set("/layer/1/restart")
    assert [number_in(drawn.picture(t)) for t in (4.9, 5, 6, 8.5, 9)] == [0, 0, 10, 35, 0]


@pytest.mark.parametrize("suffix", ["gif", "webp", "png"])
def test_an_animation_keeps_each_frames_own_time(gpu, tmp_path, suffix):
    first, *rest = (Image.fromarray(each).convert("RGB") for each in numbered(4))
    path = tmp_path / f"a.{suffix}"
    first.save(
        path, save_all=True, append_images=rest, duration=[100, 300, 100, 200], lossless=True
    )
    assert numbers(offline(gpu, path), 15, fps=10) == [0, 1, 1, 1, 2, 3, 3] * 2 + [0]


def test_a_variable_frame_rate(gpu, tmp_path):
    options = f"{H264} -vf select='not(between(n,3,6)+eq(n,9))' -fps_mode passthrough"
    drawn = offline(gpu, encode(tmp_path / "a.mp4", numbered(14), options))
    assert numbers(drawn, 16) == [0, 1, 2, 2, 2, 2, 2, 7, 8, 8, 10, 11, 12, 13, 0, 1]


@given(
    st.sampled_from(["loop", "once", "bounce"]),
    st.lists(st.tuples(st.floats(-30, 30), st.floats(0, 10), st.floats(0, 10)), max_size=9),
)
def test_a_playhead_stays_in_its_cut_and_asks_for_where_it_is(mode, moves):
    playhead = Playhead()
    for distance, start, end in moves:
        cut = Cut.of(start, end, mode, 8)
        playhead.move(distance, cut, distance)
        assert cut.start_s <= playhead.position_s <= cut.end_s <= 8 + 1e-9
        spans = playhead.ahead(cut, distance, 0.25, 0.3)
        assert spans[0] == (playhead.position_s,) * 2
        assert all(cut.start_s <= low and high <= cut.end_s for low, high in spans)


class Gate:
    """Holds every decoder up while it is shut."""

    def __init__(self, monkeypatch):
        self.open, self.threads = threading.Event(), set()
        self.open.set()
        towards = decoding.Decoder.towards

        def gated(decoder, seconds):
            self.threads.add(threading.current_thread())
            self.open.wait()
            return towards(decoder, seconds)

        monkeypatch.setattr(decoding.Decoder, "towards", gated)


def heads(live):
    return [each for each in live.players.shelf.items.values() if isinstance(each, shelf.Head)]


def test_a_trigger_shows_in_the_next_frame_with_no_decoder(gpu, clip, tmp_path, monkeypatch):
    gate = Gate(monkeypatch)
    for name in "ab":
        encode(tmp_path / f"{name}.mp4", numbered(120)[50 + 30 * (name == "b") :], LONG_RUNS)
    text = """
        [[layer]]
        scene = "solid"
        fade = 0
        scenes = ["solid", { name = "a", params = { in = 0.7 } }]
        [[cue]]
        name = "later"
        fade = 0
        [[cue.layer]]
        scene = "b"
        params = { in = 0.5 }
    """
    live = Live(gpu, show_file(tmp_path, text))
    live.picture()
    until(lambda: [len(each.reel.frames) >= 9 for each in heads(live)] == [True] * 2)
    gate.open.clear()
    live.board.set("/layer/1/scene", "a")
    assert [number_in(live.picture(n and 1 / 30)) for n in (0, 1, 1, 1)] == [71, 72, 73, 74]
    live.board.set("/layer/1/restart")
    assert number_in(live.picture()) == 71
    live.board.set("/cue/later/go")
    assert number_in(live.picture()) == 95
    assert threading.current_thread() not in gate.threads
    gate.open.set()
    live.renderer.release()


def test_a_late_decoder_repeats_a_frame_and_catches_up(gpu, clip, monkeypatch, caplog):
    gate, live = Gate(monkeypatch), Live(gpu, clip)
    live.picture()
    until(lambda: number_in(live.picture(0.1 - live.now)) == 3)
    gate.open.clear()
    seen = [number_in(live.picture(1 / 30)) for _ in range(30)]
    assert seen == sorted(seen)
    assert seen[-9:] == [seen[-1]] * 9
    assert not caplog.text
    until(lambda: live.picture().any() and "count.mp4: decoding cannot keep up" in caplog.text)
    gate.open.set()
    until(lambda: number_in(live.picture()) == 33)
    live.renderer.release()
    until(lambda: not any(each.is_alive() for each in gate.threads), "the decoders to end")


def test_jitter_in_the_frame_times_does_not_reach_the_clip(gpu, clip, monkeypatch):
    monkeypatch.setattr(playback, "WHOLE_BYTES", 2**30)
    live = Live(gpu, clip)
    for n in range(COUNT):
        until(lambda: number_in(live.picture(n / 30 - live.now)) == n)  # noqa: B023
    # The clip's frame changes 1 ms before each thirtieth, and a quarter of these fall before that.
    times = (COUNT + np.arange(200)) / 30 + np.random.default_rng(1).uniform(-0.0015, 0.0005, 200)
    seen = [number_in(live.picture(each - live.now)) for each in times]
    assert set(np.diff(seen[60:]) % COUNT) == {1}
    live.renderer.release()


def test_the_pre_roll_keeps_to_its_budget(gpu, clip, tmp_path, monkeypatch):
    names = [f"copy-{n}" for n in range(6)]
    for name in names:
        (tmp_path / f"{name}.mp4").write_bytes(clip.read_bytes())
    live = Live(gpu, show_file(tmp_path, f'[[layer]]\nscene = "solid"\nscenes = {names}'))
    for frames, expected in ((4, [1] * 4), (18, [3] * 6), (6, [1] * 6)):
        monkeypatch.setattr(shelf, "BUDGET_BYTES", frames * 64 * 48 * 3 // 2)
        live.picture(1)
        until(lambda: [len(each.reel.frames) for each in heads(live)] == expected)  # noqa: B023
    live.renderer.release()


def test_a_drive_that_is_pulled_is_named_once_and_may_come_back(gpu, clip, tmp_path, caplog):
    path = tmp_path / "stick.mp4"
    path.write_bytes(clip.read_bytes())
    live = Live(gpu, path)
    path.rename(tmp_path / "away")
    with caplog.at_level(logging.ERROR):
        until(lambda: live.picture().max() == 0 and "stick.mp4" in caplog.text)
    (tmp_path / "away").rename(path)
    until(lambda: number_in(live.picture(0.5 - live.now)) == 15)
    live.renderer.release()
