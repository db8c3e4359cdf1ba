"""Which items go together: an exploratory factor analysis, and the parallel analysis that counts its factors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ....data import document as doc
from ....data.document import CORRELATION, COUNT, PERCENT, Block, Paragraph, Reference, numbers, prose, series, texts
from ....data.errors import InputError
from ....data.study.settings import validated
from ...settings.factors import FactorSettings
from ..disclosure.correlations import correlated_items
from ..estimators import factors as model
from ..estimators.inference import LEVEL, Significance
from ..estimators.monte_carlo import chosen_seed, is_borderline
from ..sources.asked import Asked
from ..sources.opening import DataSource, as_names, open_variables
from ..variables.design import Design
from ..variables.variables import Variables
from ..variables.variates import NotEstimableError
from .analysis import Analysis, Jobs, as_tidy, frame_of, published, with_people
from .apa import statistic_clause
from .wording import MEAN, among

_LEAST_KMO, _MOST_EIGENVALUES_DRAWN = 0.5, 15


def factors(
    data: DataSource,
    items: Sequence[str] | str,
    count: int | None = None,
    wave: str | None = None,
    *,
    rotation: str = "oblimin",
    seed: int | None = None,
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> "Factors":
    """Run an exploratory factor analysis by maximum likelihood, among those who answered every item.

    Args:
        data, wave, weights, person, reading: See `altruism.survey`.
        items: Three or more numbers or ratings.
        count: The number of factors. By default, parallel analysis chooses it.
        rotation: "oblimin", "varimax" or "none".
        seed: The seed of the parallel analysis. By default the study's, or 0.

    Returns:
        A `Factors`, with the `loadings`, the `uniquenesses`, the factors' `correlations` and `kmo`.

    Example:
        >>> random = np.random.default_rng(0)
        >>> traits = random.normal(size=(300, 2)).repeat(3, axis=1)
        >>> frame = pd.DataFrame(traits + random.normal(size=(300, 6)), columns=list("abcdef"))
        >>> found = factors(frame, list("abcdef"))
        >>> found.count, found.loadings.shape
        (2, (6, 2))
    """
    given = {"items": as_names(items), "count": count, "rotation": rotation}
    settings = validated(FactorSettings, given, "The factor analysis")
    variables = open_variables(data, settings.items, wave=wave, weights=weights, person=person, **reading)
    try:
        return published(_factored(variables, settings, chosen_seed(seed, variables.seed)))[0]
    except NotEstimableError as error:
        raise NotEstimableError(f"There is no factor analysis, as {error}.") from None


def _factored(variables: Variables, settings: FactorSettings, seed: int) -> "Factors":
    _require_enough_items(len(names := variables.matching(settings.items)), settings.count)
    values = np.column_stack([variables[name].numbers for name in names])
    rows = np.flatnonzero(~np.isnan(values).any(axis=1))
    values, design = values[rows], variables.design.take(rows)
    correlations = _correlations(variables, names, values, design)
    parallel = model.parallel_analysis(correlations, _effective_people(design), seed)
    if not (count := settings.count or min(parallel.suggested, model.most_factors(len(names)))):
        raise NotEstimableError("parallel analysis finds no factor that beats chance. To fit some, give their `count`")
    fit = model.factor_fit(correlations, count)
    if not fit.loadings.any(axis=0).all():
        raise NotEstimableError(f"the items' correlations leave nothing for factor {count} to explain. Lower `count`")
    pattern, between = model.rotated(fit.loadings, model.ROTATIONS[settings.rotation])
    test = model.fit_test(fit, len(rows)) if design.is_simple else Significance("χ²")
    labels = [f"factor_{place}" for place in range(1, count + 1)]
    about = correlated_items(variables, names, rows)
    items = pd.DataFrame(pattern, columns=labels).assign(item=names, uniqueness=fit.uniquenesses, base=len(rows))
    structure = pd.DataFrame(between, columns=labels).assign(variance=model.explained(pattern, between))
    eigenvalues = pd.DataFrame({"eigenvalue": parallel.eigenvalues, "chance": parallel.chance})
    summary = {"base": len(rows), "kmo": model.kmo(correlations), "suggested": parallel.suggested}
    summary |= {"borderline": _is_close(parallel), "statistic": test.statistic, "df": test.df, "p": test.p}
    everyone = sum(about, ())
    return Factors(
        variables=variables,
        settings=settings,
        items=with_people(items, about),
        structure=with_people(structure, [everyone] * count),
        eigenvalues=with_people(eigenvalues, [everyone] * len(names)),
        summary=with_people(frame_of([summary]), [everyone]),
    )


def _require_enough_items(items: int, count: int | None) -> None:
    if not (most := model.most_factors(items)):
        raise InputError("A factor analysis needs three items or more.")
    if count and count > most:
        allowed = f"{most} {doc.plural(most, 'factor')}"
        raise InputError(f"{items} items can tell apart at most {allowed}, and not {count}. Lower `count`.")


def _correlations(variables: Variables, names: Sequence[str], values: np.ndarray, design: Design) -> np.ndarray:
    if len(values) <= len(names):
        raise NotEstimableError(f"it takes more people than items ({len(names)}) who answered every item")
    if same := [name for name, spread in zip(names, np.ptp(values, axis=0), strict=True) if not spread]:
        raise NotEstimableError(f"{variables.quoted(same[0])} does not vary among those who answered every item")
    correlations = model.as_correlations(np.cov(values.T, aweights=design.weights))
    if tied := list(map(variables.quoted, compress(names, model.redundant(correlations)))):
        raise NotEstimableError(
            f"the correlation matrix is singular: one of {series(tied)} follows exactly from the rest, as a copy or a "
            "total does. Drop one"
        )
    return correlations


def _effective_people(design: Design) -> float:
    """Kish's effective sample size, in which all of a person's rows count as one."""
    weights = design.by_person(design.weights[:, None])
    return float(weights.sum() ** 2 / np.sum(weights**2))


def _is_close(parallel: model.ParallelAnalysis) -> float:
    """1 if another seed could give another count. It is a number, so that disclosure blanks it."""
    return float(is_borderline(parallel.larger[: parallel.suggested + 1], LEVEL, model.RANDOM_MATRICES).any())


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Factors(Analysis):
    """`loadings` has the pattern of `count` factors, by item. `tidy()` has a row for each item and factor.

    There are also the items' `uniquenesses`, the factors' `correlations`, the share of the `variance` that each
    explains, and `kmo`. `heywood` names the items that are left with no variance of their own. `eigenvalues` has each
    `eigenvalue` beside its 95th percentile by `chance`. `summary` has the `base`, the count that parallel analysis
    `suggested`, whether that is `borderline`, and the `statistic, df, p` of the test of fit.
    """

    section = "Scales"
    settings: FactorSettings
    items: pd.DataFrame
    structure: pd.DataFrame
    eigenvalues: pd.DataFrame
    summary: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        for settings in asked.settings.factors:
            if variables := asked.rows_for(settings, *settings.items):
                yield partial(_factored, variables, settings, variables.seed)

    @property
    def count(self) -> int:
        return len(self.structure)

    @property
    def loadings(self) -> pd.DataFrame:
        return self.items.set_index("item").iloc[:, : self.count]

    @property
    def uniquenesses(self) -> pd.Series:
        return self.items.set_index("item")["uniqueness"]

    @property
    def correlations(self) -> pd.DataFrame:
        return self.structure.iloc[:, : self.count].set_axis(self.loadings.columns)

    @property
    def variance(self) -> pd.Series:
        return self.structure["variance"].set_axis(self.loadings.columns)

    @property
    def kmo(self) -> float:
        return self.summary["kmo"].item()

    @property
    def heywood(self) -> list[str]:
        return self.items["item"][model.is_heywood(self.uniquenesses.to_numpy())].tolist()

    def tidy(self) -> pd.DataFrame:
        rows = self.items.melt(["item", "uniqueness", "base", "hidden"], var_name="factor", value_name="loading")
        return as_tidy(rows[["loading", "base", "factor", "uniqueness", "hidden"]], rows["item"], "loading")

    def findings(self) -> list[Paragraph]:
        return [self._solution() + self.warnings()]

    def blocks(self) -> list[Block]:
        if self.summary["hidden"].item():
            return [self._solution() + self.warnings(), self._loadings_table()]
        text = self._solution() + self._parallel() + self._adequacy() + self.warnings()
        return [text, self._loadings_table(), self._factors_table(), self._scree_plot()]

    @property
    def _key(self) -> str:
        return f"factors_{self.position}"

    @property
    def _headers(self) -> list[str]:
        return [f"Factor {place}" for place in range(1, self.count + 1)]

    @property
    def _subject(self) -> str:
        first, *_, last = map(self.variables.quoted, self.items["item"])
        return f"{len(self.items)} items, from {first} to {last}{among(self.subgroup)}"

    @property
    def _method(self) -> str:
        return "maximum likelihood" + f", {model.ROTATIONS[self.settings.rotation].words}" * (self.count > 1)

    def _solution(self) -> Paragraph:
        result = "{count} {noun} explained {variance} of the variance"
        if self.summary["hidden"].item():
            result = "some results are hidden, to protect a group of fewer than five people"
        return prose(
            "In an exploratory factor analysis of {subject} ({method}; {table}), " + result + ".",
            subject=self._subject,
            method=self._method,
            table=Reference(self._key),
            count=COUNT(self.count, f"{self._key}_count"),
            noun=doc.plural(self.count, "factor"),
            variance=PERCENT(self.variance.sum(), f"{self._key}_variance"),
        )

    def _parallel(self) -> Paragraph:
        suggested = self.summary["suggested"].item()
        line = "Parallel analysis suggested {suggested} {noun} ({figure})"
        if not self.settings.count and suggested > self.count:
            line += ", which is more than these items can tell apart"
        if self.summary["borderline"].item():
            line += "; the choice is borderline, as an eigenvalue is within Monte Carlo error of its threshold"
        return prose(
            line + ".",
            suggested=COUNT(suggested, f"{self._key}_suggested"),
            noun=doc.plural(suggested, "factor"),
            figure=Reference(f"{self._key}_figure"),
        )

    def _adequacy(self) -> Paragraph:
        text = prose("The Kaiser-Meyer-Olkin measure was {kmo}.", kmo=CORRELATION(self.kmo, f"{self._key}_kmo"))
        statistic, df, p, base = (self.summary[part].item() for part in ("statistic", "df", "p", "base"))
        if pd.isna(p):
            return text
        test = statistic_clause(Significance("χ²", statistic, df, p=p), self._key, base)
        return text + prose("The test of exact fit gave {test}.", test=test)

    def warnings(self) -> Paragraph:
        """Why the solution should not be trusted, if there is a reason."""
        text = Paragraph()
        if names := list(map(self.variables.quoted, self.heywood)):
            text += prose(
                "The fit leaves {names} with no unique variance (a Heywood case), so the loadings are not to be "
                "trusted. There may be too many factors, too few people, or items that are nearly the same.",
                names=series(names),
            )
        if self.kmo < _LEAST_KMO:
            text += prose("With a Kaiser-Meyer-Olkin measure below .50, the items share too little for factors.")
        return text

    def _loadings_table(self) -> doc.Table:
        items, base = self.items, self.items["base"].astype(float).max()
        loadings = zip(self._headers, self.loadings.to_numpy().T, strict=True)
        columns = (
            texts("Item", items["item"].map(self.variables.texts)),
            *(numbers(header, values, CORRELATION) for header, values in loadings),
            numbers("Uniqueness", items["uniqueness"], CORRELATION),
        )
        note = prose(
            "Base: " + ("those" if pd.isna(base) else "the {base}") + " who answered every item. "
            "Pattern loadings from Pearson's correlations ({method}).",
            base=COUNT(base, f"{self._key}_base"),
            method=self._method,
        )
        return self.table(self._key, f"Factor loadings of {self._subject}", columns, note, items["hidden"])

    def _factors_table(self) -> doc.Table:
        columns = [texts("Factor", self._headers), numbers("Variance explained", self.variance, PERCENT)]
        caption = "The variance that each factor explains"
        if self.settings.rotation == "oblimin" and self.count > 1:
            between = zip(self._headers, self.correlations.to_numpy(), strict=True)
            columns += [numbers(header, values, CORRELATION) for header, values in between]
            caption += ", and the factors' correlations"
        note = prose("Base: as in {table}.", table=Reference(self._key))
        return self.table(f"{self._key}_factors", caption, columns, note)

    def _scree_plot(self) -> doc.Figure:
        rows = self.eigenvalues.head(max(_MOST_EIGENVALUES_DRAWN, 2 * self.count))
        places = list(range(len(rows)))
        curves = (
            doc.Curve("The items", places, rows["eigenvalue"].tolist()),
            doc.Curve("Chance (95th percentile)", places, rows["chance"].tolist(), dashed=True),
        )
        chart = doc.Timeline([str(place + 1) for place in places], curves, "Rank", "Eigenvalue", MEAN)
        note = prose(
            "Base: as in {table}. Chance is {matrices} correlation matrices of unrelated items.",
            table=Reference(self._key),
            matrices=COUNT(model.RANDOM_MATRICES, f"{self._key}_matrices"),
        )
        alt = "The eigenvalues of the items' correlations, from the largest down, beside those that chance gives."
        return doc.Figure(f"{self._key}_figure", self.caption(f"Scree plot of {self._subject}"), alt, (chart,), note)
