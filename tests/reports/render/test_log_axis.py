import numpy as np
import pytest
from matplotlib.figure import Figure

from altruism.data.document import Curve, Curves
from altruism.reports.render.canvas import PAGE
from altruism.reports.render.drawing import draw_curves


@pytest.mark.parametrize(("x", "scale"), [([0, 0.001, 0.01, 0.1, 1], "symlog"), (np.linspace(0, 1, 101), "linear")])
def test_points_that_crowd_near_zero_get_a_log_axis(x, scale):
    draw_curves(axes := Figure().subplots(), Curves([Curve("Gain", x, x)], "Size", "Gain"), PAGE)
    assert (axes.get_xscale(), "log scale" in axes.get_xlabel()) == (scale, scale == "symlog")
