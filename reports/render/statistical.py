"""Diverging bars, estimates with their intervals, and trends, drawn with seaborn."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from ...data.document import Dots, Stacks, Timeline
from .canvas import Canvas
from .drawing import INK, axis_title, label_rows, round_ticks, wrapped
from .palette import COLOURS, PALE

_MOST_WAVES_NAMED = 8
_MOST_WAVES_DOTTED = 12
_BETWEEN_BARS = 0.05


def draw_stacks(axes: Axes, chart: Stacks, canvas: Canvas) -> list[Patch]:
    """Each bar's lower half lies left of the line, with half of any middle point. Returns the legend's entries."""
    shares = np.nan_to_num(np.array(list(chart.series.values()), float))
    count, places = len(shares), np.arange(len(chart.categories))
    colours = sns.blend_palette([COLOURS[5], PALE, COLOURS[0]], count)
    left_of_line = np.clip(count / 2 - np.arange(count), 0, 1) @ shares
    starts = shares.cumsum(axis=0) - shares - left_of_line
    size = canvas.small_points
    for point, (widths, lefts, colour) in enumerate(zip(shares, starts, colours, strict=True)):
        axes.barh(places, widths, 0.72, lefts, color=colour, edgecolor="white", linewidth=0.5)
        ink = "white" if point in (0, count - 1) else INK
        for place in places[widths >= canvas.least_share]:
            middle, text = lefts[place] + widths[place] / 2, f"{100 * widths[place]:.0f}"
            axes.text(middle, place, text, ha="center", va="center_baseline", color=ink, size=size, in_layout=False)
    axes.axvline(0, color="#444444", linewidth=0.6, zorder=0.9)
    axes.use_sticky_edges = False
    axes.margins(x=0.02)
    label_rows(axes, chart, canvas)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{abs(share):.0%}"))
    return [Patch(color=colour, label=wrapped(point, 22)) for point, colour in zip(chart.series, colours, strict=True)]


def draw_dots(axes: Axes, chart: Dots, canvas: Canvas) -> None:
    places = np.arange(len(chart.categories))
    if chart.log_x:
        axes.set_xscale("log", nonpositive="mask")
    if shapes := {place: chart.shapes[name] for place, name in enumerate(chart.categories) if name in chart.shapes}:
        spread = pd.DataFrame(shapes).melt(var_name="place")
        sns.violinplot(
            spread,
            x="value",
            y="place",
            order=places,
            orient="y",
            cut=0,
            inner=None,
            color="#CFE3F1",
            linewidth=0,
            ax=axes,
        )
    if chart.no_effect is not None:
        axes.axvline(chart.no_effect, color="#444444", linewidth=0.6)
    axes.hlines(places, chart.lows, chart.highs, color=INK, linewidth=1.2)
    sns.scatterplot(x=np.array(chart.values, float), y=places, color=COLOURS[0], s=26, zorder=3, ax=axes)
    axes.set_ylabel("")
    label_rows(axes, chart, canvas)
    round_ticks(axes.xaxis, chart.format)


def draw_timeline(axes: Axes, chart: Timeline, canvas: Canvas) -> None:
    marker = "o" if len(chart.times) <= _MOST_WAVES_DOTTED else None
    count = len(chart.curves)
    shifts = (np.arange(count) - (count - 1) / 2) * _BETWEEN_BARS * chart.as_bars
    for curve, colour, shift in zip(chart.curves, sns.color_palette(COLOURS, count), shifts, strict=True):
        x, y = np.array(curve.x) + shift, np.array(curve.y, float)
        sns.lineplot(
            x=x, y=y, color=colour, marker=marker, label=wrapped(curve.label), errorbar=None, legend=False, ax=axes
        )
        if curve.band and chart.as_bars:
            axes.vlines(x, *np.array(curve.band, float), color=colour, linewidth=1.2)
            axes.set_xlim(-0.5, len(chart.times) - 0.5)
        elif curve.band:
            axes.fill_between(x, *np.array(curve.band, float), color=colour, alpha=0.15, linewidth=0)
    step = 1 + (len(chart.times) - 1) // _MOST_WAVES_NAMED
    axes.set_xticks(range(len(chart.times))[::step], [wrapped(time, 12, 2) for time in chart.times[::step]])
    axes.set(xlabel=axis_title(chart.x_label, canvas), ylabel=wrapped(chart.y_label))
    axes.grid(axis="y")
    round_ticks(axes.yaxis, chart.y_format)
