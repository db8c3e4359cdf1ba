"""The results of one question: shares, nets, a summary of its numbers, and the Net Promoter Score."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...data.errors import InputError
from .crosstab import Crosstab, crosstab
from .design import Design, ratio
from .means import group_means, quantiles
from .variables import Variables
from .variates import Variate, yes_or_no

Row = dict[Any, Any]
"""A row of a tidy frame, by column."""
_LEAST_PROMOTER, _MOST_DETRACTOR = 9, 6


class Share(NamedTuple):
    """`count` and `base` are people. The `share` and its interval are weighted, and rest on `effective_size`."""

    count: int  # pyright: ignore[reportIncompatibleMethodOverride]
    base: int
    share: float
    low: float
    high: float
    effective_size: float

    def row(self) -> Row:
        return {"count": self.count, "base": self.base, "share": self.share, "low": self.low, "high": self.high}


def shares_in(table: Crosstab) -> dict[str, dict[str, Share]]:
    """Each group's share of each choice."""
    bases = np.broadcast_to(table.bases.people, table.shares.shape)
    parts = [
        part.T.tolist() for part in (table.cells.people, bases, table.shares, *table.interval(), table.effective_size)
    ]
    return {
        group: dict(zip(table.variate.choices, map(Share, *columns), strict=True))
        for group, *columns in zip(table.by.choices, *parts, strict=True)
    }


def overall_shares(variate: Variate, design: Design) -> dict[str, Share]:
    (shares,) = shares_in(crosstab(variate, design)).values()
    return shares


def share_of(marks: np.ndarray, design: Design) -> Share:
    """The share of 1.0 among the marks that are not NaN."""
    return overall_shares(yes_or_no("", "", marks), design)["Yes"]


def share_rows(variables: Variables, name: str) -> Iterator[Row]:
    """A row for each choice. The base is those who answered; skipped and not shown are counted apart."""
    variate, design = variables[name], variables.design
    shown, answered = variables.reach(name)
    for answer, share in overall_shares(variate, design).items():
        row = {"question": variate.name, "answer": answer, **share.row()}
        row |= {"skipped": shown - answered, "not_shown": len(design) - shown, "apart": answered - share.base}
        if design.is_weighted:
            row |= {"unweighted_share": float(ratio(share.count, share.base)), "effective_base": share.effective_size}
        yield row | {"subgroup": variables.subgroup}


def net_rows(variables: Variables, name: str) -> Iterator[Row]:
    variate = variables[name]
    for net, answers in variate.nets().items():
        share = share_of(variate.gave(*answers), variables.design)
        yield {"question": variate.name, "net": net, "answers": answers, **share.row(), "subgroup": variables.subgroup}


def number_row(variables: Variables, name: str) -> Row:
    variate, design = variables[name], variables.design
    means = group_means(variate.numbers, design)
    interval = means.against_zero()
    spread = {"mean": means.values, "sd": means.sd, "se": means.se, "low": interval.low, "high": interval.high}
    return {
        "question": variate.name,
        "base": int(means.bases[0]),
        **{part: float(values[0]) for part, values in spread.items()},
        **dict(zip(("min", "median", "max"), quantiles(variate.numbers, design, [0, 0.5, 1]), strict=True)),
        "ends": variate.ends,
        "subgroup": variables.subgroup,
    }


def promoter_row(variables: Variables, name: str) -> Row:
    """The share who gave 9 or 10, minus the share who gave 0 to 6."""
    variate, design = variables[name], variables.design
    numbers = variate.numbers
    if not np.isin(numbers[~np.isnan(numbers)], range(11)).all():
        raise InputError(f"{variate.name!r} has answers other than 0 to 10, so it has no Net Promoter Score.")
    leaning = np.where(np.isnan(numbers), np.nan, (numbers >= _LEAST_PROMOTER) * 1.0 - (numbers <= _MOST_DETRACTOR))
    means, kinds = group_means(leaning, design), {"detractors": -1, "passives": 0, "promoters": 1}
    interval = means.against_zero()
    return {
        "question": variate.name,
        "base": int(means.bases[0]),
        **{
            kind: share_of(np.where(np.isnan(leaning), np.nan, leaning == v), design).share for kind, v in kinds.items()
        },
        "score": means.values[0],
        "low": np.maximum(interval.low[0], -1),
        "high": np.minimum(interval.high[0], 1),
    }
