"""Previews on a stage whose frames leave little time, with costs that the test makes up."""

import pytest

from vitrail.live.peeking import Feed


@pytest.mark.parametrize(("full_cost_s", "side_px"), [(0.001, 320), (0.02, 160), (3.0, 96)])
@pytest.mark.parametrize("first_px", [96, 320])
def test_a_private_preview_settles_at_the_size_that_fits(full_cost_s, side_px, first_px):
    feed, sides = Feed(first_px), []
    for count in range(30):
        stray = 20 if count % 7 == 0 else 1
        feed.costs_s.append(full_cost_s * (feed.long_side_px / 320) ** 2 * stray)
        feed.fit(0.006)
        sides.append(feed.long_side_px)
    assert set(sides[3:]) == {side_px}


def test_with_no_time_to_spare_a_preview_waits_for_its_share():
    feed = Feed(320, is_wanted=True, drawn_at=10.0)
    feed.costs_s.append(0.006)
    assert feed.is_due(10.03, spare_s=0.01) and not feed.is_due(10.03, spare_s=0.005)
    assert feed.is_due(10.21, spare_s=0) and not feed.is_due(10.19, spare_s=0)
