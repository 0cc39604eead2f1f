import numpy as np
import pytest

from tests.library.easel import easel


def offsets(gpu, size=(240, 216), time_s=0.0, pointer=(0.5, 0.5), **params):
    """How far right and down each pixel was read from, found by frosting a map of places."""
    y, x = np.mgrid[: size[1], : size[0]]
    # Four levels to a pixel, so that the output's dither cannot be taken for an offset.
    places = np.dstack([x % 64 * 4, y % 64 * 4, 0 * x])
    with easel(gpu, "frosted-glass", places, **params) as view:
        view.offline.board.set("/pointer", pointer)
        seen = view.picture(time_s)
    moved = ((seen - places)[..., :2] / 4).round().astype(int)
    return np.moveaxis((moved + 32) % 64 - 32, 2, 0)


def inner(gpu, **params):
    """Away from the frame's edges, where offsets are mirrored."""
    return offsets(gpu, **params)[:, 20:-20, 20:-20]


def frosted(gpu, **params):
    return offsets(gpu, radius=200, **params).any(axis=0)


@pytest.mark.parametrize(
    ("size", "radius", "reach"),
    [((240, 216), 50, 10), ((240, 432), 25, 10), ((240, 432), 50, 20), ((60, 1080), 12, 12)],
)
def test_the_reach_is_the_radius_scaled_to_the_height(gpu, size, radius, reach):
    for axis in inner(gpu, size=size, radius=radius):
        assert (axis.min(), axis.max()) == (-reach, reach)
        # Even, but for the two ends, which each get half a pixel's worth.
        counts = np.bincount((axis + reach).ravel())[1:-1]
        assert np.abs(counts / (axis.size / (2 * reach)) - 1).max() < 0.15


def test_radius_0_changes_nothing(gpu):
    assert not offsets(gpu, radius=0).any()


def test_x_and_y_are_independent(gpu):
    x, y = inner(gpu, radius=50)
    joint = np.histogram2d(x.ravel(), y.ravel(), bins=7)[0]
    expected = np.outer(joint.sum(axis=1), joint.sum(axis=0)) / x.size
    # Chi-squared with 36 degrees of freedom passes 68 once in a thousand times.
    assert ((joint - expected) ** 2 / expected).sum() < 68


def test_there_is_no_pattern(gpu):
    x, y = inner(gpu, radius=50)
    for axis in (x, y):
        power = np.abs(np.fft.rfft2(axis - axis.mean())) ** 2
        # In white noise, the strongest of n frequencies is about ln(n) = 10 times the mean.
        assert power.max() < 16 * power.mean()
    side = min(x.shape)
    assert (
        abs(np.corrcoef(x[-side:, :side].ravel(), y[-side:, :side][::-1, ::-1].T.ravel())[0, 1])
        < 0.03
    )


def test_by_default_it_covers_the_frame_and_stands_still(gpu):
    now = offsets(gpu)
    assert now.any(axis=0).reshape(27, 8, 30, 8).mean(axis=(1, 3)).min() > 0.8
    assert np.array_equal(now, offsets(gpu, time_s=7.3, pointer=(0.2, 0.9)))


def test_grain_rate_renews_the_grain(gpu):
    first, soon, later = (inner(gpu, radius=50, grain_rate=10, time_s=t) for t in (0, 0.05, 0.15))
    assert np.array_equal(first, soon)
    assert abs(np.corrcoef(first.ravel(), later.ravel())[0, 1]) < 0.02


def test_a_coarse_grain_moves_in_blocks(gpu):
    blocks = inner(gpu, radius=50, grain=20)[0].reshape(44, 4, 50, 4)
    assert not np.ptp(blocks, axis=(1, 3)).any() and blocks.std() > 5


@pytest.mark.parametrize("size", [(256, 144), (90, 160), (384, 96), (128, 128)])
@pytest.mark.parametrize("invert", [False, True])
def test_the_lens_is_a_circle_at_the_pointer(gpu, size, invert):
    frost = frosted(gpu, size=size, pointer=(0.35, 0.65), lens=0.5, softness=0, invert=invert)
    y, x = np.mgrid[: size[1], : size[0]] + 0.5
    from_rim = np.hypot(x - 0.35 * size[0], y - 0.35 * size[1]) - 0.25 * min(size)
    inside = from_rim if invert else -from_rim
    assert not frost[inside > 1].any()
    assert frost[(inside < -1) & (inside > -4)].mean() > 0.98
    assert frost[inside < -1].mean() > 0.98


def test_the_reach_grows_smoothly_across_a_soft_edge(gpu):
    reach = np.abs(offsets(gpu, radius=100, lens=0.5, softness=0.5)).max(axis=0)
    y, x = np.mgrid[:216, :240] + 0.5
    away = np.hypot(x - 120, y - 108)
    rings = [reach[np.abs(away - radius) < 1].max() for radius in (24, 36, 45, 54, 63, 72, 84)]
    assert rings[0] == 0 and rings[-1] == 20
    assert 0 < np.diff(rings).min() <= np.diff(rings).max() <= 6
