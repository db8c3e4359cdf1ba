"""Tests of equivalence, and the smallest effect that a study could have detected."""

import numpy as np
import pandas as pd
from scipy import special

from ..variables.design import ratio
from .inference import LEVEL

POWER = 0.8


def with_limits(rows: pd.DataFrame, estimate: str, bound: float | np.ndarray | None) -> pd.DataFrame:
    """Adds the 90% interval, and the true effect that would be `detectable` four times in five (Bloom, 1995).

    With a `bound`, `p_equivalent` is the greater p of the two one-sided tests that the effect lies inside it.
    """
    value, se = rows[estimate].to_numpy(float), rows["se"].to_numpy(float)
    df = np.nan_to_num(rows["df"].to_numpy(float), nan=np.inf, posinf=np.inf)
    reach = special.stdtrit(df, 1 - LEVEL) * se
    detectable = (special.stdtrit(df, 1 - LEVEL / 2) + special.stdtrit(df, POWER)) * se
    rows = rows.assign(low_90=value - reach, high_90=value + reach, detectable=detectable)
    return rows if bound is None else rows.assign(p_equivalent=special.stdtr(df, ratio(np.abs(value) - bound, se)))
