"""Random runs of what a VJ does to the small show."""

from contextlib import suppress

from hypothesis import strategies as st

from vitrail.problem import Problem

_CHAIN = st.sampled_from(["/layer/1", "/layer/2", "/layer/3", "/master"])
_UNIT = st.integers(0, 8).map(lambda eighths: eighths / 8)
_SCENE = st.sampled_from(["dots", "waves", "plain", ""])
_KNOBS = (
    "opacity speed crossfader blend side mute solo alpha fade param/size param/shape param/gain"
    " fx/1/mix fx/2/bypass fx/1/param/amount transition/param/edge"
)


def _on(chain, tails, values):
    return st.tuples(st.builds("{}/{}".format, chain, st.sampled_from(tails)), values)


_MOVE = (
    _on(_CHAIN, [f"{knob}/normalized" for knob in _KNOBS.split()] + ["param/tint/g"], _UNIT)
    | _on(_CHAIN, ["scene", "load", "mask", "input/logo"], _SCENE)
    | _on(_CHAIN, ["mask", "input/logo"], st.just("/layer/1"))
    | _on(_CHAIN, ["fx/add"], st.just("glow"))
    | _on(_CHAIN, ["transition"], st.sampled_from(["wipe", "dissolve"]))
    | _on(
        _CHAIN,
        ["next", "remove", "move", "fx/1/remove", "fx/2/move", "slot/1/remove"],
        st.integers(1, 3),
    )
    | st.tuples(st.just("/layer/add"), _SCENE)
    | st.tuples(st.just("/cue/store"), st.sampled_from(["", "part: 1"]))
    | st.tuples(st.just("/cue/go"), st.none())
    | st.tuples(
        st.just("/mod/add"), st.sampled_from(["lfo /layer/1/knob/1", "steps /layer/2/opacity"])
    )
    | st.tuples(st.just("/macro/add"), st.just("big /layer/1/fx/1/mix"))
    | _on(_CHAIN, ["name"], st.sampled_from(["bass", "layer-2", "波"]))
)
MOVES = st.lists(_MOVE, max_size=20)
# Also what takes back a cue or a step.
ALL_MOVES = st.lists(
    _MOVE
    | st.tuples(st.sampled_from(["/cue/1/remove", "/show/undo", "/layer/1/lock"]), st.just(1)),
    max_size=20,
)


def play(board, moves):
    for address, value in moves:
        with suppress(Problem):
            board.set(address, value)
        board.time[0] += 0.4
        board.tick()
