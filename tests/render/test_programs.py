import gc
import os
import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.rig.gl import show
from vitrail.glsl.program import source_of
from vitrail.glsl.shader import Pass
from vitrail.processes import SPAWN
from vitrail.render.gpu import headless
from vitrail.render.programs import MAX_SPARE_PROGRAMS, Trial
from vitrail.render.targets import Format
from vitrail.show.model import copied

KINDS = MAX_SPARE_PROGRAMS + 60


def play(numbers):
    """The process's resident MiB and its count of programs, at each tidying."""
    gpu, samples = headless(), []
    for count, number in enumerate(numbers):
        source = source_of(Pass(f"void main() {{ vt_color = vec4(vt_uv * {number}.5, 0, 1); }}"))
        gpu.programs.try_out(Trial(source, b"", (), Format((9, 9))))
        gpu.ctx.finish()
        if count % 30 == 0:
            gpu.programs.trim(())
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            samples.append((pages * os.sysconf("SC_PAGESIZE") / 2**20, len(gpu.programs)))
    return samples


def test_memory_stays_level_while_programs_come_and_go(monkeypatch):
    monkeypatch.setenv("GALLIUM_DRIVER", "llvmpipe")
    # As on the stage, which loads from the disk cache what another process has compiled.
    for numbers in (range(KINDS), random.Random(1).choices(range(KINDS), k=1800)):
        with ProcessPoolExecutor(1, SPAWN) as pool:
            samples = pool.submit(play, numbers).result()
    (early_mib, early_count), (late_mib, late_count) = samples[15], samples[-1]
    assert early_count == late_count == MAX_SPARE_PROGRAMS
    assert late_mib - early_mib < 5


def test_a_change_of_show_leaves_nothing_for_the_collector(gpu, tmp_path):
    """Or old copies of the show would pile up, until a long collection stopped a frame."""
    offline = show(gpu, tmp_path, '[[layer]]\nscene = "gradient"\neffects = ["invert", "trails"]')
    offline.draw(0)
    gc.collect()
    gc.disable()
    try:
        for now in (1, 2):
            offline.renderer.load(copied(offline.board.show), offline.renderer.shaders)
            offline.renderer.draw(now)
        assert gc.collect() == 0
    finally:
        gc.enable()
        offline.release()
