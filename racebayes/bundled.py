"""Where the installed copy of data/ is."""

from importlib.resources import files
from pathlib import Path


def bundled(folder: str, name: str) -> Path:
    return Path(str(files("racebayes_data") / folder), name)
