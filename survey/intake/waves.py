"""A study's waves: responses that pass the rules, under pseudonyms."""

import datetime
import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from ...data.errors import InputError, listing
from ...data.study import StudySource, open_study
from ..answer_list import Basis, NoScoresError, known_scores
from ..kinds import Kind
from ..platforms.prolific import is_demographic
from ..question import Question
from ..questionnaire.answers import Answers
from ..questionnaire.rarity import FEWEST_SHOWN
from ..settings.conditions import Conditions
from .consent import consent_of
from .doubts import doubts
from .exclusions import NO_PARTICIPANT, REVOKED, flag_rows, flow, reasons
from .logic import with_logic
from .named_rules import with_named_rules
from .panel import panel_doubt, person_ids, person_keys
from .pseudonyms import pseudonyms
from .reading import Downloads, read_downloads, require_waves
from .release import ReleaseRules
from .responses import Responses
from .wave import Wave, answer_frame

_log = logging.getLogger(__name__)
_CHOICES = "question's `choices`"


def load_waves(study: StudySource = None, through: str | None = None, *, release: Collection[str] = ()) -> list[Wave]:
    """Load a study's waves, each as `load_wave` does.

    Args:
        study: See `altruism.survey`.
        through: The name of the last wave to load. By default, all are loaded.
        release: As in `load_wave`.

    Returns:
        A list of `Wave`, oldest first.

    Example:
        >>> [(wave.name, len(wave.answers)) for wave in load_waves()]
        [('2025-05', 100)]
    """
    downloads = _checked(study, through, release)
    return [settled_wave(downloads, position) for position in range(len(downloads.responses))]


def load_wave(study: StudySource = None, wave: str | None = None, *, release: Collection[str] = ()) -> Wave:
    """Load one wave of a study, without the responses that its rules exclude.

    Args:
        study, wave: See `altruism.survey`.
        release: Questions whose typed answers are wanted. Others' are held back, unless the study releases them.

    Returns:
        A `Wave`, whose `answers` has a row for each respondent.

    Example:
        >>> load_wave().answers["own_aware"].value_counts().to_dict()
        {'Yes': 92, 'No': 6, 'Unsure': 2}
    """
    downloads = _checked(study, wave, release)
    return settled_wave(downloads, len(downloads.responses) - 1)


def _checked(study: StudySource, through: str | None, release: Collection[str]) -> Downloads:
    require_waves(downloads := read_downloads(open_study(study), through))
    released = frozenset([release] if isinstance(release, str) else release)
    return replace(downloads, coded=downloads.coded | released, released=released)


def settled_wave(downloads: Downloads, position: int) -> Wave:
    """The wave, unless it raises a question that only the analyst can answer."""
    responses, earlier = downloads.responses[position], downloads.responses[:position]
    if doubt := panel_doubt(responses, earlier) or next(doubts(responses, earlier[-1] if earlier else None), None):
        raise InputError(f"{responses.export.source}: {doubt}")
    wave = build_wave(downloads, position)
    # A scale can wait while the analyst codes or adds a wave. A rule on who counts, or on a base, cannot.
    if rules := [name for name in wave.blocked if name not in (*downloads.settings.scale, *downloads.settings.derived)]:
        raise InputError(wave.blocked[rules[0]])
    return wave


