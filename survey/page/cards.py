"""What the analyst's page shows of the answers. Those that may be typed are only counted, until she asks for them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ..answer_list import is_alphabetical, is_numeral
from ..intake.consent_wording import agrees
from ..intake.redaction import redacted
from ..intake.responses import Responses
from ..intake.wave import Wave
from ..platforms.columns import shared_heading
from ..platforms.prolific import is_demographic
from ..question import OTHER_ANSWERS
from ..questionnaire.numbered_points import numbered_label
from ..questionnaire.rarity import common_answers
from ..questionnaire.spelling import fold
from ..settings.answer_lists import AnswerListSettings
from ..settings.conditions import Conditions

Asked = Mapping[str, Sequence[Wave]]
"""A list's questions, each with the waves that asked it."""

_HELD_BACK = {
    "no": "People typed these answers, so they are in no table or export.",
    "summaries": "These answers could tell people apart. Figures made from them are shown, and no export has them.",
    "partly": f"Answers that few people gave may be typed, so they count together as “{OTHER_ANSWERS}”.",
}


def lists_questions(waves: Sequence[Wave]) -> defaultdict[str, dict[str, list[Wave]]]:
    found = defaultdict(dict)
    for wave in waves:
        for name, question in wave.questions.items():
            if question.answer_list and not (name in wave.settings.derived or name in wave.settings.scale):
                found[question.answer_list.name].setdefault(name, []).append(wave)
    return found


def list_card(name: str, settings: AnswerListSettings, asked: Asked) -> dict:
    """A list with each answer's count over all waves, the picked answers that it lacks, and how many `rare` ones."""
    listed, counts = [*settings.points, *settings.unscored], Counter()
    for question, waves in asked.items():
        for wave in waves:
            for answer, count in wave.true_answers[question].counts().items():
                counts[_key(answer)] += count
    unlisted, rare = _lacking(settings, asked)
    numbers = _label_numbers(settings, [*listed, *unlisted])
    wordings = {own: waves[-1].questions[own].text or own for own, waves in asked.items()}
    heading = shared_heading(list(wordings.values())) if len(wordings) > 1 else ""
    return {
        "name": name,
        "stored": settings.model_dump(),
        "scores": list(_own_scores(settings, numbers).items()),
        "numbers": list(numbers.items()),
        "heading": heading,
        "questions": [
            {"name": own if own != text else "", "wording": text.removeprefix(heading).removeprefix(" - ")}
            for own, text in wordings.items()
        ],
        "counts": {answer: counts[_key(answer)] for answer in (*listed, *unlisted)},
        "unlisted": list(unlisted),
        "rare": len(rare),
        "is_number": not settings.points and not any(waves[-1].questions[q].has_choices for q, waves in asked.items()),
        "is_alphabetical": not settings.confirmed and is_alphabetical(settings.points),
    }


def _label_numbers(settings: AnswerListSettings, answers: Sequence[str]) -> dict[str, float]:
    """The numbers in the answers' labels, if most points have one of their own, or several score as theirs says."""
    numbers = {answer: number for answer in answers if (number := _number_in(answer)) is not None}
    distinct = {numbers[point] for point in settings.points if point in numbers}
    agreeing = numbers.items() & settings.scoring.items()
    return numbers if len(distinct) > len(settings.points) / 2 or len(agreeing) > 1 else {}


def _number_in(label: str) -> float | None:
    if is_numeral(label):
        return float(label)
    return numbered.number if (numbered := numbered_label(label.replace("−", "-"))) else None


def _own_scores(settings: AnswerListSettings, numbers: Mapping[str, float]) -> dict[str, float]:
    """The scores that stay with their points. There are none where a point's place decides its score."""
    scoring = settings.scoring
    if settings.scores or not numbers:
        return scoring if settings.scores else {}
    labelled = {point: numbers[point] for point in scoring if point in numbers}
    # Nobody typed a draft's 1, 2, 3, so they give way to the labels.
    return scoring if settings.confirmed or labelled.items() <= scoring.items() else labelled


def typed_answers(settings: AnswerListSettings, asked: Asked) -> dict[str, int]:
    """The rare answers that a list lacks, with their counts. One that holds contact details cannot be listed."""
    rare = _lacking(settings, asked)[1]
    return {answer: rare[answer] for answer, clean in zip(rare, redacted(list(rare)), strict=True) if answer == clean}


def _lacking(settings: AnswerListSettings, asked: Asked) -> tuple[Counter[str], Counter[str]]:
    """The answers that a list has no place for: those that may be shown, and those that may not."""
    listed, picked, rare = set(map(_key, (*settings.points, *settings.unscored))), Counter(), Counter()
    for name, waves in asked.items():
        for wave in waves if settings.points else ():
            question = wave.questions[name]
            given = wave.true_answers[name].counts() if question.has_choices else {}
            # A definition may have given a list's codes their words, and what a source keeps apart needs no listing.
            placed = {*question.apart, *(own for own, code in question.codes.items() if _key(code) in listed)}
            for answer in (own for own in given if _key(own) not in listed and own not in placed):
                (picked if answer in question.choices else rare)[answer] += given[answer]
    return picked, rare


def _key(answer: str | float) -> str | float:
    return answer if not isinstance(answer, str) else float(answer) if is_numeral(answer) else fold(answer)


def consent_cards(responses: Responses, known: Conditions) -> list[dict]:
    """The questions that a rule on consent could name, with their answers before anyone is dropped."""
    cards = []
    for name in responses.sources.columns:
        decision = responses.decision(name)
        if not (decision.kind and decision.kind.has_choices) or decision.doubt or is_demographic(name):
            continue
        answers = responses.answers(name)
        counts = answers.counts(responses.real)
        picked = {*answers.offered, *common_answers(counts, decision.sensitive)}
        picked |= set(filter(agrees, counts)) if name in known else set()
        shown = [own for own in answers.question.choices if own in picked and redacted([own]) == [own]]
        if shown or name in known:
            card = {"name": name, "wording": answers.question.text, "answers": [(a, counts.get(a, 0)) for a in shown]}
            others = sum(count for answer, count in counts.items() if answer not in shown)
            cards.append(card | {"others": others, "blank": int((~answers.answered[responses.real]).sum())})
    return cards


def why_held_back(role: str, released: str) -> str:
    """What becomes of a column, or "" if nothing of it is held back for people's privacy."""
    if role == "identifier" and released != "yes":
        return "These columns could identify people, so they are in no output."
    return _HELD_BACK.get(released, "") if role == "question" else ""
