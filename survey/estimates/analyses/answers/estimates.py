"""The results of one question: its shares, its nets and a summary of its numbers."""

from collections.abc import Iterator

import numpy as np

from ...disclosure.people import ABOUT, People
from ...estimators.inference import Row
from ...estimators.means import group_means, quantiles
from ...estimators.shares import shares_of, with_nets
from ...sources.waves import WaveVariables
from ...variables.design import ratio
from ...variables.variates import Variate


def share_rows(variables: WaveVariables, variate: Variate) -> Iterator[Row]:
    """A row for each choice. The base is those who answered; skipped and not shown are counted apart."""
    table, (shown, answered) = shares_of(variate, variables.design), variables.reach(variate.name)
    for row, size in zip(table.rows(), table.estimate.size[:, 0], strict=True):
        row |= {"skipped": shown - answered, "not_shown": len(table.design) - shown, "apart": answered - row["base"]}
        if table.design.is_weighted:
            row |= {"unweighted_share": float(ratio(row["count"], row["base"])), "effective_base": size}
        yield {"question": variate.name} | row | {"subgroup": variables.subgroup}


def net_rows(variables: WaveVariables, variate: Variate) -> Iterator[Row]:
    if nets := variate.nets():
        (table,) = with_nets([shares_of(variate, variables.design)], nets)
        for row in table.rows()[-len(nets) :]:
            answers = tuple(answer for answer in nets[row["answer"]] if answer not in variate.withheld)
            yield {
                "question": variate.name,
                "net": row.pop("answer"),
                "answers": answers,
                **row,
                "subgroup": variables.subgroup,
            }


def number_row(variables: WaveVariables, variate: Variate) -> Row:
    """The least, the median and the greatest are each one person's value, so they need all values to be released."""
    (row,) = group_means(variate.numbers, variables.design).rows()
    is_released = not (variate.is_held_back or variate.withheld)
    spread = quantiles(variate.numbers, variables.design, [0, 0.5, 1]) if is_released else [np.nan] * 3
    row |= dict(zip(("min", "median", "max"), spread, strict=True)) | {
        "ends": variate.ends,
        "subgroup": variables.subgroup,
    }
    return {"question": variate.name} | row | {ABOUT: (People(variables, variate.name, is_mean=True),)}
