"""What the probe keeps from the stage."""

import asyncio
import os
import signal

import pytest

from tests.rig.gl import flat, isf, write
from vitrail.live import prober
from vitrail.live.kept import cached
from vitrail.live.messages import Tried, Try
from vitrail.live.probe import _answer
from vitrail.live.prober import Prober
from vitrail.problem import Problem
from vitrail.target import library_for


class Unlucky(Prober):
    """Each of its processes gets a signal, which stands for a driver that crashes or hangs."""

    how = None

    def start(self):
        child = super().start()
        if self.how:
            os.kill(child.process.pid, self.how)
        return child


@pytest.fixture
def ask(tmp_path):
    write(tmp_path, {"fine.fs": flat(1, 0, 0)})
    probe = Unlucky(niceness=0)

    def ask(name, how=None):
        probe.how = how
        return asyncio.run(probe.try_shader(Try(str(tmp_path / name), (64, 36))))

    yield ask
    probe.stop()


def test_a_crash_or_a_hang_refuses_the_shader_and_the_next_one_is_tried(ask, monkeypatch):
    assert "crashes the graphics driver" in str(ask("fine.fs", how=signal.SIGKILL))
    with monkeypatch.context() as patch:
        patch.setattr(prober, "TIMEOUT_S", 0.2)
        assert "fine.fs: it took over" in str(ask("fine.fs", how=signal.SIGSTOP))
    assert isinstance(ask("fine.fs"), Tried)


def test_a_shader_that_would_stop_the_show_is_refused(gpu, tmp_path, monkeypatch):
    write(tmp_path, {"slow.fs": flat(1, 0, 0)})
    monkeypatch.setattr("vitrail.live.probe.MAX_FRAME_S", 0)
    with pytest.raises(Problem, match=r"slow\.fs: it is too slow to play"):
        _answer(gpu, library_for(tmp_path), Try(str(tmp_path / "slow.fs"), (64, 36)))


@pytest.mark.parametrize("change", ["file", "include", "driver", "canvas", "torn", "mid-show"])
def test_a_start_trusts_an_earlier_verdict_only_while_nothing_has_changed(
    gpu, tmp_path, monkeypatch, change
):
    text = isf("gl_FragColor = TONE;").replace("void main", '#include "tone.glsl"\nvoid main')
    write(tmp_path, {"mine.fs": text, "tone.glsl": "#define TONE vec4(1)"})
    job = Try(str(tmp_path / "mine.fs"), (64, 36), is_start=True)
    first = _answer(gpu, library_for(tmp_path), job)
    # From here on, whatever is really drawn is refused.
    monkeypatch.setattr("vitrail.live.probe.MAX_FRAME_S", 0)
    assert first.trials and _answer(gpu, library_for(tmp_path), job) == first
    match change:
        case "file":
            write(tmp_path, {"mine.fs": text.replace("= TONE", "= 1. - TONE")})
        case "include":
            write(tmp_path, {"tone.glsl": "#define TONE vec4(.5)"})
        case "driver":
            monkeypatch.setitem(gpu.ctx.info, "GL_VERSION", "3.3 newer")
        case "canvas":
            job = job._replace(canvas=(640, 360))
        case "torn":
            cached(job.path, ".tried").write_bytes(b"\x80\x04\x95")
        case "mid-show":
            job = job._replace(is_start=False)
    with pytest.raises(Problem, match="too slow"):
        _answer(gpu, library_for(tmp_path), job)
