"""Finds the files to check, and checks one of any kind."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from vitrail import tomlfile
from vitrail.check.rehearsal import rehearse
from vitrail.check.report import SKIPPED, Job, Report
from vitrail.check.shaders import check_shader, music, watch
from vitrail.check.sheet import TILE
from vitrail.control.mapping.checking import check_mapping
from vitrail.control.mapping.reading import read_mapping
from vitrail.glsl.load import SUFFIXES
from vitrail.glsl.sources import NoShader
from vitrail.problem import Problem
from vitrail.render.gpu import Gpu
from vitrail.render.offline import Offline
from vitrail.show.reading import is_show
from vitrail.target import library_for, open_target

_MAPPING = re.compile(r"^[ \t\[]*(control|device)\b", re.MULTILINE)
# Files that may well be something else, which is no fault when they merely lie in a folder.
_SHARED_SUFFIXES = (".glsl", ".json")


def find(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was named."""
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
            yield path, True
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(f for f in folders if f[0] != "." and f != "node_modules")
            for name in sorted(names, key=str.casefold):
                if name[0] != "." and Path(name).suffix.lower() in (*SUFFIXES, ".toml"):
                    yield Path(folder, name), False


def check_file(
    job: Job, gpu: Callable[[], Gpu], announce: Callable[[str], None] = lambda name: None
) -> Report:
    report, suffix = Report(job.path), job.path.suffix.lower()
    try:
        if suffix == ".toml":
            _check_toml(job, gpu, report, announce)
        else:
            shader = library_for(job.path.parent).read(str(job.path))
            check_shader(gpu(), shader, job.size, report)
    except Problem as problem:
        if isinstance(problem, NoShader) and not job.named and suffix in _SHARED_SUFFIXES:
            report.kind, report.notices = SKIPPED, [problem.cause]
        else:
            report.error = str(problem if problem.path else Problem(problem.cause, job.path))
            report.line = problem.line
    if job.wants_picture and report.picture is not None:
        report.picture = np.asarray(ImageOps.contain(Image.fromarray(report.picture), TILE))
    else:
        report.picture = None
    return report


def _check_toml(
    job: Job, gpu: Callable[[], Gpu], report: Report, announce: Callable[[str], None]
) -> None:
    text = tomlfile.read_text(job.path)
    if _MAPPING.search(text) and not is_show(text):
        report.kind = "mapping"
        # Any show tells a misspelt address from one that depends on the show.
        check_mapping(read_mapping(text, job.path), open_target(None).board(lambda: 0.0))
    elif job.named or is_show(text):
        report.kind = "show"
        check_show(gpu(), job, report, announce)
    else:
        report.kind, report.notices = SKIPPED, ["this is neither a show nor a mapping."]


def check_show(gpu: Gpu, job: Job, report: Report, announce: Callable[[str], None]) -> None:
    opened = open_target(str(job.path), job.libraries)
    if job.named:
        found = rehearse(
            gpu, opened, job.output_size, job.fps, job.mappings, announce, job.screen, job.audio
        )
        report.notices, report.mend = list(found.summary()), found.mend
        report.looks = [asdict(look) for look in found.looks]
        for problem in found.errors:
            raise problem
    offline = Offline(gpu, opened, job.size)

    def frame(now: float) -> float:
        started = time.perf_counter()
        offline.draw(now, music(now))
        gpu.ctx.finish()
        return time.perf_counter() - started

    watch(offline, frame, report)
    shaders = () if job.named else offline.renderer.shaders.values()
    report.notices += [f"{each.path.name}: {notice}" for each in shaders for notice in each.notices]
