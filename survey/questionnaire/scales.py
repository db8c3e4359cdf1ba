"""Scales that are known by their form or their wording, and an order for any other choices."""

import functools
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from .schooling import schooling_levels

_NO_OPINION = (
    r"(i )?(would )?(prefer|rather) not( to)?( say| answer| disclose| respond)?|(i )?do(n.?| no)t (know|remember)"
    r"|no opinion|not applicable|does not apply|n/a|(un|not )familiar \(n/a\)|can(.t|not) say"
)
_ASIDE = re.compile(
    rf"others?( \(please specify\):?)?|(i.m )?(unsure|not sure)|none of (these|the above)|{_NO_OPINION}", re.IGNORECASE
)
"""Answers that many questions offer beside their own."""
_MOST_POINTS = 11

# Each runs from least to most.
_WORDED_SCALES = (
    (
        *("never|do not use", "almost never|very rarely", "less often|rarely|seldom", "yearly|once a year"),
        *(r"(a few|several) times (a|per) year", "less than once a month", "occasionally", "sometimes"),
        *("monthly|once (a|per) month", r"(a few|several|\d[-–]\d) times (a|per) month", "about half the time"),
        *("less than once a week", "weekly|once (a|per) week", r"(a few|several|\d[-–]\d) times (a|per) week"),
        *("often|frequently", "very (often|frequently)", "most of the time|usually", "almost always"),
        *("daily|once (a|per) day|every day", "(several times|more than once) (a|per) day", "always"),
    ),
    (
        "(none|not) at all",
        "very little|not much",
        "a little",
        "some(what)?",
        "a (moderate|fair) amount",
        "a lot|quite a bit",
        "a great deal|very much",
    ),
    ("not at all", "slightly|a little( bit)?", "somewhat", "moderately", "quite( a bit)?", "very( much)?", "extremely"),
    ("terrible|very (poor|bad)", "poor|bad", "fair|average|ok", "good", "very good", "excellent"),
    ("very low", "low", "medium|moderate|average", "high", "very high"),
)
_YES_OR_NO = (("yes", "maybe", "no"), ("true", "false"), ("ja", "nein|nee"), ("oui", "non"), ("s[ií]", "no"))
_DEGREES = {
    "not at all": 0,
    "not very|not so|not too": 1,
    "slightly|a little|a bit|mildly|lean": 2,
    "somewhat|fairly|rather|probably|tend to|partly": 3,
    "moderately|mostly|quite": 4,
    "very|much|a lot|highly": 6,
    "strongly|definitely|far": 7,
    "extremely|completely|totally|entirely|very strongly|very much": 8,
}
_BARE = 5
_MIDDLE = re.compile(
    r"neither( .{1,25} nor .{1,25})?|neutral|undecided|about (the same|right)|no change|might or might not|moderate"
)
_NEGATION = re.compile(r"(dis|un|in|im|il|ir|non-?|not )(.+)")
_NEGATIVE = {
    "no",
    "not",
    "oppose",
    "opposed",
    "against",
    "bad",
    "poor",
    "negative",
    "difficult",
    "hard",
    "worse",
    "false",
    "less",
    "lower",
    "low",
    "weak",
    "sad",
    "too little",
}
"""These only tell which end of a scale is the low one."""


@dataclass(frozen=True)
class Scale:
    """`points` in order, and the answers such as "Don't know" that stand `aside`."""

    points: tuple[str, ...]
    aside: tuple[str, ...]
    ordinal: bool = True


def find_scale(answers: Collection[str], common: Collection[str]) -> Scale | None:
    """The scale that all the answers lie on, or else the `common` ones and as many of the others as fit it.

    >>> find_scale(["Neutral", "Strongly support", "Somewhat oppose", "Somewhat support"], []).points
    ('Strongly oppose', 'Somewhat oppose', 'Neutral', 'Somewhat support', 'Strongly support')
    """
    aside = tuple(in_order(answer for answer in answers if _ASIDE.fullmatch(answer)))
    candidates = [answer for answer in answers if answer not in aside]
    if not _points(on_scale := candidates):
        if not _points(on_scale := [answer for answer in candidates if answer in common]):
            return None
        for answer in [answer for answer in candidates if answer not in common][:200]:
            on_scale += [answer] if _points([*on_scale, answer]) else []
    points = _points(on_scale)
    return Scale(tuple(points), aside, ordinal=not any(_steps(scale, points) for scale in _YES_OR_NO))


