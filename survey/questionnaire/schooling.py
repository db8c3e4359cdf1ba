"""Levels of education, which most surveys ask for and no alphabet puts in order."""

import re
from collections.abc import Collection

_SCHOOL = "(high school|secondary)"
# From low to high. An answer has the first level that it names, so "some college" is not taken for "college".
_LEVELS = (
    r"no formal|no schooling",
    r"\b(primary|elementary)\b",
    rf"(less than|some|did not \w+) (a )?{_SCHOOL}",
    _SCHOOL,
    r"\b(vocational|technical|trade)\b",
    r"some (college|university)",
    r"\bassociate",
    r"bachelor|undergraduate|^(college|university)\b",
    r"some (post)?graduate",
    r"\bmaster|\b(post-?)?graduate\b",
    r"\bprofessional degree",
    r"\bdoctora|\bph\.?d\b",
)
_FEWEST_LEVELS = 3


def schooling_levels(choices: Collection[str]) -> dict[str, int]:
    """Each choice's level, if all of them name one. The levels give an order, and are no scale to take a mean on.

    >>> schooling_levels(["College", "Some college", "Some high school"])
    {'College': 7, 'Some college': 5, 'Some high school': 2}
    """
    levels = {}
    for choice in choices:
        named = (level for level, wording in enumerate(_LEVELS) if re.search(wording, choice, re.IGNORECASE))
        if (level := next(named, None)) is None:
            return {}
        levels[choice] = level
    return levels if len(set(levels.values())) >= _FEWEST_LEVELS else {}
