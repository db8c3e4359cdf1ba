"""How well a scale's items hang together: Cronbach's alpha and each item's correlation with the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ...data.results import Result
from ...data.study import StudySource
from .design import ratio
from .inference import LEVEL
from .shares import Row, number_row
from .variables import Variables, load_variables

_SCALE_COLUMNS = ["scale", "items", "n", "alpha", "low", "high", "scored", "mean", "sd", "backwards"]
_ITEM_COLUMNS = ["scale", "item", "reversed", "item_rest", "alpha_without", "backwards"]


@dataclass(frozen=True, eq=False)
class Scales(Result):
    """`reliability` has a row for each scale, and `items` one for each of its items.

    `alpha`, with Feldt's interval, is unweighted and rests on the `n` who answered every item. `mean` and `sd` are
    those of the people who are `scored`, under the study's weights. An item runs `backwards` if, as it is keyed, it
    falls where the rest of its scale rises.
    """

    reliability: pd.DataFrame
    items: pd.DataFrame
    generated: bool = False


def scales(study: StudySource = None, wave: str | None = None) -> Scales:
    """The reliability of each of a study's scales, in its latest wave or in the one named."""
    return scales_of(load_variables(study, wave)[-1])


def scales_of(variables: Variables) -> Scales:
    rows, item_rows = [], []
    for name, keyed in variables.wave.scale_items.items():
        complete, score = keyed.dropna().to_numpy(), number_row(variables, name)
        size, count = complete.shape
        covariance = np.cov(complete.T) if size > 2 else np.full((count, count), np.nan)
        items = list(_items(variables, name, covariance))
        alpha, item_rows = _alpha(covariance), item_rows + items
        ends = 1 - (1 - alpha) * special.fdtri(size - 1, (size - 1) * (count - 1), [1 - LEVEL / 2, LEVEL / 2])
        backwards = ", ".join(item["item"] for item in items if item["backwards"])
        rows.append((name, count, size, alpha, *ends, score["base"], score["mean"], score["sd"], backwards))
    frames = pd.DataFrame(rows, columns=_SCALE_COLUMNS), pd.DataFrame(item_rows, columns=_ITEM_COLUMNS)
    return Scales(*frames, variables.wave.generated)


def _items(variables: Variables, name: str, covariance: np.ndarray) -> Iterator[Row]:
    declared = variables.settings.scale[name]
    for place, item in enumerate(variables.wave.scale_items[name].columns):
        rest = np.delete(np.delete(covariance, place, 0), place, 1)
        shared, own = covariance[place].sum() - covariance[place, place], covariance[place, place]
        item_rest = float(ratio(shared, np.sqrt(np.maximum(own * rest.sum(), 0))))
        yield {
            "scale": name,
            "item": item,
            "reversed": declared.items[place] in declared.reverse,
            "item_rest": item_rest,
            "alpha_without": _alpha(rest),
            "backwards": item_rest < 0,
        }


def _alpha(covariance: np.ndarray) -> float:
    count = len(covariance)
    return float(ratio(count, count - 1) * (1 - ratio(np.trace(covariance), covariance.sum())))
