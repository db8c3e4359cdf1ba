"""The random part of a formula, as lme4 writes it: `(1 + day | person)`."""

import re
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from ....data.errors import InputError
from ...settings.formulas import summands
from ..variables.variables import Variables

_RANDOM = re.compile(r"\((?P<slopes>(?:[^|`()]|`[^`]*`|\([^|]*\))*)(?P<bars>\|+)(?P<groups>(?:[^()`]|`[^`]*`)+)\)")
_GROUP = re.compile(r"`(?P<quoted>[^`]+)`|(?P<bare>[^\s:/`]+)|(?P<nested>/)")


class RandomTerm(NamedTuple):
    """An intercept and any `slopes`, as a formula's right side, for each combination of the `groups`' values."""

    slopes: str
    groups: tuple[str, ...]

    @property
    def name(self) -> str:
        return ":".join(self.groups)

    def keys(self, variables: Variables) -> np.ndarray:
        """A number for each row's group, and -1 where it is not known."""
        keys = pd.DataFrame(dict(enumerate(map(variables.keys, self.groups))))
        return np.where((keys < 0).any(axis="columns"), -1, keys.groupby(list(keys)).ngroup())


def split_random(formula: str) -> tuple[str, list[RandomTerm]]:
    """The formula without its random terms, and those.

    >>> split_random("y ~ x + (x | school / pupil)")
    ('y ~ x', [RandomTerm(slopes='x', groups=('school',)), RandomTerm(slopes='x', groups=('school', 'pupil'))])
    """
    left, tilde, right = formula.rpartition("~")
    found = {part: _RANDOM.fullmatch(part) for part in summands(right)}
    random = list(chain(*(_terms(match) for match in found.values() if match)))
    if len({term.groups for term in random}) < len(random):
        raise InputError(f"{formula!r} has two random terms for one group. Join them, as in (1 + a + b | person).")
    fixed = " + ".join(part for part, match in found.items() if not match) or "1"
    return f"{left}{tilde} {fixed}" if random else formula, random


def _terms(written: re.Match[str]) -> list[RandomTerm]:
    """`a / b` stands for `a` and for `a:b`."""
    if len(written["bars"]) > 1:
        raise InputError(f"{written[0]}: random slopes are always correlated with their intercept. Write one bar.")
    terms, groups, slopes = [], (), written["slopes"].strip()
    for token in _GROUP.finditer(written["groups"]):
        if token["nested"]:
            terms.append(RandomTerm(slopes, groups))
        else:
            groups += (token["quoted"] or token["bare"],)
    return [*terms, RandomTerm(slopes, groups)]
