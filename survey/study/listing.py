"""What each column of a wave was taken for, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from ...data.errors import listing
from ...data.results import Result
from ...data.study import Study, StudySource, open_study
from ..answer_list import Basis, described
from ..codebook import read_codebook
from ..estimates.sources.own_labels import check_labels, own_labels, wordings_of
from ..intake.doubts import doubts
from ..intake.reading import Downloads, read_downloads, require_waves
from ..intake.responses import Responses
from ..intake.wave import Wave
from ..intake.waves import build_wave
from ..labels import labels_of
from ..question import Question
from ..questionnaire.decision import Decision
from ..questionnaire.notes import reading_notes


@dataclass(frozen=True, eq=False)
class Questions(Result):
    """`table` has `column, role, kind, why, released, question, wording, scores, label` for each column or its boxes.

    `released` is "yes", "no", "partly" where rare answers are counted together, or "summaries". `question` is the
    study's name for it, and `scores` says what its answers count as in a mean. `label` is what a report calls it.
    `notes` are things that the analyst should check or settle.
    """

    wave: str
    table: pd.DataFrame
    notes: tuple[str, ...]
    generated: bool


def questions(study: StudySource = None, wave: str | None = None) -> Questions:
    """Show how each column of a wave's export was read, and why.

    Args:
        study, wave: See `altruism.survey`.

    Returns:
        A `Questions`, whose `table` has each column's role and kind, with the evidence that decided them.

    Example:
        >>> questions().table.set_index("column").loc["Q15", ["question", "role", "kind"]].tolist()
        ['own_aware', 'question', 'single']
    """
    require_waves(downloads := read_downloads(open_study(study), wave))
    return questions_of(downloads, build_wave(downloads, len(downloads.responses) - 1), is_latest=wave is None)


def questions_of(downloads: Downloads, built: Wave, is_latest: bool) -> Questions:
    """The columns of one of the waves that were read."""
    position = [each.wave.name for each in downloads.responses].index(built.name)
    *earlier, responses = downloads.responses[: position + 1]
    names = {column: name for name, column in responses.sources.columns.items()}
    rows = []
    for column, recorded in responses.decisions.items():
        name = names.get(column, "")
        decision = responses.decision(name) if name else recorded
        released = built.released.get(name, "no")
        scores = _scores(built.questions[name], name in built.unconfirmed) if name in built.questions else ""
        rows.append(
            (column, decision.role, str(decision.kind or ""), _why(decision), released, name, decision.text, scores)
        )
    table = pd.DataFrame(
        rows, columns=["column", "role", "kind", "why", "released", "question", "wording", "scores"], dtype="str"
    )
    labels = _labels(downloads.study, built, [*earlier, responses], is_latest)
    table["label"] = table["question"].map(labels).astype("str").fillna("")
    notes = (
        *reading_notes(responses.export, responses.decisions),
        *doubts(responses, earlier[-1] if earlier else None),
    )
    return Questions(built.name, table, notes, built.generated)


def _labels(study: Study, wave: Wave, responses: Sequence[Responses], is_latest: bool) -> dict[str, str]:
    settings, wordings = responses[-1].settings, wordings_of(wave)
    if is_latest and settings.labels:
        codebook = read_codebook(study)
        codes = [*codebook, *codebook.nets(codebook.names)]
        themes = [f"{question}_{code.name}" for code in codes for question in wave.texts]
        earlier = [name for each in responses for name in each.sources.columns]
        check_labels(settings, [wave], [*themes, *earlier], str(study.file))
    labels = labels_of(wordings, own_labels(wave, settings, wordings))
    return {name: label for name, label in labels.items() if name in wave.questions}


def _scores(question: Question, waits: bool) -> str:
    if not (found := question.answer_list):
        return "its numbers" if question.kind.is_number else "none" if question.has_one_choice else ""
    until = f" until {f'survey.answers.{found.name}' if found.name else 'its list'} is confirmed" if waits else ""
    if found.is_draft:
        return f"none{until}"
    unscored = f"; none for {', '.join(found.unscored)}" if found.unscored else ""
    scores = (described(found.scoring) or "its numbers") + unscored
    return f"{scores} ({found.basis})" if found.is_known else f"only on request{until}: {scores}"


def _why(decision: Decision) -> str:
    why = f"{decision.use}: {decision.why}" if decision.use and decision.use not in decision.why else decision.why
    codes = [code for code in decision.unanswered if code]
    return "; ".join(
        filter(None, [why, f"{', '.join(codes)} is no answer" if codes else "", str(decision.doubt or "")])
    )


def column_notes(responses: Responses) -> Iterator[str]:
    """The decisions that can drop rows, and whatever else the analyst should check."""
    dropping = [
        f"{name!r} as the {decision.use} ({decision.why})"
        for name, decision in responses.decisions.items()
        if decision.use in (*responses.export.platform.signals, "response id", "participant id")
    ]
    if dropping:
        yield f"Rows are checked by {', '.join(dropping)}."
    decisions, is_numeric = responses.decisions, responses.export.choices_as == "codes"
    unlabelled = (
        name for name, d in decisions.items() if d.answer_list and d.answer_list.basis is Basis.BARE and is_numeric
    )
    if coded := [name for name, decision in decisions.items() if decision.bare_codes] or list(unlabelled):
        yield (
            f"The export has numeric codes in place of choice text, as in {listing(coded, 3)}. Tables will "
            "show the codes, with no means. Download it with choice text, or give the survey's definition with "
            '`altruism survey add STUDY EXPORT --qsf FILE`. If the codes are a rating, set kind = "ordinal".'
        )
    yield from reading_notes(responses.export, responses.decisions)
