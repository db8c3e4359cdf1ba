"""What a model found, in one paragraph that gives each test once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .....data.document import COUNT, Paragraph, Reference, prose, series
from ...estimators.inference import LEVEL, Row
from ..apa import clear_sign, coefficient_clause, none_significant, opened
from ..null_results import limits_said
from ..wording import precise_enough
from .fitted import FollowUp, factor_quoted
from .joint_tests import JointTests, crosses_groups
from .shown import ShownModel

_MOST_SAID, _MOST_LEVELS_SAID = 4, 6
_HIDDEN = (
    "The effects in the {kind} of {outcome} are hidden, as they would give away fewer than five people: a small group, "
    "or the few in a group who {lack}. Merging that group, or excluding those few, shows them."
)


def _names(term: Row) -> set[str]:
    return {part.name for part in term["parts"]}


@dataclass(frozen=True, eq=False)
class ModelSentences:
    shown: ShownModel

    @cached_property
    def _outermost(self) -> list[Row]:
        """The terms that are in no higher interaction. The rest hold only at another predictor's reference level."""
        rows = [(row, _names(row)) for row in self.shown.slopes.to_dict("records")]
        outer = (row for row, own in rows if not any(own < other for _, other in rows))
        return sorted(outer, key=lambda row: -len(row["parts"]))

    @cached_property
    def _first_term(self) -> list[Row]:
        return [row for row in self._outermost if row["predictor"] == self._outermost[0]["predictor"]]

    @cached_property
    def _leading(self) -> list[Row]:
        """The coefficients of the first term, which is given whatever it shows, as it is usually the hypothesis."""
        rows = self._first_term
        return rows if len(rows) <= _MOST_LEVELS_SAID else _clearest(rows, _MOST_SAID)

    @cached_property
    def _later(self) -> list[Row]:
        """The other terms of one coefficient. Those of several are left to their joint tests."""
        return [row for row in self._outermost if row not in self._leading and self._is_whole(row)]

    @cached_property
    def _later_said(self) -> list[Row]:
        return self._later if len(self._later) < _MOST_SAID else _clearest(self._later, _MOST_SAID - 1)

    @property
    def said_whole(self) -> list[set[str]]:
        """The terms that one reported coefficient covers in full, so that their joint test would only repeat it."""
        said = [*self._leading, *self._later_said]
        return [_names(row) for row in said if self._is_whole(row) and not crosses_groups(row)]

    def _is_whole(self, term: Row) -> bool:
        """Whether it is the only coefficient of its predictor or interaction."""
        return (self.shown.cases.labels["predictor"] == term["predictor"]).sum() == 1

    def paragraph(self, table: str, afterwards: Sequence[FollowUp]) -> Paragraph:
        """`table` is the key of the table that has the coefficients."""
        about = {"table": Reference(table), "kind": self.shown.kind, "outcome": self.shown.found.subject}
        if self.shown.slopes.empty and self.shown.found.summary["hidden"].item():
            return prose(_HIDDEN, lack=self._lack(), **about)
        if not (sentences := [own for own in self._sentences(afterwards) if own.inlines]):
            return prose("{table} shows the {kind} of {outcome}.", **about) + self.shown.cautions()
        return opened(prose("In the {kind} of {outcome} ({table}),", **about), sentences) + self.shown.cautions()

    def _lack(self) -> str:
        """Why some people who answered the outcome are left out of the model, in words."""
        cases, variables = self.shown.cases, self.shown.found.variables
        asked = (variables[own.name] for factor in cases.factors.values() for own in factor.variates.values())
        name = self.shown.found.outcome
        has_outcome = variables[name].answered if name in variables else True
        skipped = dict.fromkeys(variables.quoted(own.name) for own in asked if (has_outcome & ~own.answered).any())
        return f"skipped {' or '.join(skipped)}" if skipped else "lack an answer or an occasion"

    def _sentences(self, afterwards: Sequence[FollowUp]) -> Iterator[Paragraph]:
        """The first term, then what was asked of the model, and then the other terms."""
        found, leading = self.shown.found, self._leading
        speaker = next((each for each in afterwards if leading and each.speaks_for(leading[0])), None)
        if found.settings.bound and len(leading) > 1:  # each coefficient has a test of equivalence to give
            speaker = None
        is_tested_first = not (leading and _names(leading[0]) in self.said_whole)
        overall = [each for each in afterwards if isinstance(each, JointTests) and is_tested_first]
        for each in overall:
            yield from self._afterwards(each, speaker)
        yield from (self._effect(row) + self._limits(row) for row in ([] if speaker else leading))
        clear = sum(row["p"] < LEVEL for row in self._first_term)
        if not speaker and len(leading) < len(self._first_term):
            counts = {
                "clear": COUNT(clear, f"{found.key}_clear"),
                "count": COUNT(len(self._first_term), f"{found.key}_n"),
            }
            yield prose("in all, {clear} of that term's {count} coefficients had *p* < .05, uncorrected.", **counts)
        yield from self._lone_intercept()
        for each in (each for each in afterwards if each not in overall):
            yield from self._afterwards(each, speaker)
        yield from self._other_terms(afterwards)

    def _lone_intercept(self) -> Iterator[Paragraph]:
        """A model with no predictor tests a mean against zero, or a chance against a half."""
        found = self.shown.found
        for row in found.terms.dropna(subset="p").to_dict("records") if len(self.shown.cases.labels) == 1 else ():
            side = {1: "was significantly above", -1: "was significantly below", 0: "did not differ significantly from"}
            yield prose(
                "the chance {side} a half, {effect}." if found.family.ratio else "the mean {side} zero, {effect}.",
                side=side[clear_sign(row["estimate"], row["p"])],
                effect=coefficient_clause(row, precise_enough([row["se"]]), self._key(row), ratio="odds"),
            ) + self._limits(row)

    def _afterwards(self, result: FollowUp, speaker: FollowUp | None) -> Iterator[Paragraph]:
        """A follow-up's sentences. The `speaker`, which reports the first term, also gets that term's limits."""
        said = result.sentences()
        on_first_term = 1 if isinstance(result, JointTests) else len(said)
        yield from said[:on_first_term]
        if result is speaker and (len(self._leading) == 1 or min(row["p"] for row in self._leading) >= LEVEL):
            yield self._limits(max(self._leading, key=lambda row: row["se"]))
        yield from said[on_first_term:]

    def _other_terms(self, afterwards: Sequence[FollowUp]) -> Iterator[Paragraph]:
        found = self.shown.found
        for row in self._later_said:
            if not any(each.speaks_for(row) for each in afterwards):
                yield self._effect(row) + (self._limits(row) if len(row["parts"]) > 1 else Paragraph())
        if any(isinstance(each, JointTests) for each in afterwards):  # they have told of every other term
            return
        if rest := [row["p"] for row in self._later if row not in self._later_said]:
            nothing = prose("{it}.", it=none_significant("term", rest, found.key, after_others=True))
            yield prose("more terms in the table were significant.") if min(rest) < LEVEL else nothing

    def _key(self, term: Row) -> str:
        return f"{self.shown.found.key}_{term['term']}"

    def _effect(self, term: Row) -> Paragraph:
        effect = coefficient_clause(term, precise_enough([term["se"]]), self._key(term))
        return prose("{claim}, {effect}.", claim=self._claim(term), effect=effect)

    def _limits(self, term: Row) -> Paragraph:
        found = self.shown.found
        noun = "an interaction coefficient" if len(term["parts"]) > 1 else "a coefficient"
        noun = "a difference" if len(term["parts"]) == 1 and term["reference"] else noun
        unit = " in log odds" * bool(found.family.ratio)
        return limits_said(term, precise_enough([term["se"]]), self._key(term), found.settings.bound, unit, noun)

    def _claim(self, term: Row) -> str:
        found, (part, *partners), sign = self.shown.found, term["parts"], clear_sign(term["estimate"], term["p"])
        name, verdict = factor_quoted(found.variables, part.name), "significant" if sign else "not significant"
        if partners:
            sides = (
                factor_quoted(found.variables, own.name) + _level(own.level, own.reference) for own in term["parts"]
            )
            return f"the interaction of {series(sides)} was {verdict}"
        if part.level and not part.reference:
            return f"the coefficient of “{self.shown.label(term['parts'])}” was {verdict}"
        if not part.level:
            verdict = {1: "a significant positive", -1: "a significant negative", 0: "not a significant"}[sign]
            return f"{name} was {verdict} predictor"
        more = f"significantly {'higher' if sign > 0 else 'lower'} {'odds' if found.family.ratio else 'values'}"
        verdict = f"had {more} than" if sign else "did not differ significantly from"
        return f"the “{part.level}” level of {name} {verdict} “{part.reference}”"


def _level(level: str, reference: str) -> str:
    return f" (“{level}” against “{reference}”)" if reference else f" (“{level}”)" * bool(level)


def _clearest(rows: Sequence[Row], most: int) -> list[Row]:
    return sorted((row for row in rows if row["p"] < LEVEL), key=lambda row: row["p"])[:most]
