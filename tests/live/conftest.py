import pytest

from tests.rig.gl import flat, isf, write

KNOB = {"NAME": "level", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1}
FILES = {
    "red.fs": isf("gl_FragColor = vec4(level, 0, 0, 1);", KNOB, OPAQUE=True),
    "green.fs": flat(0, 1, 0, OPAQUE=True),
    "blue.fs": flat(0, 0, 1, OPAQUE=True),
    "show.toml": """\
# Two decks
[[layer]]
scene = "red"  # the left one
side = "a"
fade = 0

[[layer]]
scene = "blue"
side = "b"
fade = 0

[master]
flash_guard = false
""",
}


@pytest.fixture
def show_file(tmp_path):
    """Red on side a, blue on side b."""
    write(tmp_path / "my show", FILES)
    return tmp_path / "my show" / "show.toml"
