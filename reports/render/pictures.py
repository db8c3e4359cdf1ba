"""Figures as SVG, the same bytes every time."""

import dataclasses
import functools
import io
import math
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import matplotlib.figure
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Patch

from ...data.document import Bars, Chart, Curves, Dots, Figure, Heatmap, Stacks, Timeline
from .canvas import PAGE, Canvas
from .drawing import Rows, draw_bars, draw_curves, draw_heatmap, heatmap_height, rows_height, wrapped
from .palette import PALE

_PANEL_INCHES, _LINE_INCHES = 2.7, 0.2
_KEY_CHARACTERS, _HALF_TITLE_CHARACTERS = 8, 28
_TICK_GAP_PIXELS = 2

# DejaVu comes with matplotlib. Where the machine has them, these fill in the scripts that it lacks.
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Segoe UI Emoji")
_STYLE = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "axes.edgecolor": "#777777",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": PALE,
    "legend.frameon": False,
    "lines.linewidth": 1.6,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "text.parse_math": False,  # a genre may be called $5 and $10
    "svg.fonttype": "none",
    "svg.hashsalt": "altruism",
}


@functools.cache
def style() -> dict[Any, Any]:
    """Every matplotlib setting, so that the user's own cannot change the report."""
    installed = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed), "sans-serif"]
    defaults = {name: value for name, value in matplotlib.rcParamsDefault.items() if name != "backend"}
    return {**defaults, **_STYLE, "font.family": fonts}


def draw_svg(figure: Figure, canvas: Canvas = PAGE) -> bytes:
    with matplotlib.rc_context(style()), warnings.catch_warnings():
        # The text stays text, so whatever shows the picture supplies the glyphs.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        draw(figure, canvas).savefig(
            content := io.BytesIO(), format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return content.getvalue()


class _Plot(matplotlib.figure.Figure):
    """A notebook shows it even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(content := io.BytesIO(), format="png", dpi=120)
        return content.getvalue()


def plot(figure: Figure, stamp: str) -> matplotlib.figure.Figure:
    """For a result's `plot()`."""
    with matplotlib.rc_context(style()):
        return draw(dataclasses.replace(figure, stamp=stamp))


def draw(figure: Figure, canvas: Canvas = PAGE) -> matplotlib.figure.Figure:
    """Panels side by side as far as they fit, under one legend."""
    drawn = _Plot(layout="constrained")
    columns = min(canvas.panels, len(figure.panels))
    rows = math.ceil(len(figure.panels) / columns)
    legend_lines = _add_legend(drawn, _add_panels(drawn, figure.panels, rows, columns, canvas), canvas)
    title_lines = max(len(axes.get_title("left").splitlines()) for axes in drawn.axes)
    panel = max(_height(chart, canvas) for chart in figure.panels)
    footer = _LINE_INCHES if figure.stamp else 0
    height = rows * (panel + _LINE_INCHES * title_lines) + _LINE_INCHES * legend_lines + footer
    drawn.set_size_inches(canvas.inches, height)
    size = canvas.small_points
    drawn.text(0.995, 0.03 / height, figure.stamp, ha="right", va="bottom", size=size, color="#8A4B00", in_layout=False)
    # Laid out here and then left alone, as saving would otherwise draw everything twice.
    ConstrainedLayoutEngine(rect=(0, footer / height, 1, 1 - footer / height)).execute(drawn)
    drawn.set_layout_engine(None)
    for axes in drawn.axes:
        _thin_ticks(axes)
    return drawn


def _height(chart: Chart, canvas: Canvas) -> float:
    if isinstance(chart, Rows):
        return rows_height(chart, canvas)
    return max(_PANEL_INCHES, heatmap_height(chart, canvas) if isinstance(chart, Heatmap) else 0)


def _thin_ticks(axes: Axes) -> None:
    """Keep every second or third tick under the plot, if their labels would touch."""
    low, high = sorted(axes.get_xlim())
    ticks = zip(axes.get_xticks(), axes.get_xticklabels(), strict=False)
    shown = [(place, label) for place, label in ticks if low <= place <= high]
    boxes, step = [label.get_window_extent().padded(_TICK_GAP_PIXELS) for _, label in shown], 1
    while any(one.overlaps(other) for one, other in zip(boxes, boxes[step:], strict=False)):
        step += 1
    if step > 1:
        first = next((number for number, (place, _) in enumerate(shown) if place == 0), 0) % step
        kept = shown[first::step]
        axes.set_xticks([place for place, _ in kept], [label.get_text() for _, label in kept])


def _add_panels(
    drawn: matplotlib.figure.Figure, panels: Sequence[Chart], rows: int, columns: int, canvas: Canvas
) -> dict[str, Any]:
    """Returns the legend's entries. Bars of the same categories share their labels and their scale."""
    alike = len({tuple(chart.categories) if isinstance(chart, Bars) else id(chart) for chart in panels}) == 1
    entries: list[Any] = []
    for place, chart in enumerate(panels):
        axes = drawn.add_subplot(rows, columns, place + 1, sharex=drawn.axes[0] if alike and place else None)
        match chart:
            case Bars():
                draw_bars(axes, chart, canvas)
                axes.tick_params(labelleft=not (alike and place % columns))
            case Curves():
                draw_curves(axes, chart, canvas)
            case Heatmap():
                entries += draw_heatmap(axes, chart, canvas)
            case _:
                entries += _draw_statistical(axes, chart, canvas)
        if chart.title:
            axes.set_title(wrapped(chart.title, canvas.title if columns == 1 else _HALF_TITLE_CHARACTERS))
        entries += [*axes.lines, *axes.containers]
    return {entry.get_label(): entry for entry in entries if not entry.get_label().startswith("_")}


def _draw_statistical(axes: Axes, chart: Stacks | Dots | Timeline, canvas: Canvas) -> list[Patch]:
    """Only a report that has such a chart waits for seaborn to load."""
    from .statistical import draw_dots, draw_stacks, draw_timeline

    match chart:
        case Stacks():
            return draw_stacks(axes, chart, canvas)
        case Dots():
            draw_dots(axes, chart, canvas)
        case Timeline():
            draw_timeline(axes, chart, canvas)
    return []


def _add_legend(drawn: matplotlib.figure.Figure, entries: dict[str, Any], canvas: Canvas) -> int:
    """As many entries across as fit. Returns the lines of text that the legend takes."""
    if len(entries) < 2:
        return 0
    room = canvas.legend - 2 * _KEY_CHARACTERS
    names = [name if "\n" in name else wrapped(name, room) for name in entries]
    labels = [name.splitlines() or [""] for name in names]
    widest = max(len(line) for lines in labels for line in lines)
    across = max(1, min(len(entries), canvas.legend // (widest + _KEY_CHARACTERS)))
    drawn.legend(entries.values(), names, loc="outside upper center", ncols=across)
    return math.ceil(len(entries) / across) * max(map(len, labels))
