"""./play and ./test on machines that lack one thing or another.

The scripts are real. Whatever would install or download is a stand-in that notes its call.
"""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BASIC = ("sh", "cat", "cksum", "cp", "dirname", "env", "grep", "mkdir", "tail", "true", "uname")
OFFLINE = 'echo "name resolution failed" >&2; exit 1'
STAND_INS = {
    "id": "echo 1000",
    "sudo": 'exec "$@"',
    "apt-get": '[ "$1" != --simulate ] || echo "Inst libgl1"',
    "python3": '[ "$3" != install ] || { mkdir -p .tools/bin; cp "$SPARE/uv" .tools/bin; }',
    "curl": 'cp "$SPARE/installer" "$4"',
    "installer": 'mkdir -p "$UV_UNMANAGED_INSTALL"; cp "$SPARE/uv" "$UV_UNMANAGED_INSTALL"',
    "uv": '[ "$1" != sync ] || { mkdir -p .venv/bin; cp "$SPARE"/* .venv/bin; }',
    "vitrail": 'echo "played in $PWD: $*"',
    "python": "",
}


class Machine:
    def __init__(self, folder):
        self.folder, self.clone = folder, folder / "my shows" / "vitrail"
        for name in ("play", "test", "tools/setup.sh", "pyproject.toml", "uv.lock"):
            (self.clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.clone / name)
        for name in ("bin", "spare"):
            (folder / name).mkdir()
        for name in BASIC:
            (folder / "bin" / name).symlink_to(shutil.which(name))
        for name, body in STAND_INS.items():
            self._write(folder / "spare" / name, body)
        self.give("id")

    def _write(self, path, body):
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >>"$CALLS"\n{body}\n')
        path.chmod(0o755)

    def give(self, *working, **others):
        for name, body in ({name: STAND_INS[name] for name in working} | others).items():
            self._write(self.folder / "bin" / name.replace("_", "-"), body)

    def run(self, script="play", *arguments):
        calls = self.folder / "calls"
        calls.write_text("")
        env = {"PATH": self.folder / "bin", "SPARE": self.folder / "spare", "CALLS": calls}
        command = [self.clone / script, *arguments]
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        self.calls = calls.read_text()
        return done

    def plays(self):
        done = self.run("play", "play", "my show.toml")
        assert (done.returncode, done.stdout) == (
            0,
            f"played in {self.folder}: play my show.toml\n",
        )
        return done.stderr

    def refusal(self, script="play"):
        done = self.run(script)
        assert (done.returncode, done.stdout) == (1, "")
        progress, message = done.stderr.split("Vitrail could not be set up. ")
        assert all(line.startswith(("Installing", "Fetching")) for line in progress.splitlines())
        return message


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_a_bare_debian_needs_only_apt_and_pip(machine):
    brings_python = '[ "$1" != install ] || cp "$SPARE/python3" "$SPARE/../bin"'
    machine.give("sudo", "curl", apt_get=f"{STAND_INS['apt-get']}; {brings_python}")
    machine.plays()
    assert " python3 python3-pip" in machine.calls
    assert "pip install" in machine.calls
    assert "curl" not in machine.calls


@pytest.mark.parametrize("python", [{}, {"python3": "exit 1"}])
def test_without_pip_uv_comes_from_its_own_installer(machine, python):
    machine.give("curl", **python)
    machine.plays()
    assert (machine.clone / ".tools/bin/uv").exists()


def test_a_later_start_asks_for_nothing_until_something_changes(machine):
    machine.give("apt-get", "sudo", "uv")
    machine.plays()
    assert machine.plays() == ""
    assert machine.calls == "vitrail play my show.toml\n"
    (machine.clone / "uv.lock").write_text("newer")
    machine.plays()
    assert "uv sync" in machine.calls
    machine.clone = machine.clone.rename(machine.folder / "moved")
    machine.plays()
    assert "uv sync" in machine.calls


def test_an_update_without_a_network_plays_what_is_installed(machine):
    machine.give("uv")
    machine.plays()
    (machine.clone / "uv.lock").write_text("newer")
    machine.give(uv=f'[ "$1" = sync ] || exit 0; {OFFLINE}')
    assert "without updating" in machine.plays()


def test_without_sudo_it_plays_if_it_can_but_does_not_test(machine):
    machine.give("apt-get", "uv")
    assert "As root, run" in machine.plays()
    assert "As root, run" in machine.plays()
    assert "chromium" in machine.refusal("test")


@pytest.mark.parametrize(
    ("working", "others", "cause"),
    [
        (["apt-get"], {}, "apt-get install --no-install-recommends ca-certificates"),
        (["apt-get"], {"sudo": "exit 1"}, "sudo is not open to you"),
        (["sudo"], {"apt_get": f'echo "E: no lists"; {OFFLINE}'}, "apt could not install"),
        ([], {}, "It needs uv"),
        ([], {"python3": f'[ "$3" = install ] || exit 0; {OFFLINE}'}, "name resolution failed"),
        ([], {"curl": OFFLINE}, "name resolution failed"),
        ([], {"uv": f'[ "$1" = sync ] || exit 0; {OFFLINE}'}, "uv could not install"),
        ([], {"uv": f'[ "$1" != --version ] || exit 0; {OFFLINE}'}, "Python 3.11 or 3.12"),
    ],
)
def test_each_failure_has_one_message(machine, working, others, cause):
    machine.give(*working, **others)
    assert cause in machine.refusal()


def test_a_folder_that_cannot_be_written(machine):
    (machine.clone / ".tools").write_text("in the way, even for root")
    assert "cannot write" in machine.refusal()
