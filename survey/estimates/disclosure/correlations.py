"""Whose answers a variable's correlations could reveal."""

from collections.abc import Iterable

import numpy as np

from ...answer_list import MOST_POINTS
from ..variables.variables import Variables
from .people import People


def correlated(
    variables: Variables, name: str, rows: np.ndarray, partners: Iterable[np.ndarray] = ()
) -> tuple[People, ...]:
    """Those in these rows. If the variable has two values, its correlations also compare the means of two groups.

    A correlation tells a number's sum under each of the `partners`, as a slope does. That may complete a table of
    the partner's groups, and is always checked for a number that is held back. So are the rows themselves: with any
    other figure on them, a correlation gives the number's sum of squares there, which can be subtracted too.
    """
    if not variables.is_confidential:
        return ()
    levels = np.unique(values := variables[name].numbers[rows])
    groups = [rows[values == level] for level in levels] if len(levels) == 2 else []
    weights, is_held_back = variables.design.weights[rows], variables[name].is_held_back
    people = [People(variables, name, rows, tells_sum=is_held_back)]
    people += [People(variables, name, members, tells_sum=False) for members in groups]
    for partner in partners if is_held_back or variables[name].kind.is_number else ():
        if (count := len(np.unique(partner))) > 1 and (is_held_back or count <= MOST_POINTS):
            centred = partner - np.average(partner, weights=weights)
            people.append(People(variables, name, rows, under=weights * centred))
    return tuple(people)


def correlated_items(variables: Variables, names: Iterable[str], rows: np.ndarray) -> list[tuple[People, ...]]:
    """The same for each item of a scale. No single correlation is shown, so only a held-back item has partners."""
    names = list(names)
    if not variables.is_confidential:
        return [()] * len(names)

    def partners(name: str) -> list[np.ndarray]:
        return [variables[other].numbers[rows] for other in names if other != name]

    return [correlated(variables, name, rows, partners(name) if variables[name].is_held_back else ()) for name in names]
