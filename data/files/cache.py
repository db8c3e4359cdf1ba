"""The user's cache folder. Nothing in it is needed, and nothing in it tells what anyone answered."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    root = os.environ.get("ALTRUISM_CACHE") or platformdirs.user_cache_dir("altruism", appauthor=False)
    return Path(root).expanduser()
