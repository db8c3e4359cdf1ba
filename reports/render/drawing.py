"""How each kind of chart is drawn, in one style that colour-blind readers can follow."""

import textwrap
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ...data.document import Bars, Curves, Dots, Format, Heatmap, Stacks
from .canvas import PAGE, Canvas
from .palette import COLOURS, PALE

Rows = Bars | Stacks | Dots
"""The charts that have a row for each category."""

INK = "#222222"
_LEVEL_COLOURS = (PALE, "#E69F00", "#0072B2", "#009E73", "#CC79A7")
_DIVERGING = LinearSegmentedColormap.from_list("signed", ["#D55E00", "#F7F7F7", "#0072B2"])
_MOST_TICKS, _SHORT_TICK = 12, 6
_LINE_INCHES = 0.135
_MARKER_STYLES = (("#222222", ":"), ("#009E73", "-."), ("#CC79A7", "--"))


def wrapped(label: str, width: int = 34, lines: int = 3) -> str:
    return textwrap.fill(label, width, max_lines=lines, placeholder="…")


def axis_title(text: str, canvas: Canvas) -> str:
    """As much of it on a narrow canvas as on a page."""
    return wrapped(text, canvas.line, 2 * PAGE.line // canvas.line)


def _bar_labels(chart: Rows, canvas: Canvas) -> list[str]:
    """Many bars get wider labels on fewer lines, so that the figure still fits a page."""
    many = len(chart.categories) > 15
    return [wrapped(label, *(canvas.crowded_label if many else canvas.label)) for label in chart.categories]


def _label_height(labels: Iterable[str]) -> float:
    """Inches for the tallest, with a gap that grows for those of more than three lines."""
    lines = max((label.count("\n") + 1 for label in labels), default=1)
    return 0.05 * max(lines - 2, 1) + _LINE_INCHES * lines


def rows_height(chart: Rows, canvas: Canvas) -> float:
    """Inches that keep every label clear of its neighbours."""
    if isinstance(chart, Bars):
        least = 0.1 + 0.06 * len(chart.series)
    else:
        least = 0.5 if isinstance(chart, Dots) and chart.shapes else 0.24
    title_lines = axis_title(chart.value_label, canvas).count("\n") + 1
    return (
        0.75
        + _LINE_INCHES * max(title_lines - 2, 0)
        + len(chart.categories) * max(_label_height(_bar_labels(chart, canvas)), least)
    )


def label_rows(axes: Axes, chart: Rows, canvas: Canvas) -> None:
    count = len(chart.categories)
    axes.set_yticks(range(count), _bar_labels(chart, canvas))
    axes.set_ylim(max(1, count) - 0.5, -0.5)
    axes.set_xlabel(axis_title(chart.value_label, canvas))
    if all(len(label) < 4 for label in chart.categories):  # bare numbers do not say what they count
        axes.set_ylabel(wrapped(chart.category_label, 20, 2))
    axes.grid(axis="x")


def draw_bars(axes: Axes, chart: Bars, canvas: Canvas) -> None:
    places, thickness = np.arange(len(chart.categories)), 0.72 / max(1, len(chart.series))
    for number, (name, values) in enumerate(chart.series.items()):
        centres = places - 0.36 + thickness * (number + 0.5)
        colour = COLOURS[number % len(COLOURS)]
        axes.barh(centres, _finite(values), thickness, color=colour, label=name if len(chart.series) > 1 else None)
        if name in chart.intervals:
            low, high = map(_finite, chart.intervals[name])
            axes.hlines(centres, low, high, color=INK, linewidth=1)
    axes.axvline(0, color="#444444", linewidth=0.6)
    label_rows(axes, chart, canvas)
    round_ticks(axes.xaxis, chart.format)


def draw_curves(axes: Axes, chart: Curves, canvas: Canvas) -> None:
    for number, curve in enumerate(chart.curves):
        colour, x = COLOURS[number % len(COLOURS)], _finite(curve.x)
        steps = "steps-post" if curve.steps else "default"
        axes.plot(
            x,
            _finite(curve.y),
            "--" if curve.dashed else "-",
            color=colour,
            drawstyle=steps,
            label=wrapped(curve.label),
        )
        if curve.band:
            low, high = map(_finite, curve.band)
            axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0, step="post" if curve.steps else None)
    for number, marker in enumerate(chart.markers):
        colour, dashes = _MARKER_STYLES[number % len(_MARKER_STYLES)]
        axes.axvline(marker.x, color=colour, linestyle=dashes, linewidth=1.2, label=wrapped(marker.label, 40))
        if marker.interval:
            axes.axvspan(*marker.interval, color=colour, alpha=0.12, linewidth=0)
    axes.set(xlabel=chart.x_label, ylabel=wrapped(chart.y_label))
    axes.grid(axis="y")
    round_ticks(axes.xaxis, chart.x_format)
    round_ticks(axes.yaxis, chart.y_format)
    _spread_crowded_x(axes, chart)
    axes.set_xlabel(axis_title(axes.get_xlabel(), canvas))


