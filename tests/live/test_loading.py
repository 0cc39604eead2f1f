import pytest

from tests.rig.gl import flat, show, write
from vitrail.live.loading import Loader
from vitrail.render.frame import Renderer
from vitrail.render.grouping import Fusion

DECKS = """
[[layer]]
scene = "left"
side = "a"
[[layer]]
scene = "right"
side = "b"
"""


@pytest.mark.parametrize("crossfader", [0, 0.3, 1])
def test_fused_programs_are_ready_for_the_crossfader_and_behind_a_blackout(
    gpu, tmp_path, crossfader
):
    # Colours of their own, since the programs of earlier cases are still loaded.
    write(tmp_path, {"left.fs": flat(1, 0, crossfader), "right.fs": flat(0, 1, crossfader)})
    offline = show(gpu, tmp_path, DECKS, settings=["/master/blackout=on"], fusion=Fusion.STEPS)
    offline.draw(0)
    live = Renderer(gpu, (48, 27), patient=False)
    live.load(offline.board.show, offline.renderer.shaders)
    asked = []
    loader = Loader(live, asked.append)
    for frame in range(30):
        live.draw(frame / 30)
        loader.ask_for_fused(frame / 30)
        if asked:
            loader.take_warmed(asked.pop())
        loader.step(period_s=60, is_strained=False)
    offline.board.set("/master/blackout", False)
    offline.board.set("/master/crossfader", crossfader)
    live.apply(offline.board.take_changes())
    live.draw(1)
    assert len(live.plan.draws) == 1
    assert live.read()[0, 0, :2] == pytest.approx((255 * (1 - crossfader), 255 * crossfader), abs=1)
    live.release()
    offline.release()
