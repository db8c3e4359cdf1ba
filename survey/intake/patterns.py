"""What each `*` in the study's lists of questions stands for in one wave."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...data.errors import InputError, fits, listing
from ..kinds import Kind
from ..questionnaire.identifiers import BY_WORDING
from ..questionnaire.numbers import is_number
from ..questionnaire.rarity import tell_people_apart
from ..settings import SurveySettings
from ..settings.patterns import Steps, Uses, expanded, is_pattern, spelt_out
from .responses import Responses


@dataclass(frozen=True, eq=False)
class _Patterns:
    """`uses` collects what each pattern stood for, setting by setting."""

    responses: Responses
    uses: Uses = field(default_factory=dict)

    @property
    def settings(self) -> SurveySettings:
        return self.responses.settings

    def expand(self, pattern: str, steps: Steps) -> list[str]:
        """A pattern that fits nothing stays, as the name of something that this wave lacks."""
        match steps:
            case _ if pattern in self._names or pattern in self.responses.history:  # a name that has a star
                return [pattern]
            case (_, "scale", str(scale), "reverse"):
                found = [name for name in self._sources(scale) if self._fits(pattern, name)]
            case (_, "question", str(owner), "answered", _):  # it tells who answered, and not what
                found = self._for_deriving(owner, self._fitting(pattern))
            case (_, "scale" | "question", str(owner), _):
                found = self._for_deriving(owner, self.stands_for(pattern))
            case (_, "exclude", *_):
                found = [name for name in self.stands_for(pattern) if name in self.responses.sources.columns]
            case _:
                found = self.stands_for(pattern)
        self.uses[pattern, steps] = found
        return found or [pattern]

    def stands_for(self, pattern: str) -> list[str]:
        """The questions that fit, without typed text.

        A held-back number is one of a battery of times or amounts if numbers are the rule. Among choices, it is text.
        """
        if pattern in self._names:
            return [pattern]
        found = [name for name in self._fitting(pattern) if not self._is_text(name)]
        numbers = [name for name in found if self._kind(name) is Kind.NUMBER]
        is_battery = 2 * len(numbers) >= len(found)
        typed = {name for name in numbers if self._is_typed_number(name, is_battery)}
        return [name for name in found if name not in typed]

    @cached_property
    def _names(self) -> dict[str, None]:
        return dict.fromkeys([*self.responses.sources.columns, *self.settings.derived, *self.settings.scale])

    def _fitting(self, pattern: str) -> list[str]:
        return [name for name in self._names if self._fits(pattern, name) and not self._is_kept_identifier(name)]

    def _fits(self, pattern: str, name: str) -> bool:
        """A question also goes by its column's name, and by those of its boxes."""
        column = self.responses.sources.columns.get(name, name)
        boxes = self.responses.decisions[column].parts if column in self.responses.decisions else ()
        return fits(pattern, name) or fits(pattern, column) or (bool(boxes) and all(fits(pattern, b) for b in boxes))

    def _is_kept_identifier(self, name: str) -> bool:
        return self.responses.sources.columns.get(name) in self.responses.kept_identifiers

    def _kind(self, name: str) -> Kind | None:
        return self.responses.decision(name).kind if name in self.responses.sources.columns else None

    def _is_text(self, name: str) -> bool:
        if name in self.settings.derived:
            merged = self.settings.derived[name].first_of
            return bool(merged) and all(self._kind(source) is Kind.TEXT for source in merged)
        column = self.responses.sources.columns.get(name, "")
        return self._kind(name) is Kind.TEXT or (is_text_box(column) and name not in self.settings.question)

    def _is_typed_number(self, name: str, is_battery: bool) -> bool:
        """Whether its numbers could single people out. Only values decide, as wording could drop a scale's item."""
        if is_battery or self.responses.decision(name).doubt or self.responses.is_slid(name):
            return False
        counts = self.responses.answers(name).counts(self.responses.real)
        return tell_people_apart(np.fromiter(counts, float), np.fromiter(counts.values(), int))

    def _for_deriving(self, owner: str, found: list[str]) -> list[str]:
        """Without the derived question itself, and without any that is made from it or from another that fits."""
        taken = {owner, *found}
        return [name for name in found if name != owner and taken.isdisjoint(self._roots(name) - {name})]

    def _sources(self, name: str) -> list[str]:
        scale, question = self.settings.scale.get(name), self.settings.derived.get(name)
        spelt = scale.items if scale else question.sources if question else []
        return [own for each in spelt for own in (self._fitting(each) if is_pattern(each) else [each]) if own != name]

    def _roots(self, name: str) -> set[str]:
        """All that a question is made from, in any number of steps."""
        roots, waiting = set(), [name]
        while waiting:
            waiting += (new := set(self._sources(waiting.pop())) - roots)
            roots |= new
        return roots