def build_wave(downloads: Downloads, position: int) -> Wave:
    """The wave as far as it can be built, whatever the analyst has still to settle."""
    responses, earlier = downloads.responses[position], downloads.responses[:position]
    consent, settings = consent_of(responses), responses.settings
    flags, unchecked, blocked_rules = _flags(downloads, position, consent.rule)
    dropped, rows = reasons(flags), np.flatnonzero(~flags.any(axis="columns"))
    for name in responses.sources.columns:
        # An unknown answer to a rule's question may be the very reason that its row was dropped.
        _refuse_unlisted(responses, name, np.flatnonzero(responses.real) if name in settings.exclude.deciding else rows)
    names = pseudonyms(responses)
    index = pd.Index(names.iloc[rows])
    if marked := downloads.marked.get(responses.wave.name):
        _check_marked(responses, responses.ids.isin(marked), flags)
    logic = with_logic(responses, rows)
    answers, shown = logic.answers, logic.shown
    spoken_of, present = (*settings.declared, *settings.scale, *responses.unfitted), {*answers, *logic.blocked}
    unchecked += [name for name in settings.exclude.deciding if not responses.can_check(name)]
    gate = ReleaseRules(responses, answers, logic.made_from, rows, downloads.coded, downloads.released)
    verdicts = {name: gate.verdict(name) for name in answers}
    safe = {name: verdict.shown for name, verdict in verdicts.items() if verdict.release != "no"}
    texts = {name: gate.text(name, verdicts[name].true, shown[name]).take(rows) for name in safe if gate.is_coded(name)}
    return Wave(
        name=responses.wave.name,
        folder=responses.folder,
        flow=flow(flags, knows_people=bool(person_ids(responses).notna().any())),
        excluded=pd.DataFrame({"row": dropped.index, "reasons": dropped.array}, pd.Index(names.loc[dropped.index])),
        questions={name: kept.question for name, kept in safe.items()},
        shown=pd.DataFrame({name: shown[name][rows] for name in safe}, index, copy=False),
        _leaving={name: safe[name].take(rows) for name in safe if verdicts[name].release != "summaries"},
        seconds=responses.seconds.iloc[rows].set_axis(index),
        response_ids=responses.ids.set_axis(names).drop_duplicates(),
        settings=settings,
        generated=responses.export.is_generated,
        not_asked=tuple(name for name in spoken_of if name not in present),
        unchecked=tuple(dict.fromkeys(unchecked)),
        withheld=tuple(_withheld(responses)),
        fieldwork=_fieldwork(responses, rows),
        unmatched=_unmatched(responses),
        consent=str(consent),
        consent_questions=(*consent.rule, *consent.unclear),
        released={name: verdict.release for name, verdict in verdicts.items()},
        true_answers={name: verdicts[name].true.take(rows) for name in safe},
        texts=answer_frame(texts, index, "str"),
        persons=_persons([*earlier, responses], rows, index) if settings.panel else None,
        scale_items={name: pd.DataFrame(own[rows], index, logic.made_from[name]) for name, own in logic.keyed.items()},
        gaps=logic.gaps,
        invalid={name: count for name, count in logic.invalid.items() if count},
        assigned={name: _assigned(answers[name], safe[name], flags) for name in settings.randomised if name in safe},
        blocked=blocked_rules | logic.blocked,
        unconfirmed=tuple(name for name, kept in safe.items() if _waits(responses, kept.question, consent.rule)),
    )


def _check_marked(responses: Responses, is_marked: pd.Series, flags: pd.DataFrame) -> None:
    if REVOKED in flags and (is_stale := is_marked & flags[REVOKED]).any():
        names = listing(pseudonyms(responses)[is_stale])
        _warn(f"{responses.folder} still has coding of people who have withdrawn: {names}. `survey forget` deletes it.")
    if not (is_marked.any() or responses.identities.id_column):
        problem = (
            f"{responses.export.source}: none of the wave's marks fits a response, as when a spreadsheet has saved "
            "this file again. Restore the file, and give the changed copy to `survey add`, which keeps the coding. "
            "If the marks are of another download, move the wave's codes.csv out of the study."
        )
        if responses.is_recorded:  # a study of format 1 opens whatever it holds
            raise InputError(problem)
        _warn(problem)


@cache  # a command may build a wave several times
def _warn(message: str) -> None:
    _log.warning(message)


def _flags(downloads: Downloads, position: int, consent: Conditions) -> tuple[pd.DataFrame, list[str], dict[str, str]]:
    """The rows that each rule drops, and the questions that named rules lack here.

    If a rule needs scores that are not known, the rows of the other rules, and its message.
    """
    responses, earlier = downloads.responses[position], downloads.responses[:position]
    try:
        return *with_named_rules(flag_rows(responses, earlier, consent, downloads.withdrawn), responses), {}
    except NoScoresError as error:
        by_id = [rule for rule in responses.settings.exclude.rule if rule.ids]
        unscored = {"screeners": {}, "attention": {}, "pilot_if": {}, "rule": by_id}
        rules = responses.settings.exclude.model_copy(update=unscored)
        without = replace(responses, settings=responses.settings.model_copy(update={"exclude": rules}))
        flags = flag_rows(without, earlier, consent, downloads.withdrawn)
        return *with_named_rules(flags, without), {"survey.exclude": str(error)}


