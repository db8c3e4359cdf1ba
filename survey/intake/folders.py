"""Where each wave keeps its downloads and its coding."""

import itertools
from pathlib import Path

from ...data.study import WAVES_FOLDER, Study
from ..settings import SurveySettings


def wave_folder(study: Study, settings: SurveySettings, name: str) -> Path:
    """The folder that is named after the wave, or for a wave that was renamed, the one that holds its export."""
    waves = study.folder / WAVES_FOLDER
    homes = {wave.name: study.path(wave.export).parent for wave in settings.wave if wave.export}
    home = homes.pop(name, None)
    taken = {folder.name.casefold() for folder in homes.values() if folder.parent == waves}
    named = waves / name
    if home and home.parent == waves:
        is_renamed = home.name.casefold() not in taken and (name.casefold() in taken or not named.is_dir())
        return home if is_renamed else named
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return waves / next(free for free in names if free.casefold() not in taken)
