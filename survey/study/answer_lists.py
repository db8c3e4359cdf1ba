"""A study's answer lists: seeing them, and confirming those that wait."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ...data.errors import find_name
from ...data.files import locked
from ...data.results import Result
from ...data.study import SAMPLE_FOLDER, Study, StudySource, open_study, own_study
from ..answer_list import described, is_alphabetical
from ..intake.reading import Downloads, read_downloads, require_waves
from ..intake.wave import Wave
from ..intake.waves import build_wave
from ..settings import SurveySettings
from .list_drafts import add_drafts
from .study_file import StudyFile
from .upgrading import save_study

_COLUMNS = ["list", "confirmed", "questions", "points", "unscored"]


@dataclass(frozen=True, eq=False)
class AnswerLists(Result):
    """`table` has `list, confirmed, questions, points, unscored` for each list in `study.toml`, the drafts first.

    `points` run from low to high, each with the score that it has, or will have once its list is confirmed.
    `unordered` names the drafts whose points are only in alphabetical order.
    """

    table: pd.DataFrame
    generated: bool
    unordered: tuple[str, ...] = ()


def answer_lists(study: StudySource = None, confirm: Sequence[str] | str = ()) -> AnswerLists:
    """Show a study's answer lists, and confirm drafts so that their questions get means.

    It also drafts any list that `study.toml` lacks, and so brings a study of an older format up to date.

    Args:
        study: See `altruism.survey`.
        confirm: The names of the lists to confirm first.

    Returns:
        An `AnswerLists`, whose `table` has a row for each list.

    Example:
        >>> pd.DataFrame({"spice": ["Mild", "A bit hot", "Very hot"] * 10}).to_csv("answers.csv", index=False)
        >>> answer_lists(init_study("study", "answers.csv")).table[["list", "confirmed", "questions"]]
                            list  confirmed questions
        0  a_bit_hot_to_very_hot      False     spice
    """
    study = own_study(study) if confirm else open_study(study)
    if study.folder == SAMPLE_FOLDER:
        return _listed(study, read_downloads(study))
    with locked(study.folder):
        downloads, file = read_downloads(study := open_study(study)), StudyFile.of(study)
        add_drafts(file, downloads.settings, built_waves(downloads))
        for name in [confirm] if isinstance(confirm, str) else confirm:
            known = file.as_study().section("survey", SurveySettings).answers
            with file.editing("answers", find_name("answer list", name, known, str(study.file))) as table:
                table["confirmed"] = True
        if confirm:  # an answer that its list lacks is refused before anything is saved
            built_waves(read_downloads(file.as_study()))
        save_study(file, downloads.responses)
    return _listed(file.as_study(), downloads)


def built_waves(downloads: Downloads) -> list[Wave]:
    """Every wave, whatever the analyst has still to settle."""
    require_waves(downloads)
    return [build_wave(downloads, position) for position in range(len(downloads.responses))]


def _listed(study: Study, downloads: Downloads) -> AnswerLists:
    lists = study.section("survey", SurveySettings).answers
    rows = (
        (name, each.confirmed, ", ".join(each.questions), described(each.scoring), ", ".join(each.unscored))
        for name, each in lists.items()
    )
    table = pd.DataFrame(rows, columns=_COLUMNS).sort_values("confirmed", kind="stable", ignore_index=True)
    unordered = tuple(name for name, each in lists.items() if not each.confirmed and is_alphabetical(each.points))
    return AnswerLists(table, any(each.export.is_generated for each in downloads.responses), unordered)
