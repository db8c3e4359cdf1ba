"""The collectives that a study declares in `[exposure]`."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ...data.errors import InputError
from ...data.ratings import Ratings
from ...data.ratings.source import study_ratings
from ...data.results import Progress, no_progress
from ...data.study import Study, StudySource, open_study
from ..scenarios import Targets, targets_of
from ..titles import titled
from .contests import Rival
from .measuring import measure_exposure
from .results import Exposure
from .settings import ExposureSettings, RivalSettings


def run_exposure(
    study: StudySource,
    progress: Progress = no_progress,
    *,
    also_at: Iterable[float] = (),
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Exposure:
    """Run a study's `[exposure]` on its ratings, with the control.

    `also_at` adds sizes of collective, as far as the study's largest. `workers` and `scheduler` are as in `simulate`.
    """
    study = open_study(study)
    settings, ratings = study.section("exposure", ExposureSettings), study_ratings(study)
    added = [fraction for fraction in also_at if fraction <= max(settings.fractions)]
    labels = _file(study, settings.labels)
    try:
        titles = titled(ratings, labels).items
        return measure_exposure(
            ratings,
            _targets(study, ratings, titles, settings.to),
            settings.learners,
            settings=settings.set,
            action=settings.actions,
            members=_file(study, settings.members),
            fraction=[*settings.fractions, *added],
            rival=settings.rival and _rival(study, ratings, titles, settings.rival),
            control=True,
            seed=study.seed,
            labels=labels,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            **settings.model_dump(include={"recruit", "per_member", "top", "holdout", "draws", "memory"}),
        )
    except InputError as error:
        raise InputError(f"{study.file}, exposure: {error}") from None


def _rival(study: Study, ratings: Ratings, titles: pd.Index, settings: RivalSettings) -> Rival:
    to = None if settings.to is None else _targets(study, ratings, titles, [settings.to])
    return Rival(**settings.model_dump() | {"to": to, "members": _file(study, settings.members)})


def _targets(study: Study, ratings: Ratings, titles: pd.Index, names: list[str]) -> Targets:
    """A target that is a file is named without its folder, because reports are shared."""
    targets = targets_of(ratings, names, study.path, titles)
    named = {
        each.name if each.name in titles else study.path(each.name).name: ratings.items[each.items] for each in targets
    }
    if len(named) < len(targets):
        raise InputError("two targets have the same file name. Rename one.")
    return named


def _file(study: Study, name: str | None) -> Path | None:
    return None if name is None else study.path(name)