def _waits(responses: Responses, question: Question, consent: Collection[str]) -> bool:
    """Whether a question's list is for the analyst to confirm."""
    name, found = question.name, question.answer_list
    if not (found and found.needs_confirming) or name not in responses.sources.columns:
        return False
    if found.name or question.kind is not Kind.SINGLE:
        return True
    is_settled = responses.was_drafted(name) or question.bare_codes or responses.decision(name).declared.kind
    sorts_people = name in consent or is_demographic(name) or responses.settings.only_sorts(name)
    is_input = any(name in derived.inputs for derived in responses.settings.derived.values())
    is_needed = (is_input or name in responses.settings.named) and found.basis is Basis.CODES
    return is_needed or (len(found.points) > 1 and not (is_settled or sorts_people))


def _persons(waves: Sequence[Responses], rows: np.ndarray, index: pd.Index) -> pd.Series:
    """Each respondent's key across waves. Without an id, or for a repeat that was kept, it is the pseudonym."""
    keys = person_ids(waves[-1]).iloc[rows].map(person_keys(waves)).set_axis(index).astype("str")
    return keys.mask(keys.isna() | keys.duplicated(), index.to_series()).rename("person")


def _assigned(arms: Answers, released: Answers, flags: pd.DataFrame) -> dict[str, int]:
    """The number of people in each arm, dropped ones included. A very small arm that lost all may be typed text."""
    counts = arms.counts(np.flatnonzero(~flags.filter(NO_PARTICIPANT).any(axis="columns")))
    emptied = counts.keys() - arms.counts(np.flatnonzero(~flags.any(axis="columns"))).keys()
    named = [*released.question.choices, *sorted(arm for arm in emptied if counts[arm] >= FEWEST_SHOWN)]
    return {arm: counts[arm] for arm in named if arm in counts}


def _refuse_unlisted(responses: Responses, name: str, rows: np.ndarray) -> None:
    """Refuse an answer that is not among the declared choices or the recorded scores, as it would be left out."""
    decision = responses.decision(name)
    scored = decision.answer_list if known_scores(decision.answer_list) else None
    if decision.doubt or not (decision.declared.choices or scored):
        return
    if not (answers := responses.answers(name)).question.has_choices:
        return
    choices = decision.declared.choices or (scored.answers if scored else ())
    if strange := [answer for answer in answers.counts(rows) if answer not in choices]:
        first, *others = strange
        holds = np.array([first in (value if isinstance(value, tuple) else [value]) for value in answers.values])
        row = responses.export.cells.rows[rows[holds[answers.positions[rows]].argmax()]]
        is_listed = scored and (scored.name or not decision.declared.choices)
        where = f"`points` or `unscored` of [survey.answers.{scored.name or 'NAME'}]" if scored and is_listed else ""
        raise InputError(
            f"{responses.export.cells.place(row)}: {first!r} is not a choice of {name!r} "
            f"({listing(choices)}){f', and neither is {listing(others)}' if others else ''}. "
            f"In study.toml, add it to the {where or _CHOICES}, which shows it in every output. If someone typed it, "
            "map it to one of them in the question's `relabel` instead."
            + (" If only some of the list's questions offered it, give those a list of their own." if where else "")
        )


def _withheld(responses: Responses) -> Iterator[str]:
    for name, decision in responses.decisions.items():
        if decision.role == "identifier" and decision.use != "response id":
            columns = map(responses.export.cells.columns.__getitem__, decision.parts or [name])
            if any(column.dictionary[:2].to_pylist() not in ([], [""]) for column in columns):
                yield name


def _fieldwork(responses: Responses, rows: np.ndarray) -> tuple[datetime.date, datetime.date] | None:
    starts = responses.identities.starts
    if starts is None or (starts := starts.iloc[rows].dropna()).empty:
        return None
    return starts.min().date(), starts.max().date()


def _unmatched(responses: Responses) -> pd.DataFrame:
    """Who is in only one of the survey export and the Prolific file, by row and never by id."""
    if responses.submissions is None:
        return pd.DataFrame(columns=["only_in", "row", "detail"])
    standing, participants = responses.submissions.standing, responses.participants
    strangers, silent = (
        participants[~participants.isin(standing.index) & responses.real],
        standing[~standing.index.isin(participants)],
    )
    rows = [
        ("survey export", row, "not on Prolific" if known else "no participant id")
        for row, known in strangers.notna().items()
    ]
    rows += [
        ("Prolific file", row, status.lower()) for row, status in zip(silent["row"], silent["status"], strict=True)
    ]
    return pd.DataFrame(rows, columns=["only_in", "row", "detail"])
