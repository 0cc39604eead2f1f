import json
import multiprocessing
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.rig.gl import flat, isf, write
from vitrail.check import pool
from vitrail.check.report import Job

FILES = {
    "a green.fs": flat(0, 1, 0),
    "black.fs": flat(1, 1, 1, 0),
    "broken.fs": isf("\nnope++;"),
    "effect.fs": isf("gl_FragColor = IMG_THIS_PIXEL(inputImage);", "inputImage"),
    "late.fs": flat("TIME > 3.", 0, 0),
    "nan.fs": flat(1, "sqrt(isf_FragNormCoord.x - .25)", 0),
    "more/wipe.glsl": "vec4 transition(vec2 p) { return getToColor(p); }",
    "more/include.glsl": "float f() { return 1.; }",
    "more/typo.frag": "void mian() {}",
    "more/project.toml": "[project]",
    "more/.hidden.fs": "no",
    "show.toml": '[[layer]]\nscene = "a green"',
    "show-broken.toml": '[[layer]]\nscene = "broken"',
    "knobs.toml": 'version = 1\n[[control]]\ncc = 1\nto = "/master/crossfader"',
    "knobs-broken.toml": 'version = 1\n[[control]]\ncc = 1\nto = "/master/crosfader"',
}


def check(folder, *arguments):
    command = [sys.executable, "-c", "from vitrail.cli import main; main()", "check", *arguments]
    environment = {**os.environ, "VITRAIL_HOME": str(folder / ".home")}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a library")
    write(folder, FILES)
    return folder


@pytest.fixture(scope="module")
def reports(folder):
    done = check(folder, ".", "gone.fs", "--json", "--jobs", "2", "--sheet", "out/sheet.png")
    assert (done.returncode, done.stderr) == (1, "")
    return {
        each["path"].replace(os.sep, "/"): each
        for each in map(json.loads, done.stdout.splitlines())
    }


def having(reports, key):
    return {path for path, report in reports.items() if report[key]}


def test_failures_are_named_with_their_place(reports):
    failed = {"broken.fs", "show-broken.toml", "knobs-broken.toml", "more/typo.frag", "gone.fs"}
    assert having(reports, "error") == reports.keys() - having(reports, "ok") == failed
    assert 'broken.fs:4: "nope"' in reports["broken.fs"]["error"]
    assert 'broken.fs:4: "nope"' in reports["show-broken.toml"]["error"]
    assert "/master/crossfader" in reports["knobs-broken.toml"]["error"]


def test_kinds(reports):
    assert {path: each["kind"] for path, each in reports.items() if each["ok"]} == {
        **dict.fromkeys(("a green.fs", "black.fs", "late.fs", "nan.fs"), "scene"),
        **dict.fromkeys(("more/include.glsl", "more/project.toml"), "skipped"),
        "effect.fs": "effect",
        "more/wipe.glsl": "transition",
        "show.toml": "show",
        "knobs.toml": "mapping",
    }


def test_black_nan_and_cost(reports):
    assert having(reports, "black") == {"black.fs"}
    assert "OPAQUE" in reports["black.fs"]["notices"][0]
    assert having(reports, "nan") == {"nan.fs"}
    assert reports["nan.fs"]["nan"] == 0.25
    assert {"effect.fs", "more/wipe.glsl", "show.toml", "a green.fs"} < having(reports, "frame_ms")


def test_the_sheet_starts_with_the_first_file(reports, folder):
    sheet = np.asarray(Image.open(folder / "out/sheet.png"))
    assert (sheet[10:100, 10:190] == (0, 255, 0)).all()


def test_warnings_alone_do_not_fail(folder):
    done = check(folder, "black.fs", "a green.fs", "--jobs", "1")
    assert done.returncode == 0
    assert "every frame is black" in done.stdout
    assert "2 of 2 passed, 1 black." in done.stdout


@pytest.mark.parametrize(
    ("number", "cause"), [(signal.SIGKILL, "crashed"), (signal.SIGSTOP, "stopped after")]
)
def test_a_worker_that_dies_or_hangs_costs_one_file(folder, tmp_path, number, cause):
    write(
        tmp_path,
        {"slow.fs": isf("float x;" + "x += sin(x + TIME);" * 5000 + "gl_FragColor.r = x;")},
    )
    paths = (folder / "black.fs", tmp_path / "slow.fs", folder / "late.fs")
    before = set(multiprocessing.active_children())
    running = pool.run([Job(path, True, (8, 8)) for path in paths], workers=1, timeout_s=6)
    first = next(running)
    (worker,) = set(multiprocessing.active_children()) - before
    os.kill(worker.pid, number)
    second, third = running
    assert (first.error, third.error) == (None, None)
    assert cause in second.error
    assert set(multiprocessing.active_children()) == before
