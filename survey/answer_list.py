"""What each answer to a question counts as."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from ..data.errors import InputError, listing

LEAST_POINTS, MOST_POINTS = 3, 11
"""With fewer points, the shares say all that a mean could. The longest usual scale runs from 0 to 10."""
_NET_SIZE = 2


class Basis(StrEnum):
    """Why a list's answers count as they do, from the strongest reason to the weakest. Records hold these values."""

    DECLARED = "declared"
    NUMBERS = "numbers"
    LABELS = "numbered labels"
    STANDARD = "standard scale"
    ORDER = "declared order"
    """Choices that the analyst listed. They have scores where she asks for a mean."""
    BARE = "bare numbers"
    """Numbers that may be codes with no order. Likewise."""
    CODES = "possible codes"
    """Numbers, some of which may stand for no answer. They have no scores until she confirms the list."""
    UNKNOWN = "unknown"
    """Words whose order is only guessed. Likewise."""


class NoScoresError(InputError):
    """A setting needs the scores of a question that has none yet. Listing and confirming its answers still works."""


class AnswerList(Struct, frozen=True, omit_defaults=True):
    """The `points` from low to high, their `scores`, the answers that are `unscored`, and the `basis` of that.

    `steps` are the scores of the whole scale, points that nobody chose included. They are empty where its ends are
    not known. `name` is the list's in `study.toml`. The list of a number has no points, only values to leave out.
    A draft `is_whole` if its source lists the points, or several questions show them together.
    """

    basis: Basis
    points: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    unscored: tuple[str, ...] = ()
    steps: tuple[float, ...] = ()
    name: str = ""
    is_whole: bool = False

    @property
    def is_known(self) -> bool:
        """Whether it gives a mean that nobody asked for."""
        return not self.is_draft and self.basis not in (Basis.ORDER, Basis.BARE)

    @property
    def is_draft(self) -> bool:
        """Whether it gives no mean, even on request."""
        return self.basis in (Basis.CODES, Basis.UNKNOWN)

    @property
    def needs_confirming(self) -> bool:
        return self.is_draft or (self.basis is Basis.BARE and LEAST_POINTS <= len(self.points) <= MOST_POINTS)

    @property
    def scoring(self) -> dict[str, float]:
        """Each point's score, even in a draft."""
        return dict(zip(self.points, self.scores, strict=False))

    @property
    def answers(self) -> tuple[str, ...]:
        return *self.points, *self.unscored

    @property
    def is_numeric(self) -> bool:
        return all(map(is_numeral, self.points))

    def among(self, answers: Collection[str]) -> "AnswerList":
        """The list with only these answers. No score moves."""
        points = tuple(point for point in self.points if point in answers)
        scores = tuple(score for point, score in self.scoring.items() if point in answers)
        return replace(self, points=points, scores=scores, unscored=tuple(a for a in self.unscored if a in answers))

    def nets(self) -> dict[str, tuple[float, ...]]:
        """The scores in the bottom and in the top boxes, if the ends are known and there is room for both."""
        if not self.is_known or len(self.steps) < 2 * _NET_SIZE:
            return {}
        return {f"Bottom {_NET_SIZE}": self.steps[:_NET_SIZE], f"Top {_NET_SIZE}": self.steps[-_NET_SIZE:]}

    def points_at(self, scores: Collection[float]) -> tuple[str, ...]:
        return tuple(point for point, score in self.scoring.items() if score in scores)

    def label(self, score: float) -> str:
        """The point that has this score. The wording of one that nobody chose is not known, and is not made up."""
        return next(iter(self.points_at([score])), f"{score:g}" + ("" if self.is_numeric else " (not chosen)"))

    def ends(self) -> str:
        """The ends of the scale in words, such as `1 (Never) to 5 (Always)`."""
        scores, labels = self.steps or self.scores, {score: point for point, score in self.scoring.items()}
        ends = ((f"{score:g}", labels.get(score, "")) for score in (scores[0], scores[-1]))
        said = " to ".join(number if label in ("", number) else f"{number} ({label})" for number, label in ends)
        return said if self.steps else f"{said}, the lowest and the highest answer given"

    def as_settings(self) -> dict[str, list]:
        """Its entries in `study.toml`. Scores that it would get anyway are left out, so points are easy to move."""
        scores = () if self.scores == usual_scores(self.points) else self.scores
        entries = {"points": list(self.points), "scores": [int(s) if s == int(s) else s for s in scores]}
        return {part: values for part, values in entries.items() if values} | {"unscored": list(self.unscored)}

    def as_toml(self, name: str, questions: Iterable[str]) -> str:
        import tomlkit

        entries = tomlkit.dumps({"questions": list(questions), **self.as_settings()})
        return f"[survey.answers.{tomlkit.key(name).as_string()}]\n{entries}"


