"""Regressions and mixed models, which say so when the data cannot support them."""

from collections.abc import Iterable, Mapping
from typing import Any

from .....data.errors import InputError
from .....data.study.settings import validated
from .....data.tables import cell_text
from ....settings.regression import RegressionSettings
from ...sources.opening import DataSource, as_names, open_variables
from ..analysis import published
from .result import Regression as Regression
from .side_by_side import Regressions as Regressions


def regress(
    data: DataSource,
    formula: str,
    wave: str | None = None,
    *,
    model: str | None = None,
    answer: str = "",
    reference: Mapping[str, str] | None = None,
    errors: str = "HC3",
    means: Iterable[str] | str = (),
    slopes: Mapping[str, str] | None = None,
    pairs: str = "all",
    contrasts: Mapping[str, Mapping[str, float]] | None = None,
    bound: float | None = None,
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> Regression | Regressions:
    """Fit a linear, logistic, ordinal or mixed model to the rows that have every variable in it.

    Args:
        data, wave, weights, person, reading: See `altruism.survey`.
        formula: The model, such as `trust ~ C(arm) * log(age) + (1 | person)`.
        model: "linear", "logistic" or "ordinal". By default it is logistic for an `answer`, ordinal for a worded scale,
            and else linear.
        answer: The answer whose odds are modelled. By default Yes, if there is one.
        reference: Each predictor's level to compare with, as in `{"arm": "control"}`. By default, its commonest.
        errors: The standard errors of an unweighted linear model: "HC3" or "classical".
        means: Predictors whose marginal means are compared. "a:b" compares `a` at each level of `b`.
        slopes: Numbers whose simple slopes are wanted, each with its moderator, as in `{"age": "arm"}`.
        pairs: "all" contrasts every two of the `means`, and "reference" each with the reference.
        contrasts: In place of pairs: named contrasts, each with a weight for some levels.
        bound: The least effect that would matter. It adds tests of equivalence.

    Returns:
        A `Regression`, whose `tidy()` has a row for each term. If it cannot be fitted, its `problem` says why. Several
        outcomes, as in `a + b ~ x`, give `Regressions`.

    Example:
        >>> frame = pd.DataFrame({"dose": [0, 1, 2, 3, 4], "gain": [1.0, 3.5, 4.5, 7.5, 8.5]})
        >>> regress(frame, "gain ~ dose").tidy()[["term", "estimate"]]
                  term  estimate
        0         dose       1.9
        1  (Intercept)       1.2
    """
    if not isinstance(reference, Mapping | None):
        raise InputError('`reference` names each predictor with its level, as in {"arm": "control"}.')
    given: dict[str, object] = {"formula": formula, "model": model, "answer": answer, "errors": errors, "bound": bound}
    given |= {"means": as_names(means), "slopes": slopes or {}, "pairs": pairs, "contrasts": contrasts or {}}
    given["reference"] = {name: cell_text(level) for name, level in (reference or {}).items()}
    settings = validated(RegressionSettings, given, "The model")
    variables = open_variables(data, settings.variables, wave=wave, weights=weights, person=person, **reading)
    return published(Regressions.of(variables, settings))[0]
