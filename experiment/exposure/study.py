"""The collectives that a study declares in `[exposure]`."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name
from ...data.ratings import Ratings
from ...data.ratings.source import study_ratings
from ...data.results import Progress, no_progress
from ...data.study import Study, StudySource, open_study
from ..draws import head_count
from ..scenarios import Targets, targets_of
from ..selection import user_positions
from ..titles import titled
from .collectives import ACTIONS, PLANNED, RECRUITMENTS
from .contests import Rival
from .measuring import measure_exposure, times_wanted
from .results import Exposure
from .settings import ExposureSettings, RivalSettings

_PASSED_ON = {
    "per_member",
    "rating",
    "liked",
    "learn_from",
    "top",
    "holdout",
    "split",
    "time_column",
    "draws",
    "memory",
}


def run_exposure(
    study: StudySource,
    progress: Progress = no_progress,
    *,
    also_at: Iterable[float] = (),
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Exposure:
    """Run a study's `[exposure]` on its ratings: with the control, on one population, and with corrected verdicts.

    Args:
        study, progress, workers, scheduler: See `altruism.experiment`.
        also_at: More shares of users who join. Those above the study's largest are left out.

    Returns:
        An `Exposure`, as from `measure_exposure`.

    Example:
        >>> ratings = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (100, 12))).add_prefix("song_")
        >>> ratings.to_csv("ratings.csv", index_label="user")
        >>> with open("study.toml", "w") as file:
        ...     print("format = 2", file=file)
        ...     print('ratings = { file = "ratings.csv" }', file=file)
        ...     print('exposure = { to = ["song_0"], learners = ["popular"], top = 3, draws = 2 }', file=file)
        >>> run_exposure(".").draws["learner"].unique().tolist()
        ['popular']
    """
    study = open_study(study)
    settings = study.section("exposure", ExposureSettings)
    added = [fraction for fraction in also_at if fraction <= max(settings.fractions)]
    labels = _file(study, settings.labels)
    try:
        ratings = study_ratings(study, times=times_wanted(settings.split, settings.time_column))
        members = _file(study, settings.members)
        clicks = _budget(settings, ratings, members)
        titles = titled(ratings, labels).items
        return measure_exposure(
            ratings,
            _targets(study, ratings, titles, settings.to),
            settings.learners,
            settings=settings.set,
            action=settings.actions,
            members=members,
            recruit=[settings.recruit, PLANNED] if clicks else settings.recruit,
            clicks=clicks or None,
            fraction=[*settings.fractions, *added],
            rival=settings.rival and _rival(study, ratings, titles, settings.rival),
            control=True,
            one_population=True,
            correct=True,
            seed=study.seed,
            labels=labels,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            **settings.model_dump(include=_PASSED_ON),
        )
    except InputError as error:
        raise InputError(f"{study.file}, exposure: {error}") from None


def _budget(settings: ExposureSettings, ratings: Ratings, members: Path | None) -> int:
    if find_name("way to recruit", settings.recruit, RECRUITMENTS) == PLANNED:
        raise InputError(
            "the report sets a planned collective beside the others anyway. Delete `recruit`, and set `clicks`."
        )
    if "add" not in [find_name("action", each, ACTIONS) for each in settings.actions]:
        return 0
    pool = np.arange(len(ratings.users)) if members is None else user_positions(ratings, members)
    return head_count(settings.fractions[0], pool) if settings.clicks is None else settings.clicks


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
