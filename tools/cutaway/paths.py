"""Where Cutaway's own files are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"


def cache_directory() -> Path:
    """Returns the directory for files that can be made again, creating it if need be."""
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    directory = Path(base).absolute() / "cutaway"
    directory.mkdir(parents=True, exist_ok=True)
    return directory
