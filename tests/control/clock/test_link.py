import json
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

from tests.control.clock.link_peers import BPM
from tests.rig.netns import isolated
from tests.show.stopwatch import bare_board
from vitrail.control.music import Music
from vitrail.problem import Problem
from vitrail.settings import Settings


def test_it_agrees_with_a_second_peer_and_leaves_its_tempo_alone():
    command = isolated(sys.executable, "-m", "tests.control.clock.link_peers")
    said = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[3], timeout=90))
    print(said)
    assert (said["bpm"], said["peer_bpm"]) == approx((BPM, BPM), abs=0.01)
    assert said["off_s"] == approx(0, abs=0.005)


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "aalink", None)
    with pytest.raises(Problem, match=r"\.\[link\]"):
        Music(bare_board()[0], Settings(link=True), print)
