import dataclasses

import numpy as np
import pytest

from altruism.experiment import run_experiment
from altruism.reports.sections.joint import joint_part
from altruism.survey import analyse


@pytest.fixture(scope="module")
def sample():
    return run_experiment(), analyse()


@pytest.mark.parametrize(
    ("point", "verdict"),
    [
        (0.1, "passes the tipping point of 10% at the most favourable α"),
        (0.23, "cannot be told from the tipping point of 23%"),
        (0.42, "cannot be told from the tipping point of 42%"),
        (0.5, "falls short of the tipping point of 50%"),
        (np.nan, "passes no tipping point"),
    ],
)
def test_the_share_is_told_from_the_tipping_point_only_where_their_intervals_do_not_meet(sample, point, verdict):
    experiment, survey = sample
    curve = experiment.tipping.assign(fraction=point, low=point - 0.01, high=point + 0.01)
    finding = str(joint_part(dataclasses.replace(experiment, tipping=curve), survey).findings[0])
    assert verdict in finding
