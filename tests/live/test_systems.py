"""What can be checked anywhere of the code for other systems."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pyglet
import pytest

import vitrail

# The sources that must define what each of our modules takes from pyglet.
SOURCES = {
    "windows": ("window/win32/*.py", "libs/win32/*.py", "display/win32.py"),
    "macos": ("window/cocoa/*.py", "libs/darwin/cocoapy/*.py", "app/cocoa.py"),
}
TAKEN = r"\b(?:window|loop|Win32Screen|constants|_user32|cocoapy)\.(\w+)"


@pytest.mark.parametrize("system", SOURCES)
def test_pyglet_still_has_the_names_that_we_use(system):
    root = Path(pyglet.__file__).parent
    files = (file for each in (*SOURCES[system], "window/__init__.py") for file in root.glob(each))
    defined = set(re.findall(r"\w+", "".join(x.read_text(encoding="utf-8") for x in files)))
    ours = Path(vitrail.__file__).parent / "live" / "display" / f"{system}.py"
    taken = set(re.findall(TAKEN, ours.read_text(encoding="utf-8")))
    assert len(taken) > 10
    assert taken <= defined


def test_other_scripts_survive_a_western_code_page(show_file):
    shader = show_file.with_name("red.fs").rename(show_file.with_name("夜空.fs"))
    command = [sys.executable, "-m", "vitrail", "check", str(shader)]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert done.returncode == 0, done.stderr
    assert "夜空" in done.stdout.decode()
