"""How well a scale's items hang together: alpha, omega and each item's correlation with the rest."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ....data import document as doc
from ....data.document import CORRELATION, COUNT, Block, Paragraph, Reference, numbers, prose, texts
from ....data.errors import InputError
from ....data.study.settings import validated
from ...intake.scale_scores import mean_of_items, shared_ends
from ...settings.questions import ScaleSettings
from ...settings.repeated import RepeatedSettings
from ...settings.subgroups import SubgroupSettings
from ..disclosure.correlations import correlated_items
from ..disclosure.people import ABOUT, People
from ..estimators.factors import is_heywood, omega
from ..estimators.inference import LEVEL, Row
from ..estimators.means import group_means
from ..sources.asked import Asked
from ..sources.opening import DataSource, as_names, open_variables
from ..sources.repeated import in_rows
from ..sources.tables import TableVariables
from ..sources.waves import WaveVariables
from ..variables.design import ratio
from ..variables.variables import Variables
from .analysis import Analysis, Jobs, as_tidy, frame_of, published
from .wording import interval, once

_SCALE_COLUMNS = ["scale", "items", "n", "alpha", "low", "high", "omega", "scored", "mean", "sd", "backwards"]
_ITEM_COLUMNS = ["scale", "item", "reversed", "item_rest", "alpha_without", "backwards"]


class _Scale(NamedTuple):
    """`keyed` has a column for each item, all running one way. Without known ends, reversed items give no `scores`."""

    name: str
    keyed: pd.DataFrame
    reversed: Collection[str]
    scores: np.ndarray


def scales(
    study: DataSource = None,
    wave: str | None = None,
    *,
    items: Sequence[str] | Mapping[str, Sequence[str]] = (),
    reverse: Sequence[str] | str = (),
    range: tuple[float, float] | None = None,
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> "Scales":
    """Measure the reliability of scales, and score them.

    Args:
        study: A study, a table's path or a DataFrame.
        wave, weights, person, reading: See `altruism.survey`.
        items: The items of one scale, or a dict of several scales' items by name. By default the study's scales, or all
            of a DataFrame's columns.
        reverse: The items that run the other way.
        range: An item's lowest and highest answer. Scoring reversed items needs it, unless the ends of their answer
            list are known.

    Returns:
        A `Scales`, with alpha and omega in `reliability`. Outside a study, `scores` has each person's score.

    Example:
        >>> frame = pd.DataFrame({"calm": [1, 2, 4, 5], "tense": [5, 3, 2, 2]})
        >>> found = scales(frame, reverse="tense", range=(1, 5))
        >>> found.tidy()["estimate"].round(2).tolist(), found.scores["scale"].tolist()
        ([0.93], [1.0, 2.5, 4.0, 4.5])
    """
    if not isinstance(wave, str | None):
        raise InputError("Name a scale's items with `items=`.")
    if not len(items) and isinstance(study, pd.DataFrame):
        items = [str(name) for name in study.columns if name not in (weights, person)]
    wanted = items if isinstance(items, Mapping) else {"scale": items} if len(items) else {}
    wanted, reverse = {name: as_names(own) for name, own in wanted.items()}, as_names(reverse)
    named = [*chain(*wanted.values()), *reverse]
    variables = open_variables(study, named, wave=wave, weights=weights, person=person, **reading)
    wanted, reverse = {name: variables.matching(own) for name, own in wanted.items()}, variables.matching(reverse)
    if strangers := set(reverse) - set(chain(*wanted.values())):
        raise InputError(f"`reverse` names {min(strangers)!r}, which is no item.")
    if wanted:
        own = [_keyed(variables, name, own, reverse, range) for name, own in wanted.items()]
    elif isinstance(variables, WaveVariables) and not range:
        own = _in_study(variables)
    else:
        raise InputError("Name the scale's items, with --item or `items`.")
    return published(_reliability(variables, own))[0]


def _in_study(variables: WaveVariables) -> list[_Scale]:
    return [
        _Scale(name, keyed, set(map(variables.name, variables.settings.scale[name].reverse)), variables[name].numbers)
        for name, keyed in variables.wave.scale_items.items()
    ]


def _of_repeated(wide: Variables, name: str, patterns: list[str]) -> "Scales":
    """Each item is a measure of its own, on a row for each person and occasion."""
    rows = in_rows(wide, RepeatedSettings(measures={pattern: [pattern] for pattern in patterns}))
    label = f"{wide.labels.get(name, name)}, over all occasions"
    return _reliability(rows, [_keyed(rows, label, patterns, [], None)])


def _keyed(
    variables: Variables, name: str, items: list[str], reverse: list[str], bounds: tuple[float, float] | None
) -> _Scale:
    if len(items) < 2:
        raise InputError("A scale needs two items or more.")
    validated(ScaleSettings, {"items": items, "range": bounds}, name)
    values = pd.DataFrame({item: variables[item].numbers for item in items})
    if bounds and (outside := (values < bounds[0]) | (values > bounds[1])).any(axis=None):
        raise InputError(f"{outside.any().idxmax()!r} has a value outside the scale's range. Correct either.")
    ends = bounds or shared_ends(variables[item].answer_list for item in items)
    turned = values.columns.isin(reverse)
    values.loc[:, turned] = sum(ends or ()) - values.loc[:, turned]
    can_score = bool(ends) or not turned.any()
    return _Scale(name, values, reverse, mean_of_items(values.to_numpy()) * (1 if can_score else np.nan))


def _reliability(variables: Variables, own: Sequence[_Scale]) -> "Scales":
    alphas, means, items = [], [], []
    for scale in own:
        is_complete = scale.keyed.notna().all(axis="columns").to_numpy()
        size, count = scale.keyed[is_complete].shape
        covariance = np.cov(scale.keyed[is_complete].T) if size > 2 else np.full((count, count), np.nan)
        people = correlated_items(variables, scale.keyed.columns, np.flatnonzero(is_complete))
        about = {"scale": scale.name, ABOUT: sum(people, ())}
        items += (own_items := [item | about for item in _items(scale, covariance)])
        alpha = _alpha(covariance)
        low, high = 1 - (1 - alpha) * special.fdtri(size - 1, (size - 1) * (count - 1), [1 - LEVEL / 2, LEVEL / 2])
        backwards = ", ".join(str(item["item"]) for item in own_items if item["backwards"])
        found = {"items": count, "n": size, "alpha": alpha, "low": low, "high": high, "backwards": backwards}
        alphas.append(about | found | dict(zip(("omega", "least_uniqueness"), omega(covariance), strict=True)))
        (score,) = group_means(scale.scores, variables.design).rows()
        about |= {ABOUT: (People(variables, scale.name, is_mean=True),)} if scale.name in variables else {}
        means.append(about | {"scored": score["base"], "mean": score["mean"], "sd": score["sd"]})
    return Scales(
        variables=variables,
        alphas=frame_of(alphas, [*_SCALE_COLUMNS, "least_uniqueness"]),
        means=frame_of(means, _SCALE_COLUMNS),
        items=frame_of(items, _ITEM_COLUMNS),
        _scores=pd.DataFrame({scale.name: scale.scores for scale in own}),
    )


def _items(scale: _Scale, covariance: np.ndarray) -> Iterator[Row]:
    for place, item in enumerate(scale.keyed.columns):
        rest = np.delete(np.delete(covariance, place, 0), place, 1)
        shared, own = covariance[place].sum() - covariance[place, place], covariance[place, place]
        item_rest = float(ratio(shared, np.sqrt(np.maximum(own * rest.sum(), 0))))
        row = scale.name, item, item in scale.reversed, item_rest, _alpha(rest), item_rest < 0
        yield dict(zip(_ITEM_COLUMNS, row, strict=True))


def _alpha(covariance: np.ndarray) -> float:
    count = len(covariance)
    return float(ratio(count, count - 1) * (1 - ratio(np.trace(covariance), covariance.sum())))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scales(Analysis):
    """`reliability` has a row for each scale, and `items` one for each of its items.

    `alpha`, with Feldt's interval, and `omega`, from one factor, are unweighted and rest on the `n` who answered every
    item. `mean` and `sd` are those of the people who are `scored`, under the weights. An item runs `backwards` if, as
    it is keyed, it falls where the rest of its scale rises. Outside a study, `scores` has each score, by a frame's
    index or a file's row.
    """

    section = "Scales"
    alphas: pd.DataFrame
    means: pd.DataFrame
    items: pd.DataFrame
    _scores: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        """The study's scales, and then each repeated measure that is the mean of several patterns."""
        yield lambda: _reliability(asked.now, _in_study(asked.now))
        for repeated in asked.settings.repeated.values():
            for name, items in repeated.measures.items():
                if isinstance(items, list) and len(items) > 1 and asked.rows_for(SubgroupSettings(), name):
                    yield partial(_of_repeated, asked.now, name, items)

    @property
    def reliability(self) -> pd.DataFrame:
        return self.alphas.assign(**{part: self.means[part] for part in ("scored", "mean", "sd")})[_SCALE_COLUMNS]

    @property
    def scores(self) -> pd.DataFrame:
        if not isinstance(variables := self.variables, TableVariables):
            raise InputError(
                "A study's scores are in its respondent data. Declare the scale in study.toml, and export it."
            )
        if self._lack_range:
            raise InputError(self.notes[-1])
        return self._scores.set_axis(variables.index if variables.rows is None else variables.index[variables.rows])

    @property
    def _lack_range(self) -> bool:
        return bool(((self.means["scored"] == 0) & (self.alphas["n"] > 0)).any())

    @property
    def notes(self) -> Sequence[str]:
        lacking = "Reversed items give no score without their least and greatest value. Give the scale its `range`."
        return [*super().notes, *[lacking] * self._lack_range]

    def tidy(self) -> pd.DataFrame:
        return as_tidy(self.reliability.drop(columns="scale"), self.alphas["scale"], "alpha", "n")

    def findings(self) -> list[Paragraph]:
        return [self._sentence()] if self.alphas["alpha"].notna().any() else []

    def blocks(self) -> list[Block]:
        if (alphas := self.alphas).empty:
            return []
        items, wordings = self.items, self._wordings
        scale_columns = (
            texts("Scale", alphas["scale"].map(wordings)),
            numbers("Items", alphas["items"], COUNT),
            numbers("Base", alphas["n"], COUNT),
            numbers("Alpha", alphas["alpha"], CORRELATION),
            interval(alphas, CORRELATION),
            *([numbers("Omega", alphas["omega"], CORRELATION)] if alphas["omega"].notna().any() else []),
        )
        item_columns = (
            texts("Scale", once(items["scale"].map(wordings))),
            texts(
                "Item", (wordings[name] + " (reversed)" * turned for name, turned in items[["item", "reversed"]].values)
            ),
            numbers("Item-rest correlation", items["item_rest"], CORRELATION),
            numbers("Alpha without it", items["alpha_without"], CORRELATION),
        )
        base, hidden = prose("Base: those who answered every item of the scale."), alphas["hidden"]
        note = base + prose("Alpha's intervals are Feldt's.") + self._omega_note()
        scoring = prose("A scale's score is the mean of its items, for those who answered at least half of them.")
        return [
            scoring + self._sentence() + self._backwards(),
            self.table(
                self.numbered("scales"), "Reliability of the scales", scale_columns, note, hidden, uses_weights=False
            ),
            self.table(
                self.numbered("scale_items"), "The items of each scale", item_columns, base, hidden, uses_weights=False
            ),
        ]

    @property
    def _wordings(self) -> dict[str, str]:
        return {name: name for name in self.alphas["scale"]} | self.variables.texts

    def _sentence(self) -> Paragraph:
        alphas = (
            prose(
                "{alpha} for “{scale}” ({items} items" + ("; McDonald's ω = {omega})" if pd.notna(own_omega) else ")"),
                alpha=CORRELATION(alpha, f"{name}_alpha"),
                omega=CORRELATION(own_omega, f"{name}_omega"),
                scale=self._wordings[name],
                items=COUNT((self.items["scale"] == name).sum(), f"{name}_items"),
            )
            for name, alpha, own_omega in self.alphas[["scale", "alpha", "omega"]].to_numpy()
        )
        return prose(
            "Cronbach's alpha ({table}) was {alphas}.",
            alphas=doc.clauses(alphas),
            table=Reference(self.numbered("scales")),
        )

    def _omega_note(self) -> Paragraph:
        alphas, note = self.alphas, Paragraph()
        if alphas["omega"].notna().any():
            note += prose("Omega is from one factor of the standardised items, by maximum likelihood.")
        if (alphas["omega"].isna() & alphas["alpha"].notna()).any():
            note += prose("Omega needs three or more items that vary, none of which follows from the others.")
        doubtful = alphas["scale"][is_heywood(alphas["least_uniqueness"].to_numpy())]
        if names := [f"“{self._wordings[name]}”" for name in doubtful]:
            line = (
                "In {names}, the factor leaves an item with no unique variance (a Heywood case), so omega is doubtful."
            )
            note += prose(line, names=doc.series(names))
        return note

    def _backwards(self) -> Paragraph:
        names = list(map(self.variables.quoted, self.items["item"][self.items["item_rest"] < 0]))
        line = "{names} {run} backwards against the rest of the scale ({table}), and may be keyed the wrong way."
        run = doc.plural(len(names), "runs", "run")
        return prose(
            line if names else "", names=doc.series(names), run=run, table=Reference(self.numbered("scale_items"))
        )
