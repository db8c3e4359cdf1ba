"""The rows down the side: which variables get a table, and with which nets and means."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ....data.errors import InputError
from ...estimates.tables import default_tables
from ...estimates.variates import Variate
from ...kinds import Kind
from ...settings.banner import BannerSettings
from .sample import BannerSample

_MOST_NUMERALS = 12
"""With more picked numbers than this, the mean says more than a row for each."""
_NO_THEME = "None of these themes"


@dataclass(frozen=True, eq=False)
class Stub:
    """What one table is about. Each of the `nets` is a label with its answers.

    `meanings` has what each net holds and what the mean runs between, by their rows' labels.
    """

    variate: Variate
    nets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    has_mean: bool = False
    note: str = ""
    meanings: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def netting(self) -> np.ndarray:
        """A row for each answer and then each net, with 1 for the answers that it holds."""
        choices = self.variate.choices
        rows = [*((choice,) for choice in choices), *self.nets.values()]
        return np.array([[choice in answers for choice in choices] for answers in rows], int)

    @cached_property
    def netted(self) -> Variate:
        """The variate with a tick for each answer and each net."""
        variate = self.variate
        return Variate(
            variate.name,
            variate.text,
            Kind.MULTIPLE,
            variate.ticks @ self.netting.T.astype(bool),
            (*variate.choices, *self.nets),
        )


def stubs_of(sample: BannerSample, settings: BannerSettings) -> Iterator[Stub]:
    themes = {name: theme for wave in sample.waves for name, theme in wave.themes.items()}
    names = list(dict.fromkeys(map(sample.name, settings.questions))) or [*_closed_questions(sample), *themes]
    nets = {sample.name(name): own for name, own in settings.nets.items()}
    if idle := [name for name in nets if name not in names or name in themes]:
        raise InputError(f"survey.banner.nets: {idle[0]!r} is no question of the banner book. Remove its nets.")
    coded = dict.fromkeys(theme.question for theme in themes.values())
    for name in names:
        is_coded_text = name in coded and not sample.waves[-1].can_count(name)
        if name in themes or is_coded_text:
            continue
        # A number that waits for its list has nothing to show, and is an error only if it is asked for.
        variate = sample[name]
        if settings.questions or variate.has_numbers or not variate.kind.is_number:
            yield _question(variate, nets.get(name))
    for question in coded:
        wanted = [
            name for name, theme in themes.items() if theme.question == question and {name, question} & set(names)
        ]
        yield from _themes(sample, question, {themes[name].label: sample[name] for name in wanted})


def _closed_questions(sample: BannerSample) -> list[str]:
    """Those of the latest wave first."""
    waves = sample.waves[::-1]
    names = (name for each in waves for table in default_tables(each.wave) for name in table.questions)
    return [name for name in dict.fromkeys(names) if name != waves[0].weight_column]


def _question(variate: Variate, own_nets: Mapping[str, list[str]] | None) -> Stub:
    if own_nets:
        variate.require_choices()
    elif variate.kind.is_number or (variate.is_numeric and len(variate.points) > _MOST_NUMERALS):
        numbers = Variate(variate.name, variate.text, Kind.NUMBER, variate.numbers)
        return Stub(numbers, has_mean=True, meanings={"Mean": variate.ends}, note=" ".join(_scoring(variate)))
    if own_nets is None:
        nets = variate.nets()
        wordings = {net: variate.net_wording(net) for net in nets}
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
    if aside := [choice for choice in variate.choices if choice not in variate.points]:
        yield f"The mean leaves out: {', '.join(aside)}."


def _themes(sample: BannerSample, question: str, themes: Mapping[str, Variate]) -> Iterator[Stub]:
    """Themes share a table where they share their base, as they do once the coding is done."""
    text = next(each.texts[question] for each in sample.waves[::-1] if question in each.texts)
    by_base: dict[bytes, dict[str, Variate]] = {}
    for label, theme in themes.items():
        if theme.answered.any():
            by_base.setdefault(theme.answered.tobytes(), {})[label] = theme
    for together in by_base.values():
        marks = np.column_stack([theme.gave("Yes") for theme in together.values()])
        ticks = np.column_stack([marks == 1, (marks == 0).all(axis=1)])
        variate = Variate(question, f"Themes in “{text}”", Kind.MULTIPLE, ticks, (*together, _NO_THEME))
        yield Stub(variate, note="The base is the coded answers. An answer can have several themes.")
