"""Fitting a model with statsmodels. Under weights the covariance is the sandwich of R's `svyglm`."""

from typing import NamedTuple

import numpy as np
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.regression.linear_model import WLS

from .design import Design, ratio
from .inference import LARGE_BASE


class Fit(NamedTuple):
    """Coefficients with their standard errors and degrees of freedom, and a linear model's R squared."""

    estimates: np.ndarray
    se: np.ndarray
    df: np.ndarray | float
    r_squared: float = np.nan


def linear(outcome: np.ndarray, columns: np.ndarray, design: Design, errors: str) -> Fit:
    covariance = "HC0" if design.is_weighted else "nonrobust" if errors == "classical" else errors
    fit = WLS(outcome, columns, design.weights).fit(cov_type=covariance)  # pyright: ignore[reportArgumentType]
    return _under(design, columns, Fit(fit.params, fit.bse, fit.df_resid, fit.rsquared))


def logistic(outcome: np.ndarray, columns: np.ndarray, design: Design) -> Fit:
    model = GLM(outcome, columns, Binomial(), var_weights=design.weights)
    fit = model.fit(cov_type="HC0" if design.is_weighted else "nonrobust", tol=1e-10)
    return _under(design, columns, Fit(fit.params, fit.bse, np.inf))


def ordinal(outcome: np.ndarray, columns: np.ndarray, design: Design) -> Fit:
    """Proportional odds. Thresholds stand in for the intercept, whose estimate is NaN."""

    class Weighted(OrderedModel):
        def loglikeobs(self, params: np.ndarray) -> np.ndarray:
            return design.weights * super().loglikeobs(params)

    # The derivatives are numerical, and need columns of one size.
    slopes = columns[:, :-1]
    spread = slopes.std(axis=0)
    model = Weighted(outcome, (slopes - slopes.mean(axis=0)) / spread, distr="logit")
    params = model.fit(method="bfgs", gtol=1e-6, maxiter=500, disp=False, skip_hessian=True).params
    covariance = np.linalg.inv(-model.hessian(params))
    if design.is_weighted:
        covariance = design.products(model.score_obs(params) @ covariance)
    estimates, se = (np.append(each[: len(spread)] / spread, np.nan) for each in (params, np.diag(covariance) ** 0.5))
    return _under(design, columns, Fit(estimates, se, np.inf))


def _under(design: Design, columns: np.ndarray, fit: Fit) -> Fit:
    """A weighted coefficient that rests on few people gets Satterthwaite's degrees of freedom."""
    if not design.is_weighted:
        return fit
    root = np.sqrt(design.weights)
    pull = np.abs(np.linalg.pinv(columns * root[:, None]) * root)
    first, second, fourth = ((pull**power).sum(axis=1) for power in (1, 2, 4))
    few = np.maximum(ratio(second**2, fourth) - 1, 1)
    df = np.where(first**2 / second >= LARGE_BASE, len(columns) - columns.shape[1], few)
    return fit._replace(se=fit.se * np.sqrt(design.correction), df=df)
