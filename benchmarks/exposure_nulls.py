"""How often `altruism exposure` calls a null action an effect, on generated ratings.

python benchmarks/exposure_nulls.py [STUDIES]
"""

import sys
import zlib

import numpy as np
import pandas as pd
from scipy import sparse

from altruism.data import Ratings
from altruism.experiment.exposure import measure_exposure
from altruism.experiment.exposure.intervals import LEVEL
from altruism.experiment.exposure.learners.from_implicit import Als
from altruism.experiment.exposure.learners.protocol import Scorer

USERS, ITEMS, DRAWS = 300, 120, 5
SMALL_ALS = {"factors": 8, "iterations": 3}
MEMBERS = np.arange(USERS - 30, USERS)


class DeafAls:
    """ALS that ignores the members, though whatever they do gives it another seed. So every effect is noise."""

    binary = True

    def fit(self, interactions: sparse.csr_array, seed: int) -> Scorer:
        heard = sparse.csr_array(interactions * (np.arange(USERS) < MEMBERS[0])[:, None])
        heard.eliminate_zeros()
        return Als(**SMALL_ALS).fit(heard, zlib.crc32(interactions.indices.tobytes(), seed))


def generated(random: np.random.Generator) -> Ratings:
    liking = random.normal(size=(USERS, 4)) @ random.normal(size=(4, ITEMS)) / 2 + random.normal(size=ITEMS)
    values = liking + random.gumbel(size=liking.shape) > 2.5
    return Ratings(values.astype(float), *(pd.RangeIndex(count).astype(str) for count in values.shape))


def verdicts(study: int) -> pd.DataFrame:
    ratings = generated(np.random.default_rng(study))
    result = measure_exposure(ratings, {"target": range(5)}, DeafAls(), members=MEMBERS, draws=DRAWS, seed=study)
    return result.effects.assign(study=study)


if __name__ == "__main__":
    studies = int(sys.argv[1]) if sys.argv[1:] else 200
    effects = pd.concat(map(verdicts, range(studies)), ignore_index=True)
    for column, name in {"p": "Each on its own", "p_adjusted": "Corrected"}.items():
        called = effects[column] <= LEVEL
        rates, in_any = (
            called.groupby([effects["measure"], effects["group"]]).mean(),
            called.groupby(effects["study"]).any(),
        )
        print(
            f"{name}, {studies} studies: reach {rates['reach', 'all']:.1%}; "
            f"worst measure {rates.max():.1%} {rates.idxmax()}; any measure {in_any.mean():.1%}"
        )
