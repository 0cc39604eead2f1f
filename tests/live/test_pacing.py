import pytest

from tests.rig.live import playing
from vitrail.check.rehearsal import rehearse
from vitrail.live.pacing import Pacer
from vitrail.target import open_target


@pytest.mark.parametrize(
    ("screen_hz", "on_a_gpu", "in_software"),
    [
        (0, 60, 30),
        (24, 24, 24),
        (30, 30, 30),
        (50, 50, 25),
        (59.94, 59.94, 29.97),
        (120, 60, 30),
        (144, 72, 28.8),
    ],
)
def test_the_rate_is_a_whole_fraction_of_the_screens(screen_hz, on_a_gpu, in_software):
    def rate(fps, is_software):
        pacer = Pacer(fps, is_software)
        pacer.follow(screen_hz)
        return 1 / pacer.period_s

    assert rate(None, False) == pytest.approx(on_a_gpu)
    assert rate(None, True) == pytest.approx(in_software)
    assert rate(45, False) == rate(45, True) == pytest.approx(45)


def test_a_show_and_its_sound_check_take_the_rate_that_suits_the_renderer(gpu, show_file):
    expected = 30 if gpu.is_software else 60
    with playing(show_file, "--headless", "--size", "32x18") as show:
        assert show.get("/status/target_fps") == expected
    assert rehearse(gpu, open_target(str(show_file)), (32, 18)).fps == pytest.approx(expected)