def in_order(choices: Iterable[str]) -> list[str]:
    """Alphabetical, with 2 before 10, "Under 18" before "18-24" and school before college. "Other" comes last.

    >>> in_order(["Other", "10 km", "Under 2 km", "2 km"])
    ['Under 2 km', '2 km', '10 km', 'Other']
    """
    choices = list(choices)
    numbers = point_numbers(choices) or schooling_levels([choice for choice in choices if not _ASIDE.match(choice)])
    return sorted(
        choices, key=lambda c: (c not in numbers and bool(_ASIDE.match(c)), int(numbers.get(c, 0)), _sort_key(c), c)
    )


def is_aside(choice: str) -> bool:
    """Whether a choice, such as "Don't know", is no point of its question's scale."""
    return bool(_ASIDE.fullmatch(choice))


def point_numbers(choices: Collection[str]) -> dict[str, str]:
    """The number in each choice, if some are bare numbers and the others numbered too, as in "Not at all 0%"."""
    numbers = {choice: point_number(choice) for choice in choices if not is_aside(choice)}
    is_numbered = all(numbers.values()) and len(set(numbers.values())) == len(numbers)
    return numbers if is_numbered and any(choice == number for choice, number in numbers.items()) else {}


def is_no_opinion(choice: str) -> bool:
    return bool(re.match(rf"({_NO_OPINION})\b|.*\bn/a\b", choice, re.IGNORECASE))


def point_number(choice: str) -> str:
    """The 7 of "7", "7 - Very much" and "Very much (7)", and "" where a choice has no such number."""
    found = re.fullmatch(r"(-?\d{1,3})(?:[%+]|%? ?[-–=:.)(]? ?\(?[^\d\W]\D*)?|\D+[ (](\d{1,3})%?\)?", choice)
    return found[1] or found[2] if found else ""


def _points(answers: list[str]) -> list[str]:
    """The answers in their scale's order, with any point that a two-sided scale must have. Empty if there is none."""
    if not 0 < len(answers) <= _MOST_POINTS:
        return []
    for scale in (*_YES_OR_NO, *_WORDED_SCALES):
        if steps := _steps(scale, answers):
            return sorted(answers, key=steps.__getitem__)
    return _numbered(answers) or _graded(answers)


def _steps(scale: tuple[str, ...], answers: Iterable[str]) -> dict[str, int]:
    """Each answer's place on a worded scale, or nothing unless all have one."""
    steps = {answer: _step(scale, answer) for answer in answers}
    return steps if -1 not in steps.values() else {}


@functools.lru_cache(maxsize=1 << 12)
def _step(scale: tuple[str, ...], answer: str) -> int:
    return next((step for step, wording in enumerate(scale) if re.fullmatch(wording, answer, re.IGNORECASE)), -1)


def _numbered(answers: list[str]) -> list[str]:
    """Numbered points, of which some also have the words of a scale."""
    numbers = {answer: int(number) for answer in answers if (number := point_number(answer))}
    if (
        len(set(numbers.values())) < max(len(answers), 3)
        or max(numbers.values()) - min(numbers.values()) >= _MOST_POINTS
    ):
        return []
    words = filter(None, (re.sub(r"[-–=:.()\d]", " ", answer).strip().casefold() for answer in answers))
    return sorted(answers, key=numbers.__getitem__) if all(map(_is_scale_wording, words)) else []


