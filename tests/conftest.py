import os

import pytest
from hypothesis import HealthCheck, settings

from tests.rig.jack import jack_server
from vitrail.render.gpu import headless

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# No test may reach the user's own JACK server or display, or open their browser.
os.environ["JACK_DEFAULT_SERVER"] = f"vitrail-test-{os.getpid()}"
os.environ["BROWSER"] = "true"
for name in ("DISPLAY", "WAYLAND_DISPLAY"):
    os.environ.pop(name, None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a worker, and so do all that use JACK.

    libjack names a client's socket without its server, so two servers lose each other's clients.
    """
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            group = "jack" if "jack" in item.fixturenames else item.path.stem
            item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps settings, autosaves and caches out of the user's own folders."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("VITRAIL_HOME", str(folder))
    return folder


@pytest.fixture(scope="module")
def jack():
    with jack_server(os.environ["JACK_DEFAULT_SERVER"]) as server:
        yield server


@pytest.fixture(scope="session")
def shared_gpu():
    return headless()


@pytest.fixture
def gpu(shared_gpu):
    # Entered each time, since a test may have made another context current.
    with shared_gpu.ctx:
        yield shared_gpu
