"""The rows down the side: which variables get a table, and with which nets and means."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ....data.errors import InputError
from ...coding.results.themes import CodedTheme
from ...estimates.variables.variables import Variables
from ...estimates.variables.variates import Variate
from ...kinds import Kind
from ...settings.banner import BannerSettings

_MOST_NUMERALS = 12
"""With more picked numbers than this, the mean says more than a row for each."""
_NO_THEME = "None of these themes"
_WAITING = "Some values may be codes for no answer, so there is no mean until its answer list is confirmed."


@dataclass(frozen=True, eq=False)
class Stub:
    """What one table is about. Each of the `nets` is a label with its answers.

    `meanings` has what each net holds and what the mean runs between, by their rows' labels. A number that
    `is_waiting` for its answer list has its bases alone.
    """

    variate: Variate
    nets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    has_mean: bool = False
    note: str = ""
    meanings: Mapping[str, str] = field(default_factory=dict)
    is_waiting: bool = False


def stubs_of(variables: Variables, themes: Mapping[str, CodedTheme], settings: BannerSettings) -> Iterator[Stub]:
    """A coded question stands for its themes, which come last."""
    names = list(dict.fromkeys(map(variables.name, settings.questions))) or [*variables.countable(), *themes]
    nets = {variables.name(name): own for name, own in settings.nets.items()}
    if idle := [name for name in nets if name not in names or name in themes]:
        raise InputError(f"survey.banner.nets: {idle[0]!r} is no question of the banner book. Remove its nets.")
    coded = dict.fromkeys(theme.question for theme in themes.values())
    for name in names:
        if name in themes or (name in coded and name not in variables.countable()):
            continue
        variate = replace(variables[name], text=variables.full_texts[name])
        if variate.kind.is_number and not (variate.has_numbers or settings.questions):
            yield Stub(replace(variate, answer_list=None), has_mean=True, note=_WAITING, is_waiting=True)
        else:
            yield _question(variate, nets.get(name))
    for question in coded:
        wanted = (own for own in themes.values() if own.question == question and {own.name, question} & set(names))
        marks = {own.label: variables[own.name] for own in wanted}
        yield from _themes(question, variables.full_texts[question], marks)


def _question(variate: Variate, own_nets: Mapping[str, list[str]] | None) -> Stub:
    if own_nets:
        variate.require_choices()
    elif variate.kind.is_number or (variate.is_numeric and len(variate.points) > _MOST_NUMERALS):
        numbers = Variate(variate.name, variate.text, Kind.NUMBER, variate.numbers, is_held_back=variate.is_held_back)
        return Stub(numbers, has_mean=True, meanings={"Mean": variate.ends}, note=" ".join(_scoring(variate)))
    if own_nets is None:
        nets, listed = variate.nets(), variate.shown.answer_list
        wordings = {net: list(map(listed.label, listed.nets()[net])) for net in nets} if listed else {}
    else:
        nets = wordings = {net: tuple(map(variate.choice, answers)) for net, answers in own_nets.items()}
    notes = [f"{net}: {', '.join(answers)}." for net, answers in wordings.items()]
    notes += ["Several answers could be given."] if variate.kind.has_ticks else []
    notes += _scoring(variate) if variate.is_scale else []
    meanings = {f"{net} (net)": ", ".join(answers) for net, answers in wordings.items()} | {"Mean": variate.ends}
    return Stub(
        variate, {f"{net} (net)": own for net, own in nets.items()}, variate.is_scale, " ".join(notes), meanings
    )


def _scoring(variate: Variate) -> Iterator[str]:
    if variate.ends:
        yield f"The mean counts from {variate.ends}."
    if aside := [c for c in variate.choices if c not in variate.points and c not in variate.withheld]:
        yield f"The mean leaves out: {', '.join(aside)}."


def _themes(question: str, text: str, themes: Mapping[str, Variate]) -> Iterator[Stub]:
    """Themes share a table where they share their base, as they do once the coding is done."""
    by_base: dict[bytes, dict[str, Variate]] = {}
    for label, theme in themes.items():
        if theme.answered.any():
            by_base.setdefault(theme.answered.tobytes(), {})[label] = theme
    for together in by_base.values():
        marks = np.column_stack([theme.gave("Yes") for theme in together.values()])
        ticks = np.column_stack([marks == 1, (marks == 0).all(axis=1)])
        variate = Variate(question, f"Themes in “{text}”", Kind.MULTIPLE, ticks, (*together, _NO_THEME))
        evidence = np.hstack([np.asarray(theme.evidence) for theme in together.values()])
        yield Stub(replace(variate, evidence=evidence), note=" ".join(_basis(evidence[evidence["is_given"]])))


def _basis(evidence: np.ndarray) -> Iterator[str]:
    is_sample = not evidence["stands_for_all"].all()
    yield f"The base is {'a random sample of the answers, which people coded' if is_sample else 'the coded answers'}."
    yield "An answer can have several themes."
    if not np.isnan(evidence["score"]).all():
        yield (
            "The percents draw on model-labelled codes for all answers, and the sample corrects their errors in each "
            "column. So a percent is not its count over its base, and the total need not lie between the columns."
        )
