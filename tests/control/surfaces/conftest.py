import contextlib

import pytest

from tests.rig.midi import Desk


@pytest.fixture
def open_desk(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda *a, **k: stack.enter_context(contextlib.closing(Desk(tmp_path, *a, **k)))
