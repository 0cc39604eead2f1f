"""Each level is read from the picture: the scene's red is its `level`, which rests at 0.5."""

import math

import pytest
from pytest import approx

from tests.rig import gl
from tests.show.stopwatch import board_for
from vitrail.problem import Problem
from vitrail.show.sound import Sound

LAYER = 'version = 1\n[[layer]]\nscenes = ["a", "b"]\n[master]\nflash_guard = false\n'
LEVEL = "/layer/1/param/level"


class Player:
    def __init__(self, gpu, folder, text):
        board_for(folder, LAYER)
        self.offline = gl.show(gpu, folder, LAYER + text, size=(8, 8))
        self.set = self.offline.board.set
        self.get = self.offline.board.get

    def at(self, now, channel=0, **bands):
        sound = Sound(tuple(bands.get(x, 0.0) for x in ("level", "bass", "mid", "high", "onset")))
        return self.offline.picture(now, sound)[..., channel].mean() / 255

    def over(self, times, **bands):
        return approx([self.at(now, **bands) for now in times], abs=0.006)


@pytest.fixture
def play(gpu, tmp_path):
    players = []

    def start(settings="", depth=0.5, more=""):
        to = f'to = [{{ address = "{LEVEL}", depth = {depth} }}]'
        text = f'[[modulator]]\nname = "m"\n{settings.replace("; ", chr(10))}\n{to}\n'
        players.append(Player(gpu, tmp_path, (text if settings else "") + more))
        return players[-1]

    yield start
    for player in players:
        player.offline.renderer.release()


@pytest.mark.parametrize(
    ("shape", "levels"),
    [
        ("sine", [0.5 + 0.5 * math.sin(math.tau * n / 8) for n in (1, 3, 5, 7)]),
        ("triangle", [0.75, 0.75, 0.25, 0.25]),
        ("saw", [0.125, 0.375, 0.625, 0.875]),
        ("ramp", [0.875, 0.625, 0.375, 0.125]),
        ("square", [1, 1, 0, 0]),
    ],
)
@pytest.mark.parametrize("pace", ["rate = 0.5", "beats = 4"])
def test_lfo_shapes(play, shape, levels, pace):
    player = play(f'shape = "{shape}"; {pace}', depth=1)
    assert player.over([14400 + n / 4 for n in (1, 3, 5, 7)]) == levels


def test_random_holds_for_a_cycle_and_noise_wanders_between_the_same_levels(play):
    player = play('shape = "random"; rate = 1', depth=1)
    held = [player.at(n + 0.1) for n in range(24)]
    assert player.over([n + 0.9 for n in range(24)]) == held
    assert min(held) < 0.2 and max(held) > 0.8
    player.set("/mod/m/shape", "noise")
    assert player.over([3, 3.5, 4]) == [held[3], (held[3] + held[4]) / 2, held[4]]


def test_noise_does_not_jump_when_another_modulator_goes(play):
    player = play('shape = "noise"')
    player.set("/mod/add", f"lfo second {LEVEL}")
    player.set("/mod/second/shape", "noise")
    player.set("/mod/m/depth", 0)
    before = player.at(1)
    player.set("/mod/m/remove")
    assert player.over([1]) == [before]


def test_a_change_of_rate_keeps_the_phase(play):
    player = play('shape = "saw"; rate = 0.1', depth=1)
    before = player.at(1002)
    player.set("/mod/m/rate", 0.5)
    assert player.over([1002, 1003]) == [before, 0.7]


def test_the_knob_still_sets_the_base_and_the_range_still_holds(play):
    player = play('shape = "square"; rate = 1')
    player.set(LEVEL, 0.9)
    assert player.over([0.1, 0.6]) == [1, 0.65]
    assert player.get(LEVEL) == 0.9
    player.set("/mod/m/depth", 0.5)
    player.set("/mod/m/to/1/depth", -1)
    assert player.over([1.1]) == [0.65]


@pytest.mark.parametrize("frames", [3, 30])
def test_a_band_takes_its_attack_and_release_at_any_frame_rate(play, frames):
    player = play('kind = "audio"; band = "mid"; attack = 0.5; release = 2')
    player.at(0, bass=1)
    rising = [player.at(0.5 * n / frames, mid=1) for n in range(1, frames + 1)]
    falling = [player.at(0.5 + 2 * n / frames, bass=1) for n in range(1, frames + 1)]
    assert (rising[-1], falling[-1]) == approx((0.975, 0.524), abs=0.006)


