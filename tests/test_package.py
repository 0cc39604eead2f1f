"""The package as a whole: its imports, and its wheel."""

import ast
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from tests.rig.live import playing

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "engine" / "vitrail"
# Each may import only those before it, and the modules at the top of the package.
LAYERS = ("glsl", "show", "media", "render", "control", "console", "live", "check", "cli")
DEVICES = ("moderngl", "pyglet", "rtmidi", "sounddevice", "av", "socket", "aiohttp")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_towards_show_and_glsl():
    wrong = []
    for place, layer in enumerate(LAYERS):
        barred = [f"vitrail.{later}" for later in LAYERS[place + 1 :]]
        barred += [*DEVICES, "vitrail.target"] if layer in ("glsl", "show") else []
        for path in (PACKAGE / layer).rglob("*.py"):
            own = (
                barred if path.parent.name == "display" or layer == "live" else [*barred, "pyglet"]
            )
            wrong += [
                f"{path.relative_to(PACKAGE)} imports {name}"
                for name in imports(path)
                if any(f"{name}.".startswith(f"{each}.") for each in own)
            ]
    assert wrong == []


def test_the_wheel_plays_and_renders_away_from_the_checkout(tmp_path):
    def uv(*arguments):
        subprocess.run(["uv", "--quiet", *map(str, arguments)], check=True, cwd=ROOT)

    uv("build", "--wheel", "--out-dir", tmp_path)
    uv("export", "--frozen", "--no-dev", "--no-emit-project", "-o", tmp_path / "locked.txt")
    uv("venv", tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", "-r", tmp_path / "locked.txt")
    uv("pip", "install", "--python", tmp_path / "env", "--no-deps", *tmp_path.glob("*.whl"))
    site = next(tmp_path.glob("env/lib/*/site-packages"))
    record = next(site.glob("vitrail-*.dist-info")) / "RECORD"
    tops = {line.split("/")[0] for line in record.read_text().splitlines()}
    assert tops == {"..", "vitrail", record.parent.name}

    vitrail = tmp_path / "env" / "bin" / "vitrail"
    render = [vitrail, "render", "liquid-metal", "-o", "it.png", "--size", "64x36"]
    subprocess.run(render, check=True, cwd=tmp_path, env=os.environ | {"PYTHONPATH": ""})
    assert np.asarray(Image.open(tmp_path / "it.png")).std() > 20
    with playing("--headless", "--size", "64x36", program=[vitrail], cwd=tmp_path) as show:
        assert show.get("/show/name") == "demo"
        show.wait_for_log("blackout")
        assert show.quit() == 0
