"""Uprating scenarios on a labelled ratings matrix, and their results.

Shared parameters:
    study: A study folder. `None` is the generated sample study.
    ratings: A path, a DataFrame or `Ratings`: anything that `altruism.data.read_ratings` takes.
    to: The target: a genre, an item, or a file of items. A list gives several targets, and a dict gives sets of items
        under your own names.
    source: The genre or item whose fans form the collective.
    members: The users that the collective is drawn from: a list of ids, or a file with one a line.
    strength: A member reports at least this share of her rating of `source`, or without one, of her top rating. By
        default 2/3. Shares may be written as 0.5, "1/2" or "50%".
    eta: A fixed rating that members report at least, in place of `strength`.
    settings: The learner's settings, such as `{"penalty": 200}`.
    audience: Whom a plan tries to reach: "all" users, or the target's "fans".
    liked: The least rating that counts as liked, for welfare and fans. By default, the top fifth of a scale of grades.
    learn_from: Which ratings a learner that ignores their values learns from: "all" or "liked". By default all, or
        the liked ones if you give `liked` or members give a low rating.
    top: The length of each user's list of recommendations.
    seed: The seed of all random choices. Results do not depend on `workers` or `scheduler`.
    labels: Titles by which results name items: a table of item ids and titles, or a dict.
    memory: The gigabytes that learners may take.
    workers: The most processes to use. With `None`, a long job takes every core.
    scheduler: The address of a Dask cluster to run on.
    progress: A function that is called with the work done so far and the work in all.
    reading: Options of `altruism.data.read_ratings`, such as `user_column`.
"""

import lazy_loader

# The public names are listed in __init__.pyi, and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
