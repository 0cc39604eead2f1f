"""The manual's blocks and commands, and a way to play a command as a user would type it."""

import os
import re
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.rig.live import playing

ROOT = Path(__file__).parent.parent
PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
_FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
PROSE = {page: _FENCED.sub("", text) for page, text in PAGES.items()}
BLOCKS = {
    f"{page.stem}-{number}": block
    for page, text in PAGES.items()
    for number, block in enumerate(_FENCED.findall(text), 1)
}
SPANS = [
    " ".join(span.split()) for text in PROSE.values() for span in re.findall(r"`([^`]+)`", text)
]
COMMAND = re.compile(
    r"\./\w|(vitrail|uvx?|pipx?|python3?|pytest|oscsend|sudo|apt|apt-get|brew|winget|git|curl"
    r"|chmod|cd|export|sh|ffmpeg|systemctl) \S"
)
_PLACEHOLDERS = {"NAME": "solid", "FOLDER": "Shaders", "SHOW": "show.toml", "FILE": "logo.png"}


def _commands():
    lines = [
        re.sub(r"\s+#.*", "", line)
        for language, text in BLOCKS.values()
        if language == "sh" and not text.startswith("#!")
        for line in text.splitlines()
        if line
    ]
    # Prose may name a subcommand that is run in full elsewhere.
    named = {" ".join(line.split()[:2]) for line in lines if line.startswith("vitrail ")}
    lines += [span for span in SPANS if COMMAND.match(span) and span not in named]
    filled = (re.sub(r"(?<= )[A-Z]+\b", lambda x: _PLACEHOLDERS.get(x[0], x[0]), x) for x in lines)
    return list(dict.fromkeys(filled))


COMMANDS = _commands()


@contextmanager
def typed(line, cwd, env):
    """Plays a shell command. Free ports reach it through the settings file, not through flags."""
    ports = 'printf "osc_port = %s\\nhttp_port = %s\\n" "$3" "$5" >"$0/settings.toml"'
    script = f'mkdir -p "$0"; shift; {ports}; exec {line}'
    config = Path(os.environ["VITRAIL_HOME"], "config")
    with playing(program=["sh", "-c", script, config], cwd=cwd, env=env) as show:
        yield show
        assert show.get("/status/errors", "") == ""
        assert show.quit() == 0


def _on_a_private_network(line, cwd):
    with typed(line, cwd, {}) as show:
        for word in shlex.split(line):
            if word.startswith("/output/ndi_name="):
                show.wait_for("/status/ndi/name", word.partition("=")[2])
    print(show.log)


if __name__ == "__main__":
    _on_a_private_network(*sys.argv[1:])
