"""What is known of a library file, kept on disk until that file changes."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from vitrail import folders
from vitrail.bundled import digest


def cached(path: str, suffix: str) -> Path:
    """A folder for each file, and in it a name for each version. Raises OSError."""
    folder, name = hashlib.sha256(os.fsencode(path)).hexdigest(), digest((Path(path),))
    return folders.cache() / "library" / folder[:24] / f"{name[:24]}{suffix}"


def keep(path: str, suffix: str, content: bytes) -> None:
    """In place of the earlier versions, which an evening of editing would pile up."""
    with suppress(OSError):
        kept = cached(path, suffix)
        kept.parent.mkdir(parents=True, exist_ok=True)
        for earlier in list(kept.parent.glob(f"*{suffix}")):
            earlier.unlink()
        kept.write_bytes(content)