def _is_scale_wording(words: str) -> bool:
    worded = any(_steps(scale, [words]) for scale in _WORDED_SCALES)
    degree, pole = _parsed(words)
    return worded or bool(_MIDDLE.fullmatch(words)) or (len(pole.split()) <= 2 and (degree != _BARE or "agree" in pole))


@functools.lru_cache(maxsize=1 << 12)
def _parsed(answer: str) -> tuple[int, str]:
    """How strong an answer is, and the word that it grades: "Very likely" and "Agree a little" have both."""
    answer = answer.casefold()
    found = [
        (len(pole := match[2] or match[3]), degree, pole)
        for words, degree in _DEGREES.items()
        if (match := re.fullmatch(rf"({words}) (.+)|(.+) ({words})", answer))
    ]
    return min(found)[1:] if found else (_BARE, answer)


def _graded(answers: list[str]) -> list[str]:
    """A scale that grades one word ("slightly", "very important"), or two opposite ones around a middle."""
    middle = [answer for answer in answers if _MIDDLE.fullmatch(answer.casefold())]
    parsed = {answer: _parsed(answer) for answer in answers if answer not in middle}
    words = {pole for _, pole in parsed.values()}
    poles = sorted(words, key=lambda pole: (not _is_negative(pole, words), pole))
    if len(middle) > 1 or not 0 < len(poles) <= 2 or len(answers) < 2 or any(len(p.split()) > 3 for p in poles):
        return []
    negation = _NEGATION.fullmatch(poles[0])
    opposite = bool(negation and negation[2] == poles[-1])
    graded = {pole for degree, pole in parsed.values() if degree != _BARE}
    known = graded | {"agree", "disagree"} | set(" ".join(middle).casefold().split())
    if not (opposite or known.issuperset(poles)) or (len(poles) == 2 and not opposite and len(answers) < 3):
        return []
    if len(poles) == 2:
        parsed |= _mirrored(parsed, poles)
    low = poles[0] if len(poles) == 2 or (_is_negative(poles[0]) and (middle or "disagree" in poles)) else None
    places = {answer: -degree if pole == low else degree for answer, (degree, pole) in parsed.items()}
    places |= dict.fromkeys(middle, 3.5 if 0 in places.values() else 0)
    return sorted(places, key=places.__getitem__)


def _is_negative(pole: str, poles: Collection[str] = ()) -> bool:
    """A prefix that other words start with too, such as in-, negates only beside the word that it negates."""
    negation = _NEGATION.fullmatch(pole)
    return pole in _NEGATIVE or bool(negation and (negation[2] in poles or negation[1] in ("dis", "un", "not ")))


def _mirrored(parsed: dict[str, tuple[int, str]], poles: list[str]) -> dict[str, tuple[int, str]]:
    """The points that nobody chose. A two-sided scale has the same degrees on both sides, unless it shows otherwise."""
    degrees = [{degree for degree, pole in parsed.values() if pole == side} for side in poles]
    if not (degrees[0] <= degrees[1] or degrees[1] <= degrees[0]) or min(degrees[0] | degrees[1]) < 2:
        return {}
    missing = {}
    for answer, (degree, pole) in parsed.items():
        other = poles[1 - poles.index(pole)]
        if (degree, other) not in parsed.values():
            mirrored = answer.casefold().replace(pole, other)
            missing[mirrored.title() if " " in answer and answer.istitle() else mirrored.capitalize()] = degree, other
    return missing


def _sort_key(choice: str) -> list[tuple[int, float, str]]:
    text = choice.casefold()
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return [(0, float(text), "")]
    bound = re.match(r"(under|below|less than|fewer than|up to|<)|(over|above|more than|>)", text)
    text = re.sub(r"^[ $£€]+", "", text[bound.end() :] if bound and re.search(r"\d", text) else text)
    parts = re.findall(r"(\d[\d,]{0,30})|(\D+)", text)
    key = [(0, float(number.replace(",", "")), "") if number else (1, 0.0, word) for number, word in parts]
    return [*key[:1], (-1 if bound and bound[1] else 1 if bound else 0, 0.0, ""), *key[1:]]
