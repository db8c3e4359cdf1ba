"""How the gain varies with the collective's size, its effort and the learner's tolerance."""

from collections.abc import Sequence

from ....data.document import (
    COUNT,
    GENERAL,
    Curves,
    Figure,
    Marker,
    Paragraph,
    Reference,
    Section,
    percent,
    plural,
    prose,
)
from ....experiment import Experiment
from .charts import gain_by_effort, gain_by_size, welfare_by_alpha
from .evidence import greatest_gains, least_gains
from .wording import gain, gain_range, name

_PLATEAU = 0.9
"""Gains within this share of the highest count as level with it."""
_TELLING_PERCENT = 1
"""A gain or loss below this is too small to report from a single collective."""


def sweeps_section(experiment: Experiment) -> Section:
    return Section(
        "Size, effort and tolerance",
        [
            _size_text(experiment),
            _size_figure(experiment),
            _effort_text(experiment),
            _effort_figure(experiment),
            _alpha_text(experiment),
            _alpha_figure(experiment),
        ],
    )


def size_chart(experiment: Experiment, markers: Sequence[Marker] = ()) -> Curves:
    """The first scenario's gain against the size of its collective, with the tipping point and other `markers`."""
    return gain_by_size(experiment.curve, experiment.tipping_point, markers)


def _size_text(experiment: Experiment) -> Paragraph:
    curve, point = experiment.curve, experiment.tipping_point
    text = prose(
        "{figure} varies the size of the collective that uprates {target}, at the study's own α.",
        figure=Reference("gain_by_size"),
        target=name(curve["to"].iloc[0]),
    )
    if point is not None:
        at_point = curve["gain_percent"][curve["fraction"] >= point].iloc[0]
        text += prose(
            "At the tipping point the mean gain is about {tipping_gain}.",
            tipping_gain=percent(0, signed=True)(at_point / 100),
        )
    surest, whole = least_gains(curve).max(), curve["gain_percent"].iloc[-1]
    if surest <= 0:
        return text + prose("No size clearly raises mean welfare.")
    text += prose("When the whole group joins, the gain is {whole_group_gain}.", whole_group_gain=gain(whole))
    if whole < _PLATEAU * surest:
        best = curve["gain_percent"].max()
        text += prose("A smaller collective does better, with up to {peak_gain}.", peak_gain=gain(best))
    return text


def _size_figure(experiment: Experiment) -> Figure:
    percents = experiment.curve["gain_percent"]
    alt = f"The mean gain lies between {gain(percents.min())} and {gain(percents.max())} as the collective grows."
    note = prose(
        "Means of {curve_draws} draws. The band holds the middle 95% of them.",
        curve_draws=COUNT(experiment.curve["draws"].iloc[0]),
    )
    return Figure("gain_by_size", "Gain against the size of the collective", alt, (size_chart(experiment),), note)


def _effort_text(experiment: Experiment) -> Paragraph:
    percents = experiment.effort_map["gain_percent"]
    text = prose(
        "{figure} also varies how hard the members uprate. It shows gains {range}.",
        figure=Reference("gain_by_effort"),
        range=gain_range(percents, "map_gain"),
    )
    if harmful := (greatest_gains(experiment.effort_map) < 0).sum():
        text += prose(
            "Uprating clearly lowers welfare in {harmful_cells} of the {map_cells} cells.",
            harmful_cells=COUNT(harmful),
            map_cells=COUNT(len(percents)),
        )
    return text


def _effort_figure(experiment: Experiment) -> Figure:
    chart, draws = gain_by_effort(experiment.effort_map), experiment.effort_map["draws"].iloc[0]
    note = prose("Each cell is the mean of {map_draws} {draws}.", map_draws=COUNT(draws), draws=plural(draws, "draw"))
    alt = f"A heat map of the gain for {len(chart.x)} sizes of collective and {len(chart.y)} levels of effort."
    return Figure("gain_by_effort", "Gain by the collective's size and effort", alt, (chart,), note)


def _alpha_text(experiment: Experiment) -> Paragraph:
    percents = experiment.alpha_steps["gain_percent"]
    text = prose(
        "{figure} holds one collective fixed and varies the learner's tolerance. Welfare moves in steps, one for "
        "each dimension that is dropped, with gains {range}.",
        figure=Reference("welfare_by_alpha"),
        range=gain_range(percents, "alpha_gain"),
    )
    if min(-percents.min(), percents.max()) >= _TELLING_PERCENT:
        text += prose("This collective thus helps under one learner and harms under another.")
    return text


def _alpha_figure(experiment: Experiment) -> Figure:
    own = Marker("The study's α", experiment.summary["alpha"].iloc[0])
    chart = welfare_by_alpha(experiment.alpha_steps, [own], steps=True)
    x = chart.curves[0].x
    alt = f"Two step curves of welfare, truthful and with uprating, for α from {GENERAL(x[0])} to {GENERAL(x[-1])}."
    note = prose("The first draw of the first scenario.")
    return Figure("welfare_by_alpha", "Welfare against the learner's tolerance", alt, (chart,), note)
