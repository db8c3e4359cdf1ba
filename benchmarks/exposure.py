"""The cost of one scenario of `altruism exposure` beside a refit, and the memory of a large run.

python benchmarks/exposure.py RATINGS [LEARNER ...]    # item-level ratings, such as goodbooks
python benchmarks/exposure.py --large [LEARNER ...]    # 100,000 generated users and 20,000 items
"""

import resource
import sys
import time
import warnings

import numpy as np
import pandas as pd
from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking
from implicit.nearest_neighbours import CosineRecommender
from implicit.utils import ParameterWarning
from scipy import sparse
from scipy.linalg import lapack
from threadpoolctl import threadpool_limits
from timing import best_seconds, print_ratio

from altruism.data import Ratings, read_ratings
from altruism.experiment.exposure import measure_exposure
from altruism.experiment.exposure.collectives import Crowd
from altruism.experiment.exposure.detection import SAMPLE
from altruism.experiment.exposure.feedback import feedback_of, given_ratings
from altruism.experiment.exposure.learners.catalogue import BUILT_IN
from altruism.experiment.exposure.lists import top_lists
from altruism.experiment.exposure.measuring import DRAWS
from altruism.experiment.exposure.trials import Contest, Trials
from altruism.experiment.scenarios import Target

TOP, TARGET = 10, np.arange(2000, 2030)
IMPLICIT = {
    "als": lambda: AlternatingLeastSquares(random_state=0, num_threads=1),
    "bpr": lambda: BayesianPersonalizedRanking(random_state=0, num_threads=1),
    "knn": lambda: CosineRecommender(num_threads=1),
}


def ease_refit(interactions: sparse.csr_array, users: np.ndarray) -> np.ndarray:
    """The quickest refit that we know: through the users' Gram matrix, with one product for scores and diagonal."""
    gram = (interactions @ interactions.T).toarray()
    gram[np.diag_indices_from(gram)] += 200
    inverse = lapack.dpotri(lapack.dpotrf(gram.T, overwrite_a=True)[0], overwrite_c=True)[0].T
    inverse += np.tril(inverse, -1).T
    by_item = interactions.T.tocsr()
    product = by_item @ inverse
    diagonal = (1 - by_item.multiply(product).sum(axis=1)) / 200
    return top_lists(lambda block: (product[:, block].T / -diagonal).round(9), interactions, users, TOP)


def implicit_refit(name: str, interactions: sparse.csr_array, users: np.ndarray) -> np.ndarray:
    model, matrix = IMPLICIT[name](), sparse.csr_matrix(interactions)
    model.fit(matrix, show_progress=False)
    return model.recommend(users, matrix[users], N=TOP)[0]


def compare(name: str, ratings: Ratings) -> None:
    """5% of the users add 30 items. Our side recruits, acts, learns and measures; the refit only makes lists."""
    everyone = np.arange(len(ratings.users))
    members, others = everyone[::20], np.delete(everyone, np.s_[::20])
    given = given_ratings(ratings)
    feedback = feedback_of(ratings, given, None, None)
    crowd = Crowd(Target("niche", TARGET), "add", "random", members, True, 1, None, feedback.added)
    trials, contest = Trials(given, None, feedback, TOP, 0.2, False, 0, SAMPLE // DRAWS), Contest(crowd, None)
    start, parts = time.perf_counter(), trials.split(1)
    fit = trials.truthful(BUILT_IN[name](), 1, parts.seen)
    _ = fit.retrained, fit.before
    shared = time.perf_counter() - start
    edit = crowd.edit(parts.seen, members, np.random.default_rng(0))

    def ours() -> object:
        return trials.run(contest, 1, trials.cast(contest, 1, parts.seen, None), np.isin(everyone, others), parts, fit)

    def refit() -> np.ndarray:
        changed = feedback.interactions(edit.applied_to(parts.seen))
        return ease_refit(changed, others) if name == "ease" else implicit_refit(name, changed, others)

    seconds = best_seconds({"ours": ours, "refit": refit}, 5)
    print_ratio(f"{name}, a scenario", seconds["ours"], "refit", seconds["refit"], 5 if name == "ease" else 1)
    same = (fit.after(edit, others)[others] == refit()).all(axis=1)
    print(f"  identical lists: {same.sum():,} of {len(same):,}; shared truthful fits: {shared:.2f} s")


def large(name: str) -> None:
    users, items, per_user, random = 100_000, 20_000, 50, np.random.default_rng(0)
    popularity = 1 / np.arange(20, items + 20)
    columns = random.choice(items, users * per_user, p=popularity / popularity.sum())
    values = sparse.csr_array((np.ones(len(columns)), (np.repeat(np.arange(users), per_user), columns)), (users, items))
    ratings = Ratings(values, *(pd.RangeIndex(count).astype(str) for count in values.shape))
    start = time.perf_counter()
    measure_exposure(ratings, {"niche": TARGET}, name, action=["add", "avoid"], control=True, draws=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    print(f"{name}, adding and avoiding with controls: {time.perf_counter() - start:.0f} s; peak so far {peak:.1f} GB")


if __name__ == "__main__":
    warnings.simplefilter("ignore", ParameterWarning)
    source, *names = sys.argv[1:] or sys.exit(__doc__)
    with threadpool_limits(1):
        for name in names or ["knn", "als", "bpr", "ease"]:
            large(name) if source == "--large" else compare(name, read_ratings(source))
