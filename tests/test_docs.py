"""Runs the manual's commands and examples, and follows its links."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rig.gl import isf, show, write
from tests.rig.live import Playing, playing
from tests.rig.wait import until
from vitrail import folders, settings
from vitrail.control import venue
from vitrail.control.mapping import load_mapping
from vitrail.render.offline import Offline
from vitrail.target import open_target

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PLAIN = "void main() { gl_FragColor = vec4(1); }"
SHOW = '[[layer]]\nscene = "gradient"\n' * 3 + '[[layer]]\nscene = "text"\n'
# What would take long is made small. A later option overrides an earlier one.
SMALL = {
    "render": "--size 32x18 --frames 2",
    "bench": "--size 32x18 --frames 2",
    "check": "--size 32x18",
}


def blocks(language):
    params = []
    for page in PAGES:
        found = re.findall(
            rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S
        )
        params += [pytest.param(text, id=f"{page.stem}-{n}") for n, text in enumerate(found, 1)]
    return params


def commands(program):
    lines = (line for block in blocks("sh") for line in block.values[0].splitlines())
    words = (shlex.split(line, comments=True) for line in dict.fromkeys(lines))
    return list({tuple(each[1:]): None for each in words if each[:1] == [program]})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds every file that the examples name."""
    folder = tmp_path_factory.mktemp("manual")
    displacer = isf("gl_FragColor = IMG_THIS_PIXEL(map);", "map")
    write(folder, {"tonight.toml": SHOW, "show.toml": SHOW, "Shaders/my-displacer.fs": displacer})
    (folder / "loops").mkdir()
    for source, names in (
        ("testsrc=s=64x36:d=0.2", ["loops/tunnel.mov", "clouds.mp4"]),
        ("testsrc=s=64x36:d=0.04", ["logo.png", "wall.png"]),
        ("sine=d=1", ["set.flac", "track.flac"]),
    ):
        subprocess.run(
            ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, *names], cwd=folder, check=True
        )
    return folder


@pytest.mark.parametrize("text", blocks("toml"))
def test_toml_examples_are_read(gpu, folder, text):
    folders.config().mkdir(parents=True)
    if "[[control]]" in text:
        write(folders.config(), {"mine.toml": text})
        assert load_mapping(folders.config() / "mine.toml").bindings
    elif "[[screen]]" in text:
        write(folders.config(), {venue.path().name: text})
        assert venue._read()
    elif "osc_port" in text:
        write(folders.config(), {settings.path().name: text})
        assert settings.load() != settings.Settings()
    else:
        layers = "" if "[[layer]]" in text else SHOW
        assert show(gpu, folder, f"{text}\n{layers}").picture(1).max() > 0


@pytest.mark.parametrize("text", blocks("glsl"))
def test_glsl_examples_draw(gpu, folder, text):
    if "#iChannel" in text:
        text += "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }"
    elif "main" not in text:
        text += PLAIN
    write(folder, {"example.fs": text})
    assert Offline(gpu, open_target(str(folder / "example.fs")), (48, 27)).picture(1).max() > 0


@pytest.mark.parametrize("words", commands("vitrail"), ids=" ".join)
def test_commands_run(folder, words):
    name, *rest = (word.replace("~/", "") for word in words)
    if name == "monitor":
        with playing("solid", "--headless", "--size", "32x18") as running:
            command = [sys.executable, "-m", "vitrail", name, *rest]
            monitor = subprocess.Popen(command, stdout=(out := folder / "monitor.txt").open("w"))
            until(lambda: running.send("/master/brightness", 0.5) or "0.5" in out.read_text())
            monitor.terminate()
            monitor.wait()
    elif name != "play":
        command = [sys.executable, "-m", "vitrail", name, *rest, *SMALL.get(name, "").split()]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    elif "scarlett" in rest:
        refused = Playing(*rest, "--headless")
        assert refused.process.wait(60) == 1
        assert '"scarlett"' in refused.log
    else:
        # NDI announces itself on the network, so only tests/media switches it on, in a namespace.
        rest = [word.replace("ndi=on", "ndi=off") for word in rest]
        with playing(*rest, "--headless", "--size", "32x18", cwd=folder) as running:
            assert running.quit() == 0


def test_osc_examples_are_taken(folder):
    with playing(folder / "tonight.toml", "--headless", "--size", "32x18") as running:
        for _, _, *message in commands("oscsend"):
            subprocess.run(["oscsend", "127.0.0.1", str(running.osc_port), *message], check=True)
        running.wait_for("/status/osc/messages", len(commands("oscsend")))
        assert running.get("/status/osc/refused") == 0


def test_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    broken = []
    for page in PAGES:
        for name, anchor in re.findall(
            r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
