"""Where bundled files and the user's own files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the data folders inside the package; a checkout has them at its root.
BUNDLED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent
SCENES = BUNDLED / "scenes"
SHADERS = BUNDLED / "shaders"
INCLUDES = SHADERS / "lib"
MAPPINGS = BUNDLED / "mappings"
DEMO = SCENES / "demo.toml"


def _user(kind: str, usual: Path) -> Path:
    home = os.environ.get("VITRAIL_HOME")
    return Path(home) / kind if home else usual


def config() -> Path:
    """Settings and the user's own mappings."""
    return _user("config", platformdirs.user_config_path("vitrail", appauthor=False))


def state() -> Path:
    """Autosaves, logs and what a running show leaves for other commands."""
    return _user("state", platformdirs.user_state_path("vitrail", appauthor=False))


def cache() -> Path:
    """What can be made again, such as thumbnails."""
    return _user("cache", platformdirs.user_cache_path("vitrail", appauthor=False))


def documents() -> Path:
    """Where new shows and recordings go."""
    return _user("documents", platformdirs.user_documents_path() / "Vitrail")
