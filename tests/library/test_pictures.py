import numpy as np
import pytest

from tests.library.easel import EFFECTS, EVERYTHING, easel
from tests.library.pictures import BACKDROP, REFERENCES, drawn, halved, mismatch, reference, save


@pytest.mark.parametrize("name", EVERYTHING)
def test_it_looks_like_its_reference(gpu, tmp_path, name):
    mend = f"If that is meant, run: python -m tests.library.pictures {name}"
    assert (REFERENCES / f"{name}.png").exists(), f"{name} has no reference. {mend}"
    picture, expected = drawn(gpu, name), reference(name)
    if wrong := mismatch(picture, expected):
        diff = tmp_path / f"{name}-diff.png"
        save(np.hstack([expected, picture, np.minimum(4 * np.abs(picture - expected), 255)]), diff)
        pytest.fail(
            f"{wrong}. {diff} shows the reference, the picture and their difference. {mend}"
        )


def test_no_reference_outlives_its_shader():
    assert {path.stem for path in REFERENCES.iterdir()} <= set(EVERYTHING)


@pytest.mark.parametrize(
    ("name", "params"),
    [("tunnel", {"twist": 0.2}), ("blur", {"radius": 40}), ("solid", {"color": (1, 1, 1, 0.97)})],
)
def test_the_tolerance_notices_a_small_change(gpu, name, params):
    assert mismatch(drawn(gpu, name, **params), reference(name))


def test_every_effect_shows_at_its_defaults(gpu):
    with easel(gpu, "invert") as view:
        view.offline.board.set("/layer/2/fx/invert/mix", 0)
        untouched = halved(view.over(BACKDROP))
    assert [name for name in EFFECTS if not mismatch(reference(name), untouched)] == []