def _spread_crowded_x(axes: Axes, chart: Curves) -> None:
    """A log axis, which still shows 0, where a quarter of the points would crowd into a linear one's first 5%."""
    x = _finite([value for curve in chart.curves for value in curve.x])
    positive = np.unique(x[x > 0])
    if len(positive) < 3 or (x < 0).any() or np.mean(positive <= positive[-1] / 20) < 0.25:
        return
    labels = axes.xaxis.get_major_formatter()
    axes.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(positive[0])), linscale=0.5)
    axes.xaxis.set_major_formatter(labels)
    axes.set(xlim=(0, 1.1 * positive[-1]), xlabel=f"{chart.x_label} (log scale)")


def _heatmap_ticks(chart: Heatmap, canvas: Canvas) -> list[dict[int, str]]:
    """The labels across and up, by their places. Long names that both sides share are numbered, to be said once."""
    across, up = chart.x, chart.y
    if list(across) == list(up)[::-1] and any(len(name) > _SHORT_TICK for name in across):
        up = [wrapped(f"{number}. {name}", *canvas.crowded_label) for number, name in enumerate(across, 1)][::-1]
        across = [str(number) for number in range(1, len(across) + 1)]
    return [dict(list(enumerate(labels))[:: 1 + (len(labels) - 1) // _MOST_TICKS]) for labels in (across, up)]


def heatmap_height(chart: Heatmap, canvas: Canvas) -> float:
    """Inches that keep every label of a row clear of its neighbours."""
    labels = _heatmap_ticks(chart, canvas)[1].values()
    return 0.5 + len(labels) * _label_height(labels)


def draw_heatmap(axes: Axes, chart: Heatmap, canvas: Canvas) -> list[Patch]:
    """Cells carry their own values or a legend names their colours. Returns that legend's entries."""
    values = _finite(chart.values)
    reach = np.abs(np.nan_to_num(values)).max() or 1
    colours = ListedColormap(_LEVEL_COLOURS[: len(chart.levels)]) if chart.levels else _DIVERGING
    scale = Normalize(-0.5, len(chart.levels) - 0.5) if chart.levels else Normalize(-reach, reach)
    mesh = axes.pcolormesh(values, cmap=colours, norm=scale, edgecolors="white", linewidth=0.8)
    for axis, ticks in zip((axes.xaxis, axes.yaxis), _heatmap_ticks(chart, canvas), strict=True):
        axis.set_ticks(np.add(list(ticks), 0.5), list(ticks.values()))
    axes.set(xlabel=axis_title(chart.x_label, canvas), ylabel=wrapped(chart.y_label))
    axes.spines[:].set_visible(False)
    if chart.levels:
        return [Patch(color=colour, label=level) for colour, level in zip(_LEVEL_COLOURS, chart.levels, strict=False)]
    if len(chart.y) > _MOST_TICKS or len(chart.x) > canvas.cells:
        round_ticks(axes.figure.colorbar(mesh, label=chart.value_label).ax.yaxis, chart.format)
        return []
    axes.set_title(axis_title(chart.value_label, canvas))
    for (row, column), value in np.ndenumerate(values):
        ink = "white" if abs(value) > 0.7 * reach else "#111111"
        axes.text(
            column + 0.5, row + 0.5, str(chart.format(value)), ha="center", va="center", color=ink, in_layout=False
        )
    return []


def _finite(values: Sequence) -> np.ndarray:
    array = np.array(values, dtype=float)
    return np.where(np.isfinite(array), array, np.nan)


def round_ticks(axis: Axis, shown: Format) -> None:
    """A few round ticks, with as many decimals as they need and no more."""
    is_share = shown.kind in ("percent", "points")
    scale, unit = 100 if is_share else 1, "%" if shown.kind == "percent" else ""
    if axis.get_scale() == "log":
        decades = np.ptp(np.log10(axis.get_view_interval()))
        axis.set_major_locator(LogLocator(subs=(1,) if decades > 3 else (1, 2, 5)))
        axis.set_minor_locator(NullLocator())
    else:
        axis.set_major_locator(MaxNLocator(nbins="auto", steps=[1, 2, 5, 10]))

    def text(value: float, _: int) -> str:
        sign = "+" if shown.signed and value > 1e-12 else ""
        return f"{sign}{round(value * scale, 9) + 0:,.10g}{unit}".replace("-", "−")

    axis.set_major_formatter(FuncFormatter(text))