def test_an_envelope_is_fired_by_its_address(play):
    player = play('kind = "envelope"; attack = 0.2; release = 1')
    assert player.over([0.9, 1]) == [0.5, 0.5]
    player.set("/mod/m/fire")
    assert player.over([1.1, 1.25, 1.75, 3]) == [0.75, 1, 0.75, 0.5]


@pytest.mark.parametrize(("on", "hits"), [("beat", [5, 10, 15, 20]), ("bar", [20]), ("onset", [7])])
def test_an_envelope_is_fired_by_the_music(play, on, hits):
    player = play(f'kind = "envelope"; on = "{on}"; attack = 0; release = 0.2')
    onset = {7: 1.0, 8: 1.0, 9: 0.4}
    assert [n for n in range(23) if player.at(n / 10, onset=onset.get(n, 0)) > 0.99] == hits


def test_a_step_sequence(play):
    player = play('kind = "steps"; steps = [1, 0, 0.5]; beats = 2')
    assert player.over([0.9, 1.1, 2.5, 3.5]) == [1, 0.5, 0.75, 1]
    player.set("/mod/m/steps", "0, 1")
    player.set("/mod/m/smooth", 0.5)
    assert player.over([4.4, 4.75]) == [0.5, 0.75]
    with pytest.raises(Problem, match="number"):
        player.set("/mod/m/steps", "1 loud")
    assert player.get("/mod/m/steps") == "0, 1"


def test_a_macro_moves_many_addresses_and_can_itself_be_moved(play):
    player = play()
    player.set("/macro/add", f"energy {LEVEL}")
    player.set("/macro/energy/to/add", "/layer/1/param/tint/g")
    player.set("/macro/energy/to/1/depth", -0.5)
    player.set("/macro/energy/value", 0.6)
    assert (player.at(0), player.at(0, channel=1)) == approx((0.2, 0.3), abs=0.006)
    player.set("/mod/add", "audio push /macro/energy/value")
    player.set("/mod/push/to/1/depth", 0.2)
    player.at(1, bass=1)
    assert player.over([2], bass=1) == [0.1]


def test_a_route_goes_on_to_the_next_scene(play):
    player = play('shape = "square"; rate = 0.1')
    player.set("/layer/1/scene", "b")
    assert player.over([0, 0.5, 2]) == [0.75] * 3


def test_cues_store_modulation_and_morph_it_without_spinning(play):
    player = play('shape = "saw"; beats = 8', depth=1)
    player.set("/cue/store", "slow")
    player.set("/mod/m/beats", 4)
    player.at(4000)
    player.set("/cue/slow/go")
    assert player.over([4000.25, 4000.5, 4002]) == [0.0625, 0.125, 0.5]
    player.set("/mod/m/remove")
    player.set("/cue/store", "still")
    player.set("/cue/slow/go")
    assert player.over([4007]) == [0.75]
    player.set("/cue/still/go")
    assert player.over([4011]) == [0.5]


def test_a_new_modulator_owes_nothing_to_an_undone_one(tmp_path):
    board, _ = board_for(tmp_path, LAYER)
    board.set("/mod/add", "lfo other")
    board.set("/mod/other/rate", 9)
    for _ in range(board.get("/show/undo_steps")):
        board.set("/show/undo")
    board.set("/mod/add", "lfo other")
    assert board.get("/mod/other/rate") == 0.25


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("lof", 'Did you mean "lfo"'),
        ("lfo x /layer/1/opacty", "opacity"),
        ("lfo x /layer/1/param/tint", "one component"),
        ("lfo x /layer/1/scene", "not a number"),
        ("lfo x /tempo/bpm", "not a number"),
    ],
)
def test_a_bad_modulator_is_refused_whole(tmp_path, words, cause):
    board, _ = board_for(tmp_path, LAYER)
    with pytest.raises(Problem, match=cause):
        board.set("/mod/add", words)
    assert board.show.modulators == []
