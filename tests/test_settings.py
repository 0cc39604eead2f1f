from dataclasses import replace
from pathlib import Path

import pytest

from vitrail import settings
from vitrail.problem import Problem
from vitrail.settings import Settings


def write(text):
    settings.path().parent.mkdir(parents=True, exist_ok=True)
    settings.path().write_bytes(text.encode())


def test_no_file_means_this_machine_only():
    assert settings.load() == Settings(lan=False, osc_port=9000, http_port=9001)


def test_a_file_as_notepad_saves_it():
    write('\ufefflan = true\r\nsenders = "10.0.0.0/8"\r\nlibraries = ["~/Шейдеры", "my own"]\r\n')
    libraries = (Path.home() / "Шейдеры", settings.path().parent / "my own")
    assert settings.load() == Settings(lan=True, senders=("10.0.0.0/8",), libraries=libraries)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("osc_prot = 1", 'Did you mean "osc_port"'),
        ("osc_port = 70000", "65535"),
        ('lan = "no"', "true or false"),
        ('senders = ["192.168.1.300"]', "is not a sender"),
        ('senders = [""]', "is not a sender"),
        ('feedback = ["ipad.local"]', "names no port"),
        ('feedback = ["http://ipad:9002"]', "host name"),
    ],
)
def test_a_mistake_names_its_line(line, said):
    write(f"# the club\n{line}\n")
    with pytest.raises(Problem, match=said) as caught:
        settings.load()
    assert (caught.value.path, caught.value.line) == (settings.path(), 2)


def test_saving_keeps_comments_and_works_from_any_folder(tmp_path, monkeypatch):
    write('# the club\nosc_port = 7000  # the desk\nlibraries = ["~/vj"]\nlan = true\n')
    monkeypatch.chdir(tmp_path)
    wanted = replace(settings.load(), osc_port=7001, lan=False, mappings=("touchosc", "a.toml"))
    text = settings.save(wanted).read_text()
    assert text.startswith('# the club\nosc_port = 7001  # the desk\nlibraries = ["~/vj"]\n')
    assert settings.load() == replace(wanted, mappings=("touchosc", str(tmp_path / "a.toml")))


def test_the_first_save_makes_the_file():
    wanted = Settings(screen="HDMI-1", feedback=("ipad.local:9002",))
    settings.save(wanted)
    assert settings.load() == wanted
