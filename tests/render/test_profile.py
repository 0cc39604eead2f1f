import json
import subprocess
import sys

from tests.rig.gl import flat, write
from vitrail.render.profile import profile
from vitrail.target import open_target

SHOW = """
[[layer]]
name = "back"
scene = "red"
effects = [{ name = "invert" }, { name = "blur", bypass = true }]
[[layer]]
scene = "gradient"
[master]
effects = [{ name = "vignette" }]
"""


def bench(folder, *arguments):
    command = [sys.executable, "-m", "vitrail", "bench", "--size", "64x36", "--frames", "4"]
    return subprocess.run([*command, *arguments], capture_output=True, text=True, cwd=folder)


def test_times_are_given_by_layer_and_effect(tmp_path):
    write(tmp_path, {"show.toml": SHOW, "mine/red.fs": flat(1, 0, 0)})
    options = ("show.toml", "--library", "mine", "--set", "/layer/2/opacity=0")
    found = json.loads(bench(tmp_path, *options, "--json").stdout)
    assert (found["size"], found["frames"], found["passes"]) == ([64, 36], 4, 1)
    assert 0 < found["frame_ms"] <= found["p99_ms"] <= found["max_ms"]
    assert {
        layer["address"]: {each["name"]: each["ms"] > 0 for each in layer["shaders"]}
        for layer in found["layers"]
    } == {
        "/layer/1": {"red": True, "invert": True, "blur": False},
        "/layer/2": {"gradient": False},
        "/master": {"vignette": True},
    }
    text = bench(tmp_path, *options).stdout
    assert "/layer/1 back" in text and "blur (effect, not drawn)" in text


def test_a_show_that_changes_scene_can_be_timed(gpu, tmp_path):
    write(tmp_path, {"a.fs": flat(1, 0, 0), "b.fs": flat(0, 1, 0)})
    settings = ("/autopilot/unit=seconds", "/autopilot/every=1")
    found = profile(gpu, lambda: open_target(str(tmp_path)), (16, 9), settings, 100)
    assert [each.name for each in found.layers[0].shaders] == ["a"]


def test_a_misspelt_target_is_one_message(tmp_path):
    done = bench(tmp_path, "mandelbrat")
    assert done.returncode == 1 and "mandelbrot" in done.stderr and "Traceback" not in done.stderr