def usual_scores(points: Sequence[str]) -> tuple[float, ...]:
    """What points count as in a list that gives no scores: numbers as themselves, and words as 1, 2, 3."""
    return tuple(map(float, points if all(map(is_numeral, points)) else range(1, len(points) + 1)))


def numbered(basis: Basis, points: Sequence[str], unscored: Iterable[str] = ()) -> AnswerList:
    """A whole scale whose points count as 1, 2, 3 in this order."""
    scores = tuple(map(float, range(1, len(points) + 1)))
    return AnswerList(basis, tuple(points), scores, tuple(unscored), scores)


def shared_list(lists: Sequence[AnswerList | None]) -> AnswerList | None:
    """The one list of several questions or waves, or None unless each answer counts the same in all of them."""
    found = [each for each in lists if each]
    if not found or len(found) < len(lists):
        return None
    weakest = max(reversed(found), key=lambda each: list(Basis).index(each.basis))
    if weakest.is_draft:
        return weakest
    scoring = dict(sorted({point for each in found for point in each.scoring.items()}, key=lambda point: point[::-1]))
    ends = {each.steps for each in found if each.steps}
    # Two scales of one length differ in their words, so a list that has a score must have all the words for it.
    has_all_words = all(set(each.points) == {p for p, s in scoring.items() if s in each.scores} for each in found)
    if len(ends) > 1 or not has_all_words or any(each.scoring.items() - scoring.items() for each in found):
        return None
    steps = next((steps for steps in ends if set(scoring.values()) <= set(steps)), ())
    unscored = tuple(dict.fromkeys(answer for each in found for answer in each.unscored))
    return replace(weakest, points=tuple(scoring), scores=tuple(scoring.values()), unscored=unscored, steps=steps)


def is_alphabetical(points: Sequence[str]) -> bool:
    """Whether a draft's order may be no more than the alphabet's."""
    words = [point.casefold() for point in points]
    return len(words) > 1 and words == sorted(words) and not any(word[:1].isdigit() for word in words)


def described(scoring: Mapping[str, float]) -> str:
    """Points with their scores, as in `1 = Never, 2 = Sometimes`."""
    return ", ".join(point if point == f"{score:g}" else f"{score:g} = {point}" for point, score in scoring.items())


def is_numeral(choice: str) -> bool:
    return choice.removeprefix("-").replace(".", "", 1).isdecimal()


def known_scores(answer_list: AnswerList | None) -> dict[str, float]:
    """The scores behind a mean that nobody asked for."""
    return answer_list.scoring if answer_list and answer_list.is_known else {}


def requested_scores(question: str, answer_list: AnswerList | None) -> dict[str, float]:
    """The scores behind a mean that the analyst asked for, or an error that gives the list to confirm."""
    if answer_list and not answer_list.is_draft:
        return answer_list.scoring
    if answer_list is None:
        raise NoScoresError(
            f"{question!r} has no answer list, so it has no mean. If its answers lie on a scale, list them in "
            f'study.toml under [survey.answers.NAME], with questions = ["{question}"] and `points` from low to high.'
        )
    parts = {"points": answer_list.points, "unscored": answer_list.unscored}
    guess = "; ".join(f"{part} {listing(answers)}" for part, answers in parts.items() if answers)
    step = (
        f"Check [survey.answers.{answer_list.name}] in study.toml, and set `confirmed = true` there."
        if answer_list.name
        else "`altruism survey lists STUDY` drafts it under [survey.answers] in study.toml, for you to confirm."
    )
    raise NoScoresError(f"{question!r} has no mean until its answer list is confirmed ({guess}). {step}")
