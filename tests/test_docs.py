"""Runs every block and command of the manual, and follows its links.

A block or a command of a kind that nothing here knows how to run fails. Two are out of reach:
`play.cmd` needs Windows, and the benchmarks need outside files and minutes, so they are imported.
"""

import configparser
import importlib
import inspect
import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.manual import BLOCKS, COMMAND, COMMANDS, PAGES, PROSE, ROOT, SPANS, typed
from tests.rig.gl import isf, write
from tests.rig.jack import jack_ports
from tests.rig.live import playing
from tests.rig.netns import HERE, isolated
from tests.rig.screen import xvfb
from tests.rig.wait import until
from vitrail import cli, folders, settings
from vitrail.control import venue
from vitrail.control.mapping import check_mapping, load_mapping
from vitrail.render.offline import Offline
from vitrail.target import open_target

SHOW = '[[layer]]\nscene = "gradient"\n' * 3 + '[[layer]]\nscene = "text"\n'
# What would take long is made small. A later option overrides an earlier one.
SMALL = {
    "vitrail render": "--size 32x18 --frames 2",
    "vitrail bench": "--size 32x18 --frames 2",
    "vitrail check": "--size 32x18",
    "./test": "tests/test_setup.py -k bare_debian --numprocesses 0",
}


def run(line, cwd, env):
    small = next((more for start, more in SMALL.items() if line.startswith(start)), "")
    done = subprocess.run(
        f"{line} {small}", shell=True, cwd=cwd, env=os.environ | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def path_with(*first):
    return os.pathsep.join([*map(str, first), os.environ["PATH"]])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A user's home, with every file that the examples name."""
    folder = tmp_path_factory.mktemp("manual") / "a home"
    write(folder, dict.fromkeys(("show.toml", "Shows/lobby.toml"), SHOW))
    write(folder, {"Shaders/my-displacer.fs": isf("gl_FragColor = IMG_THIS_PIXEL(map);", "map")})
    write(folder, {"my-pads.toml": next(x for _, x in BLOCKS.values() if "[[control]]" in x)})
    (folder / "loops").mkdir()
    for source, names in (
        ("testsrc=s=64x36:d=0.2", "loops/tunnel.mov clouds.mp4"),
        ("testsrc=s=64x36:d=0.04", "logo.png wall.png"),
        ("anullsrc=d=1", "set.flac"),
    ):
        run(f"ffmpeg -v error -f lavfi -i {source} {names}", folder, {})
    return folder


@pytest.fixture(scope="module")
def screen():
    with xvfb(160, 90) as display:
        yield display


@pytest.fixture(scope="module")
def user(folder, screen):
    """That user's environment. Only the driver's cache of compiled shaders is the real one."""
    cache = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
    path = path_with(Path(sys.executable).parent)
    return screen.env | {"HOME": str(folder), "XDG_CACHE_HOME": cache, "PATH": path}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    clone = tmp_path_factory.mktemp("manual") / "a clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    # Compiling every package ahead would take longer than all that is run here.
    project = (clone / "pyproject.toml").read_text(encoding="utf-8")
    write(clone, {"pyproject.toml": project.replace("compile-bytecode = true", "")})
    return clone


@pytest.fixture(scope="module")
def installer(tmp_path_factory, folder, screen):
    """For the clone. It installs the locked versions, for this Python, and no system package."""
    scratch = tmp_path_factory.mktemp("installer")
    (scratch / "apt-get").symlink_to(shutil.which("true"))
    locked = "--frozen --all-extras --no-dev --no-emit-project --no-hashes"
    (scratch / "locked.txt").write_text(run(f"uv export {locked}", ROOT, {}))
    return screen.env | {
        "PATH": path_with(scratch),
        "UV_PYTHON": str(Path(sys.executable).resolve()),
        "UV_CONSTRAINT": (scratch / "locked.txt").as_uri(),
        "UV_PROJECT_ENVIRONMENT": ".venv",
        "UV_TOOL_DIR": str(scratch / "tools"),
        "UV_TOOL_BIN_DIR": str(folder / ".local" / "bin"),
    }


@pytest.fixture(scope="module")
def installed(clone, installer):
    """Runs the manual's `uv tool install` lines in turn, and keeps what each one brought."""
    brought = {}
    for line in (each for each in COMMANDS if each.startswith("uv tool install")):
        run(line, clone, installer)
        packages = Path(installer["UV_TOOL_DIR"]).glob("vitrail/lib/*/site-packages/*-info")
        brought[line] = {each.name.partition("-")[0] for each in packages}
    return brought


@pytest.fixture(scope="module")
def running(folder):
    with playing(folder / "show.toml", "--headless", "--size", "32x18", "--fps", 5) as show:
        yield show


def call(function, request, **given):
    """Its other arguments are fixtures, so that each case sets up only what it needs."""
    names = inspect.signature(function).parameters
    function(*(given[name] if name in given else request.getfixturevalue(name) for name in names))


# Commands


def plays(line, folder, user, screen):
    screen.wait_for((0, 0, 0))
    with typed(line, folder, user):
        until(lambda: screen.grab().max() > 0, "a picture")


def plays_with_a_sound_card(line, folder, user, jack):
    card = subprocess.Popen(["jack_metro", "-n", "Scarlett 2i2", "-b", "120"])
    try:
        until(lambda: "Scarlett" in jack_ports())
        with typed(line, folder, user) as show:
            show.wait_for("/status/audio/state", "listening")
    finally:
        card.terminate()
        card.wait()


def plays_on_a_private_network(line, folder, user):
    log = run(shlex.join(isolated(sys.executable, "-m", "tests.manual", line, folder)), ROOT, user)
    assert (HERE if "--lan" in line else "NDI to") in log


def monitors(line, user, running, tmp_path):
    command = [*shlex.split(line), "--http-port", str(running.http_port)]
    with (out := tmp_path / "out").open("w") as file:
        monitor = subprocess.Popen(command, stdout=file, env=os.environ | user)
    try:
        until(lambda: running.send("/master/brightness", 0.5) or "0.5" in out.read_text())
    finally:
        monitor.terminate()
        monitor.wait()


def ends_well(line, folder, user):
    run(line, folder, user)
    for option, name in itertools.pairwise(shlex.split(line)):
        assert option not in ("-o", "--sheet") or (folder / name).stat().st_size > 0


def is_taken(line, folder, running):
    before = running.get("/status/osc/messages")
    run(line.replace("localhost 9000", f"127.0.0.1 {running.osc_port}"), folder, {})
    until(lambda: running.get("/status/osc/messages") > before)
    assert running.get("/status/osc/refused") == 0, running.log


def plays_the_demo(line, clone, installer, screen):
    screen.wait_for((0, 0, 0))
    with typed(line, clone, installer) as show:
        assert show.get("/show/name") == "demo"
        until(lambda: screen.grab().std() > 5, "a picture")


def ends_well_in_the_clone(line, clone, installer):
    assert run(line, clone, installer)


def adds_the_extras(line, clone, installer):
    run(line, clone, installer)
    run("./play --version && .venv/bin/python -c 'import aalink, cyndilib'", clone, installer)


def installs(line, installed):
    assert "vitrail" in installed[line]
    assert ({"aalink", "cyndilib"} <= installed[line]) == ("[link,ndi]" in line)


def names_the_usual_folder(line, folder):
    printed = run(f"env -u UV_TOOL_BIN_DIR -u XDG_BIN_HOME -u XDG_DATA_HOME {line}", folder, {})
    assert Path(printed.strip()) == Path.home() / ".local" / "bin"


def writes_the_page_as_it_is(line, clone, installer):
    name = "docs/addresses.md" if "addresses" in line else "docs/gallery.md"
    (clone / name).unlink()
    run(line, clone, installer)
    fresh, kept = ((each / name).read_text(encoding="utf-8") for each in (clone, ROOT))
    assert fresh == kept, f"{name} is out of date. Run: {line}"


def imports_the_benchmarks():
    named = {name for span in SPANS for name in re.findall(r"\bbench\.[a-z_]+", span)}
    assert named
    for name in named:
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as missing:
            source = (ROOT / f"{name.replace('.', '/')}.py").read_text(encoding="utf-8")
            assert missing.name in source.split('"""')[1], f"{name} does not say that it needs this"


def starts_at_login_on_macos(line, folder, user, screen, installed):
    (script,) = (text for _, text in BLOCKS.values() if text.startswith("#!"))
    write(folder, {"show.command": script})
    run(line, folder, {})
    plays("./show.command", folder, user, screen)


# The first that matches is used.
HOW_TO_RUN = {
    r"vitrail play.*(--lan|--link|/output/ndi)": plays_on_a_private_network,
    r"vitrail play.*scarlett": plays_with_a_sound_card,
    r"vitrail play": plays,
    r"vitrail monitor": monitors,
    r"vitrail ": ends_well,
    r"oscsend localhost 9000 ": is_taken,
    r"\./play$": plays_the_demo,
    r"\./play |\./test|uv run python -m tests\.": ends_well_in_the_clone,
    r"uv sync .*--extra": adds_the_extras,
    r"uv tool install ": installs,
    r"uv tool dir --bin$": names_the_usual_folder,
    r"uv run python -m docs\.": writes_the_page_as_it_is,
    r"uv run python -m bench\.": imports_the_benchmarks,
    r"chmod \+x show\.command$": starts_at_login_on_macos,
}


def case(line):
    how = next((how for start, how in HOW_TO_RUN.items() if re.match(start, line)), None)
    uses_jack = how and "jack" in inspect.signature(how).parameters
    marks = [pytest.mark.xdist_group("jack")] if uses_jack else []
    return pytest.param(line, how, id=line, marks=marks)


@pytest.mark.parametrize(("line", "how"), [case(line) for line in COMMANDS])
def test_command(request, line, how):
    assert how, "no test runs this command"
    call(how, request, line=line)


# Blocks


def toml_is_read(text, gpu, folder):
    if "[[control]]" in text:
        write(folders.config(), {"mine.toml": text})
        mapping = load_mapping(folders.config() / "mine.toml")
        check_mapping(mapping, open_target(str(folder / "show.toml")).board(time.perf_counter))
        assert mapping.bindings
    elif "[[screen]]" in text:
        write(folders.config(), {venue.path().name: text})
        assert venue._read()
    elif "osc_port" in text:
        write(folders.config(), {settings.path().name: text})
        assert settings.load() != settings.Settings()
    else:
        write(folder, {"example.toml": text if "[[layer]]" in text else text + SHOW})
        target = open_target(str(folder / "example.toml"))
        assert not target.document.problems
        assert Offline(gpu, target, (48, 27)).picture(1).max() > 0


def glsl_draws(text, gpu, folder):
    if "#iChannel" in text:
        text += "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }"
    elif "main" not in text:
        text += "void main() { gl_FragColor = vec4(1); }"
    write(folder, {"example.fs": text})
    assert Offline(gpu, open_target(str(folder / "example.fs")), (48, 27)).picture(1).max() > 0


def shell_parses(text):
    """`test_command` runs its lines, or the whole script once it is made executable."""
    subprocess.run(["sh", "-n"], input=text.encode(), check=True)
    assert not text.startswith("#!") or "chmod +x show.command" in COMMANDS


def starts_at_login_on_linux(text, folder, user, screen, installed):
    write(folder, {"vitrail.desktop": text})
    assert run("desktop-file-validate vitrail.desktop", folder, {}) == ""
    entry = configparser.ConfigParser()
    entry.read_string(text)
    plays(shlex.join(shlex.split(entry["Desktop Entry"]["Exec"])), folder, user, screen)


def starts_at_login_on_windows(text, folder, user, screen, installed):
    """Its one line, with Windows' spelling of the paths turned into this system's."""
    (line,) = text.splitlines()
    line = line.replace("%USERPROFILE%", "$HOME").replace("\\", "/").replace(".exe", "")
    plays(line, folder, user, screen)


def is_a_drawing(text):
    assert re.search("[←-⇿─-◿]", text), "no test runs this block"
    assert not any(COMMAND.match(line.strip()) for line in text.splitlines())


HOW_TO_TRY = {
    "toml": toml_is_read,
    "glsl": glsl_draws,
    "sh": shell_parses,
    "ini": starts_at_login_on_linux,
    "bat": starts_at_login_on_windows,
    "": is_a_drawing,
}


@pytest.mark.parametrize(("language", "text"), BLOCKS.values(), ids=BLOCKS)
def test_block(request, language, text):
    assert language in HOW_TO_TRY, "no test runs this block"
    call(HOW_TO_TRY[language], request, text=text)


def test_no_block_is_written_in_another_way():
    assert [page.name for page, text in PROSE.items() if re.search(r"```|~~~|\n\n    ", text)] == []


def test_each_option_exists():
    commands = (importlib.import_module(f"vitrail.cli.{name}").command for name in cli.COMMANDS)
    known = {name for each in commands for x in each.params for name in x.opts + x.secondary_opts}
    named = {span.split()[0] for span in SPANS if span.startswith("--")}
    assert named
    assert named - known == set()


def test_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", PROSE[page], re.M)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    broken = []
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = Path(os.path.normpath(page.parent / name)) if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
