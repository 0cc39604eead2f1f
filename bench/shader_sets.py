"""What `vitrail check` does not ask of a folder of shaders.

    python -m bench.shader_sets QUESTION PATH...

strict  Does glslangValidator accept every pass as 330 core?
fused   Does each shader that fuses draw the same fused as pass by pass?
ends    Does each transition show only its first picture at 0, and only its second at 1?
load    How long does loading take?
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

from vitrail.check.files import find
from vitrail.check.shaders import staged
from vitrail.glsl.errors import explain
from vitrail.glsl.fuse import fuse, step_of
from vitrail.glsl.load import load_shader
from vitrail.glsl.program import source_of
from vitrail.media.pictures import test_card
from vitrail.problem import Problem
from vitrail.render.gpu import headless
from vitrail.render.grouping import Fusion
from vitrail.render.programs import CompileError

SIZE = (192, 108)
LEVELS = 2
gpu = cache(headless)


def drawn(shader, fusion):
    offline = staged(gpu(), shader, SIZE, fusion)
    picture = offline.picture(1.3).astype(int)
    offline.release()
    return picture


def difference(one, other):
    apart = abs(one - other).max(axis=2)
    part = (apart > LEVELS).mean()
    return f"{part:.2%} of the pixels differ, by up to {apart.max()}" if part else ""


def strict(shader):
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for index, source in enumerate(map(source_of, shader.passes)):
            for suffix, text in (("vert", source.vertex), ("frag", source.fragment)):
                files.append(Path(folder, f"{index}.{suffix}"))
                files[-1].write_text(text)
        done = subprocess.run(["glslangValidator", *files], capture_output=True, text=True)
    return str(explain(done.stdout, shader)) if done.returncode else ""


def fused(shader):
    if not shader.inline:
        return None
    apart = drawn(shader, Fusion.STEPS)
    # The renderer would fall back to single steps without a word.
    try:
        gpu().programs.get(fuse((step_of(shader, ()),)))
    except CompileError as error:
        return f"fused, it does not compile: {explain(str(error), shader).cause}"
    return difference(drawn(shader, Fusion.WHOLE), apart)


def ends(shader):
    if shader.role != "transition":
        return None
    faults = []
    for end in (0, 1):
        # As a constant, because at either end a show does not run its transition at all.
        passes = tuple(
            replace(
                step,
                uniforms=tuple(
                    replace(each, signals=(float(end),)) if each.signals == ("progress",) else each
                    for each in step.uniforms
                ),
            )
            for step in shader.passes
        )
        picture = drawn(replace(shader, passes=passes), Fusion.STEPS)
        if fault := difference(picture, test_card(*SIZE, end)[::-1, :, :3]):
            faults.append(f"at {end}, {fault}")
    return "; ".join(faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=("strict", "fused", "ends", "load"))
    parser.add_argument("paths", type=Path, nargs="+")
    options = parser.parse_args()
    ask = {"strict": strict, "fused": fused, "ends": ends}.get(options.question, lambda _: None)
    answers, load_ms = [], []
    for path, _ in find(options.paths):
        try:
            started = time.process_time()
            shader = load_shader(path)
            load_ms.append((time.process_time() - started) * 1000)
            answer = ask(shader)
        except Problem:
            continue  # `vitrail check` reports those
        if answer is not None:
            answers.append(answer)
        if answer:
            print(f"{path.name}: {answer}", flush=True)
    if answers:
        print(f"{answers.count('')} of {len(answers)}")
    median, worst = statistics.median(load_ms), max(load_ms)
    print(f"{len(load_ms)} loaded: median {median:.1f} ms, worst {worst:.0f} ms of CPU")


if __name__ == "__main__":
    main()
