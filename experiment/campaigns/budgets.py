"""The least budget for a wanted reach."""

from collections.abc import Callable

from ..exposure.edits import Edit
from ..exposure.planner.goals import Outcome
from ..exposure.planner.planning import ladder


def least_budget(tried: Callable[[int], Outcome], wanted: int, most: int) -> Edit:
    """The shortest plan found that reaches `wanted` users. If there is none, the best within `most` clicks."""
    too_few, missed = 0, []
    for budget in ladder(most):
        if (found := tried(budget)).after >= wanted:
            break
        too_few = budget
        missed.append(found)
    else:
        return max(missed, key=lambda outcome: outcome.after).plan
    enough = found.plan
    while len(enough) - too_few > 1:
        budget = (too_few + len(enough)) // 2
        if (found := tried(budget)).after >= wanted:
            enough = found.plan
        else:
            too_few = budget
    return enough
