"""How often `altruism exposure` calls a null action an effect, on generated ratings.

python benchmarks/exposure_nulls.py [STUDIES]
"""

import sys
import zlib

import numpy as np
import pandas as pd
from scipy import sparse

from altruism.data import Ratings
from altruism.experiment.exposure import Rival, measure_exposure
from altruism.experiment.exposure.learners.from_implicit import Als
from altruism.experiment.exposure.learners.protocol import Scorer

USERS, ITEMS, DRAWS = 300, 120, 5
SMALL_ALS = {"factors": 8, "iterations": 3}
MEMBERS = np.arange(USERS - 30, USERS)


class DeafAls:
    """ALS that ignores the members, though whatever they do gives it another seed. So every effect is noise."""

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
    target, common = {"target": range(5)}, {"draws": DRAWS, "seed": study}
    elsewhere = Rival({"other items": range(5, 10)}, members=MEMBERS)
    nulls = {
        "unheard": measure_exposure(ratings, target, DeafAls(), members=MEMBERS, **common),
        "unheard, with control": measure_exposure(ratings, target, DeafAls(), members=MEMBERS, control=True, **common),
        "on other items, with control": measure_exposure(
            ratings,
            target,
            ["ease", "knn", "als"],
            settings=SMALL_ALS,
            fraction=0,
            rival=elsewhere,
            control=True,
            **common,
        ),
    }
    return pd.concat(result.effects.assign(null=null, study=study) for null, result in nulls.items())


if __name__ == "__main__":
    studies = int(sys.argv[1]) if sys.argv[1:] else 200
    effects = pd.concat(map(verdicts, range(studies)))
    effects["called"] = effects["verdict"].isin(["rises", "falls"])
    for (null, learner), rows in effects.groupby(["null", "learner"], sort=False):
        rates = rows.groupby(["measure", "group"])["called"].mean()
        in_any = rows.groupby("study")["called"].any().mean()
        print(
            f"Action {null}, {learner}, {studies} studies: reach {rates['reach', 'all']:.1%}; "
            f"worst measure {rates.max():.1%} {rates.idxmax()}; any measure {in_any:.1%}"
        )
