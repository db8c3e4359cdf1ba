"""Answer lists in `study.toml`: a draft for each list that may be a scale, written once and kept up to date."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ...data.errors import slug
from ...data.study import Study, open_study
from ..answer_list import AnswerList, Basis, is_alphabetical, is_numeral
from ..intake.responses import Responses
from ..intake.wave import Wave
from ..platforms.columns import shared_heading
from ..question import Question
from ..questionnaire.ordering import in_order
from ..questionnaire.spelling import fold
from ..settings import SurveySettings
from .study_file import StudyFile, comment

_ADVICE = """\
# These lists may be scales. Their questions get counts and percents, and no mean until you confirm them.
# Put a list's points in order from low to high, with any that nobody chose, move answers such as "Don't know"
# to `unscored`, and set `confirmed = true`. Delete a list that is no scale.
"""
_NAME_LETTERS = 18


@dataclass(eq=False)
class _Draft:
    answer_list: AnswerList
    questions: dict[str, Question] = field(default_factory=dict)

    def holds(self, other: AnswerList) -> bool:
        """Whether another question has this list, but for points that nobody chose.

        Ratings in numbers are alike if they end alike. Words are not, if a point between the chosen ones is missing.
        """
        own = self.answer_list
        if other.is_numeric or own.is_numeric:
            return (own.points[-1:], own.unscored) == (other.points[-1:], other.unscored)
        ours, theirs = list(map(fold, own.points)), set(map(fold, other.points))
        if other.is_whole or not theirs <= set(ours):
            return theirs == set(ours)
        places = sorted(map(ours.index, theirs))
        return is_alphabetical(own.points) or places[-1] - places[0] < len(places)


def add_drafts(file: StudyFile, settings: SurveySettings, waves: Sequence[Wave]) -> None:
    """Draft the lists of these waves that the study lacks, and add any new answers to the drafts that it has."""
    waiting = [(q, q.answer_list) for wave in waves for q in map(wave.question, wave.unconfirmed) if q.answer_list]
    _extend(file, settings, [found for _, found in waiting if found.name])
    known = {q.answer_list: None for wave in waves for q in wave.questions.values() if q.answer_list}
    drafts = _grouped([(question, found) for question, found in waiting if not found.name], known)
    taken = set(settings.answers)
    if blocks := [_block(draft, _name(draft.answer_list, taken)) for draft in drafts]:
        file.append("\n".join([*([] if _ADVICE in file.text else [_ADVICE]), *blocks]))


def drop_stale_drafts(file: StudyFile, settings: SurveySettings, waves: Sequence[Responses]) -> None:
    """Take a question out of a draft that fits it in no wave: a draft of codes, say, once a definition labels them."""
    for name, draft in settings.answers.items():
        answers = set(map(fold, (*draft.points, *draft.unscored)))
        stale = [
            spelt for spelt in draft.questions if not draft.confirmed and _has_other_answers(spelt, answers, waves)
        ]
        if stale:
            with file.editing("answers") as lists:
                lists[name]["questions"] = [spelt for spelt in draft.questions if spelt not in stale]
                if len(stale) == len(draft.questions):
                    del lists[name]


def _has_other_answers(name: str, answers: Collection[str], waves: Sequence[Responses]) -> bool:
    asked = [wave.answers(name).question for wave in waves if name in wave.sources.columns]
    given = {fold(choice) for question in asked for choice in question.choices}
    return bool(given) and given.isdisjoint(answers) and all(question.has_choices for question in asked)


def _grouped(waiting: Sequence[tuple[Question, AnswerList]], known: Collection[AnswerList]) -> list[_Draft]:
    """A draft for each list, with all the questions that share it, in the order of their first questions."""
    lists: dict[str, AnswerList] = {}
    for question, found in waiting:
        lists[question.name] = _joined(lists.get(question.name, found), found)
    drafts: list[_Draft] = []
    draft_of: dict[AnswerList, _Draft] = {}
    for found in sorted(dict.fromkeys(lists.values()), key=lambda found: (-len(found.points), not found.is_whole)):
        if not (draft := next((draft for draft in reversed(drafts) if draft.holds(found)), None)):
            drafts.append(draft := _Draft(_completed(found, known)))
        draft.answer_list, draft_of[found] = _joined(draft.answer_list, found), draft
    for question, _ in waiting:
        draft_of[lists[question.name]].questions[question.name] = question
    return list(dict.fromkeys(map(draft_of.__getitem__, lists.values())))


def _completed(found: AnswerList, known: Collection[AnswerList]) -> AnswerList:
    """A few points of a scale that other questions have in full are drafted as that scale."""
    whole = (each for each in known if each.is_known and len(each.points) == len(each.steps) and not each.is_numeric)
    fuller = next((each for each in whole if found.points and not found.is_numeric and _Draft(each).holds(found)), None)
    return replace(found, points=fuller.points, scores=fuller.scores) if fuller else found


def _joined(first: AnswerList, second: AnswerList) -> AnswerList:
    """The first list with the answers that only the second has. An order that the analyst gave it stays."""
    listed = set(map(fold, first.answers))
    more, unscored = ([a for a in part if fold(a) not in listed] for part in (second.points, second.unscored))
    joined = replace(first, unscored=(*first.unscored, *unscored))
    if not more:
        return joined
    points = [*first.points, *more]
    points = in_order(points) if in_order(first.points) == list(first.points) else points
    scoring = second.scoring | first.scoring
    return replace(
        joined, points=tuple(points), scores=tuple(map(scoring.get, points)) if scoring.keys() >= set(points) else ()
    )


def _extend(file: StudyFile, settings: SurveySettings, drafted: Sequence[AnswerList]) -> None:
    written = {
        name: AnswerList(Basis.UNKNOWN, tuple(each.points), tuple(each.scores), tuple(each.unscored))
        for name, each in settings.answers.items()
    }
    longer = dict(written)
    for found in dict.fromkeys(drafted):
        longer[found.name] = _joined(longer[found.name], found)
    for name in (name for name in written if longer[name] != written[name]):
        with file.editing("answers", name) as table:
            table.pop("scores", None)
            table.update(longer[name].as_settings())


def _name(answer_list: AnswerList, taken: set[str]) -> str:
    """A name such as `never_to_often`, which no list has yet."""
    ends = [answer_list.points[end] for end in (0, -1)] if answer_list.points else ["without", *answer_list.unscored]
    parts = (slug(end.replace("-", "minus ") if is_numeral(end) else end)[:_NAME_LETTERS].strip("_") for end in ends)
    stem = ("_to_" if answer_list.points else "_").join(filter(None, parts)) or "list"
    names = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    taken.add(name := next(name for name in names if name not in taken))
    return name


def _block(draft: _Draft, name: str) -> str:
    texts = [question.text for question in draft.questions.values()]
    wording = shared_heading(texts) or texts[0] if len(texts) > 1 else texts[0]
    heading = "" if wording in draft.questions else comment(wording, lines=1)
    heading += "# These points are in alphabetical order.\n" if is_alphabetical(draft.answer_list.points) else ""
    if draft.answer_list.basis is Basis.CODES:
        heading += "# These numbers may be codes for no answer, or slips. Take real answers out of `unscored`.\n"
    chosen = {fold(choice) for question in draft.questions.values() for choice in question.choices}
    if not chosen.issuperset(map(fold, draft.answer_list.points)):
        heading += "# Nobody chose some of these points here. They come from other questions.\n"
    return heading + draft.answer_list.as_toml(name, draft.questions) + "confirmed = false\n"


def waiting_note(study: Study) -> str:
    """How many lists wait for the analyst, and what she can do. Empty if none does."""
    lists = open_study(study).section("survey", SurveySettings).answers
    if not (count := sum(not each.confirmed for each in lists.values())):
        return ""
    return (
        f"{count:,} answer {'list waits' if count == 1 else 'lists wait'} to be confirmed, under [survey.answers] in "
        "study.toml. Until then their questions get counts and percents, and no mean. `altruism survey lists STUDY` "
        "shows them."
    )
