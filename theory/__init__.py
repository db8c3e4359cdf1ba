"""The model on plain arrays: the learner, uprating, the theorems and the planner.

Shared parameters:
    ratings: The true ratings, with a row for each user and a column for each item. None is negative.
    revealed: The ratings that users report, which are all that the learner sees.
    alpha: The learner's tolerance: it keeps the singular values above this.
    singular_values: A matrix's singular values, largest first.
    members: The collective: the positions of its users' rows.
    item: The position of the column that the collective uprates.
    eta: The rating that members report for that item, unless their own is higher.
    blocks: The ratings split into majority and minority, as `majority_minority` gives them.
    known: The `Parameters` that Algorithm 1 knows, as `parameters` gives them.
    campaign: A `Campaign`: the ratings, the target items and alpha.
    seed: A whole number or a NumPy `Generator`.
"""

import lazy_loader

# The public names are listed in __init__.pyi, and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
