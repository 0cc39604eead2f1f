import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.rig.gl import flat, isf, write
from tests.rig.screen import xvfb


@pytest.fixture
def vitrail(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "vitrail", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done

    return run


def test_frames_are_numbered_timed_and_upright(vitrail, tmp_path):
    write(
        tmp_path,
        {"my scene.fs": isf("gl_FragColor = vec4(TIME / 5., isf_FragNormCoord.y > .5, 0, 1);")},
    )
    timing = ("--frames", "3", "--time", "1", "--fps", "1", "--size", "8x6")
    for output in ("out/%02d.png", "last.png"):
        assert vitrail("render", "my scene.fs", "-o", output, *timing).returncode == 0
    frames = [np.asarray(Image.open(tmp_path / f"out/{n:02}.png")) for n in range(3)]
    assert [frame[0, 0].tolist() for frame in frames] == [
        [51, 255, 0],
        [102, 255, 0],
        [153, 255, 0],
    ]
    assert frames[0].shape == (6, 8, 3)
    assert frames[0][-1, 0, 1] == 0
    assert (np.asarray(Image.open(tmp_path / "last.png")) == frames[2]).all()


def test_a_folder_and_a_library_name_are_targets(vitrail, tmp_path):
    write(tmp_path, {"pack/a.fs": "broken", "pack/b.fs": flat(0, 0, 1), "pack/c.fs": flat(1, 1, 1)})
    for target in (["pack"], ["c", "--library", "pack", "--set", "/layer/1/scene=b"]):
        assert vitrail("render", *target, "-o", "it.png", "--size", "4x4").returncode == 0
        assert Image.open(tmp_path / "it.png").getpixel((0, 0)) == (0, 0, 255)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["liquid-metl"], 'Did you mean "liquid-metal"?'),
        (["bad.frag"], "bad.frag:3:"),
        (["gone.toml"], "gone.toml: cannot read it"),
        (["solid", "--set", "/layer/1/opacity=nan"], "finite number"),
        (["solid", "--size", "1080p"], "like 1280x720"),
        (["solid", "--library", "nowhere"], "does not exist"),
    ],
)
def test_a_mistake_is_one_message_and_writes_nothing(vitrail, tmp_path, arguments, words):
    write(tmp_path, {"bad.frag": "// mine\nvoid main() {\n  gl_FragColor = oops;\n}\n"})
    done = vitrail("render", "-o", "it.png", "--size", "4x4", *arguments)
    assert done.returncode != 0
    assert words in done.stderr
    assert not (tmp_path / "it.png").exists()


def test_devices_lists_the_screen_and_the_gpu(vitrail, monkeypatch):
    assert "Screens:\n  none" in vitrail("devices").stdout
    with xvfb(320, 200) as display:
        monkeypatch.setenv("DISPLAY", display.name)
        listing = vitrail("devices").stdout
    assert "320x200" in listing
    assert "OpenGL" in listing
