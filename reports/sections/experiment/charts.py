"""The three charts of a sweep, each from a summary in which one or two things vary."""

from collections.abc import Sequence

import pandas as pd

from ....data.document import PERCENT, SIGNED_PERCENT, Curve, Curves, Heatmap, Marker
from .wording import effort_kind, ratio

_SIZE = "Share of the group that uprates"
_GAIN = "Change in welfare"


def gain_by_size(summary: pd.DataFrame, tipping_point: float | None, markers: Sequence[Marker] = ()) -> Curves:
    summary = summary.sort_values("fraction")
    x = summary["fraction"].tolist()
    mean, low, high, rank = (
        (summary[column] / 100).tolist() for column in ("gain_percent", "gain_low", "gain_high", "rank_gain_percent")
    )
    curves = [Curve("Gain", x, mean, (low, high)), Curve("Rank gain", x, rank, dashed=True)]
    if "control_gain_percent" in summary:
        curves.append(Curve("Control", x, (summary["control_gain_percent"] / 100).tolist(), dashed=True))
    tipping = [] if tipping_point is None else [Marker("Tipping point", tipping_point)]
    return Curves(curves, _SIZE, _GAIN, PERCENT, SIGNED_PERCENT, [*tipping, *markers])


def gain_by_effort(summary: pd.DataFrame) -> Heatmap:
    kind = effort_kind(summary)
    grid = summary.pivot(index=kind, columns="fraction", values="gain_percent") / 100
    return Heatmap(
        grid.to_numpy().tolist(),
        [f"{100 * float(fraction):.3g}%" for fraction in grid.columns],
        [ratio(effort) for effort in grid.index],
        _SIZE,
        "Strength" if kind == "strength" else "Reported rating η",
        _GAIN,
        SIGNED_PERCENT,
    )


def welfare_by_alpha(summary: pd.DataFrame, markers: Sequence[Marker] = (), steps: bool = False) -> Curves:
    """With `steps`, the summary holds every alpha at which welfare changes."""
    x, before, after = (
        summary.sort_values("alpha")[column].tolist() for column in ("alpha", "welfare_before", "welfare_after")
    )
    curves = [Curve("With uprating", x, after, steps=steps), Curve("Truthful", x, before, steps=steps, dashed=True)]
    return Curves(curves, "Learner's tolerance α", "Welfare", markers=markers)