def is_text_box(column: str) -> bool:
    """Whether a column is Qualtrics' box beside a choice such as "Other", whatever was typed in it."""
    return column.upper().endswith("_TEXT")


def with_patterns_expanded(responses: Responses, last: Responses | None) -> Responses:
    """The responses under settings that name each question in full. `last` is the wave before."""
    patterns, file = _Patterns(responses), str(responses.study.file)
    settings = expanded(responses.settings, patterns.expand, file, ("survey",))
    if spelt := [*filter(is_pattern, settings.named), *(pattern for pattern, _ in patterns.uses)]:
        settings = settings.knowing({pattern: patterns.stands_for(pattern) for pattern in spelt})
    earlier = last.patterns if last else {}
    _refuse_other_items(patterns.uses, earlier, responses)
    measures = (spelt for each in settings.repeated.values() for spelt, *_ in each.named() if is_pattern(spelt))
    items = (pattern for pattern, steps in patterns.uses if steps[1] in ("scale", "question"))
    for pattern in dict.fromkeys([*measures, *items]):
        _refuse_guessed_identifiers(pattern, responses)
    lacking = tuple(dict.fromkeys(pattern for (pattern, _), names in patterns.uses.items() if not names))
    so_far = {use: names or earlier.get(use, []) for use, names in patterns.uses.items()}
    return replace(responses, settings=settings, patterns=so_far, unfitted=lacking)


def _refuse_other_items(uses: Uses, earlier: Uses, now: Responses) -> None:
    """A scale whose items differ between waves would show a change that is none."""
    for (pattern, steps), names in uses.items():
        before = earlier.get((pattern, steps))
        if steps[1] == "scale" and names and before and (odd := sorted(set(names) ^ set(before))):
            raise InputError(
                f"{now.study.file}, {spelt_out(steps)}: {pattern!r} fits {listing(odd)} in only one of wave "
                f"{now.wave.name!r} and the wave before. A scale has the same items in each, so list them by name."
            )


def _refuse_guessed_identifiers(pattern: str, responses: Responses) -> None:
    """Refuse a pattern that fits numbers taken for identifiers by their wording, as a mean would silently lack them."""
    for name, decision in responses.decisions.items():
        if decision.why == BY_WORDING and fits(pattern, name) and all(map(is_number, responses.export.tally(name))):
            raise InputError(
                f"{responses.study.file}: {pattern!r} fits {name!r}, which was taken for an identifier. If it is "
                'one, add it to `identifiers`. If not, give it `kind = "number"`.'
            )


def unfitted_patterns(waves: Sequence[Responses]) -> list[tuple[str, Steps]]:
    """The patterns that stand for nothing in any of these waves."""
    return [use for use, names in waves[-1].patterns.items() if not names] if waves else []


def refuse_unfitted_patterns(waves: Sequence[Responses]) -> None:
    for pattern, steps in unfitted_patterns(waves):
        last = waves[-1]
        # What a command was asked for arrives as `summarise`, which the study file may not have.
        place = last.study.file if steps[1] == "summarise" else f"{last.study.file}, {spelt_out(steps)}"
        raise InputError(f"{place}: {pattern!r} fits no question. {_advice(pattern, steps, last)}")


def _advice(pattern: str, steps: Steps, responses: Responses) -> str:
    if steps[-1] == "reverse":
        return f"Choose from {listing(responses.settings.scale[str(steps[2])].items)}."
    if skipped := [name for name in responses.decisions if fits(pattern, name)]:
        never = "A `*` never stands for typed text, identifiers or the platform's columns"
        return f"{never}, such as {listing(skipped, 3)}. Give each name in full."
    return f"Choose from {listing(responses.sources.columns)}."
