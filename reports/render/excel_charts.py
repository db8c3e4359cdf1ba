"""Figures as Excel's own charts, which follow the cells beside them and can be restyled."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_range_abs
from xlsxwriter.worksheet import Worksheet

from ...data.document import (
    GENERAL,
    Bars,
    Chart,
    Column,
    Curve,
    Curves,
    Dots,
    Format,
    Heatmap,
    Number,
    Stacks,
    Timeline,
    numbers,
    percent,
    texts,
)
from .excel_numbers import number_pattern, stored_value
from .palette import COLOURS, PALE

_MARKER_COLOURS = ("#444444", "#D55E00")
_LEVEL_FILLS = (PALE, "#F5D999", "#99C7E0", "#99D8C7", "#EBC9DC")
_DIVERGING = ((213, 94, 0), (227, 230, 234), (0, 114, 178))
_WIDTH_PIXELS, _LEAST_PIXELS = 680, 340
_MOST_STEPS = 8
_GRID_LINES = {"visible": True, "line": {"color": PALE}}
_PLAIN = {"bold": False, "size": 10}


@dataclass(frozen=True)
class _Cells:
    """The `columns` that a chart is drawn from, and the `hidden` ones after them. All start at `first_row`."""

    sheet: str
    columns: Sequence[Column]
    first_row: int
    hidden: list[Column] = field(default_factory=list)

    def series(self, name: str, x: int, y: int, rows: range) -> dict[str, Any]:
        """A copy of the values goes with their place, for viewers that do not read the cells."""
        series: dict[str, Any] = {"name": f"\u200b{name}"}  # so that no name is taken for a reference to a cell
        for axis, column in (("categories", x), ("values", y)):
            series[axis] = [self.sheet, self.first_row + rows[0], column, self.first_row + rows[-1], column]
            series[f"{axis}_data"] = [self.value(column, row) for row in rows]
        return series

    def value(self, column: int, row: int) -> Any:
        cell = [*self.columns, *self.hidden][column].cells[row]
        if not isinstance(cell, Number):
            return str(cell)
        return None if cell.value is None else stored_value(cell.value, cell.format)

    def error_bars(self, middle: int, low: int, rows: range) -> dict[str, Any]:
        """From the column `low` to the one after it. Excel wants their lengths, which get columns of their own."""
        bars: dict[str, Any] = {"type": "custom", "end_style": 0}
        for side, end in (("minus", low), ("plus", low + 1)):
            pairs = ((self.value(middle, row), self.value(end, row)) for row in range(len(self.columns[0].cells)))
            lengths = [None if None in pair else abs(pair[0] - pair[1]) for pair in pairs]
            column = self.add_hidden(numbers(f"Error bar: {side}", lengths, GENERAL))
            area = xl_range_abs(self.first_row + rows[0], column, self.first_row + rows[-1], column)
            bars |= {
                f"{side}_values": f"={quote_sheetname(self.sheet)}!{area}",
                f"{side}_data": [lengths[r] for r in rows],
            }
        return bars

    def add_hidden(self, column: Column) -> int:
        """Returns its place in the sheet."""
        self.hidden.append(column)
        return len(self.columns) + len(self.hidden) - 1


def for_excel(chart: Chart) -> Chart:
    """Excel draws no steps, so a curve of them gets a point at both ends of each."""
    if not isinstance(chart, Curves):
        return chart

    def doubled(values: Sequence[float]) -> list[float]:
        return [value for value in values for _ in range(2)]

    def cornered(curve: Curve) -> Curve:
        band = curve.band and (doubled(curve.band[0])[:-1], doubled(curve.band[1])[:-1])
        return replace(curve, x=doubled(curve.x)[1:], y=doubled(curve.y)[:-1], band=band, steps=False)

    return replace(chart, curves=[cornered(curve) if curve.steps else curve for curve in chart.curves])


def columns_of(chart: Chart) -> Sequence[Column]:
    return _grid(chart) if isinstance(chart, Heatmap) else chart.columns()


def add_chart(
    book: Workbook, sheet: Worksheet, chart: Chart, columns: Sequence[Column], first_row: int
) -> list[Column]:
    """Draw the chart to the right of its `columns`. Returns the hidden columns that must follow those."""
    cells = _Cells(str(sheet.name), columns, first_row)
    if not columns[0].cells:
        return []
    match chart:
        case Heatmap():
            _colour_grid(book, sheet, chart, first_row)
            return []
        case Bars():
            drawn = _bars(book, chart, cells)
        case Stacks():
            drawn = _stacks(book, chart, cells)
        case Dots():
            drawn = _dots(book, chart, cells)
        case Timeline():
            drawn = _timeline(book, chart, cells)
        case Curves():
            drawn = _curves(book, chart, cells)
    if not drawn.series:
        return []
    drawn.set_title({"none": True})
    drawn.set_legend({"position": "top"} if len(drawn.series) > 1 else {"none": True})
    drawn.set_chartarea({"border": {"none": True}})
    drawn.show_hidden_data()
    end = len(columns) + len(cells.hidden)
    if cells.hidden:
        sheet.set_column(len(columns), end - 1, options={"hidden": True})
    sheet.insert_chart(first_row, end, drawn, {"x_offset": 20, "object_position": 2})
    return cells.hidden


def _bars(book: Workbook, chart: Bars, cells: _Cells) -> Any:
    drawn: Any = book.add_chart({"type": "bar"})
    rows = range(len(chart.categories))
    lows = dict(zip(chart.intervals, itertools.count(1 + len(chart.series), 2)))
    for column, (name, colour) in enumerate(zip(chart.series, itertools.cycle(COLOURS)), 1):
        interval = {"x_error_bars": cells.error_bars(column, lows[name], rows)} if name in lows else {}
        drawn.add_series(cells.series(name, 0, column, rows) | {"fill": {"color": colour}, "gap": 50} | interval)
    ends = [[0], *chart.series.values(), *itertools.chain(*chart.intervals.values())]
    value_axis = _axis(chart.value_label, chart.format) | _extent(ends, chart.format)
    _lay_down(drawn, value_axis, len(rows) * (22 + 8 * len(chart.series)))
    return drawn


def _stacks(book: Workbook, chart: Stacks, cells: _Cells) -> Any:
    drawn: Any = book.add_chart({"type": "bar", "subtype": "stacked"})
    rows = range(len(chart.categories))
    for column, name in enumerate(chart.series, 1):
        fill = {"color": _diverging((column - 1) / max(1, len(chart.series) - 1))}
        drawn.add_series(cells.series(name, 0, column, rows) | {"fill": fill, "border": {"color": "white"}, "gap": 40})
    _lay_down(drawn, _axis(chart.value_label, percent(0)) | {"max": 1}, 30 * len(rows))
    return drawn


def _diverging(place: float) -> str:
    """The colour of a scale's point, from 0 for its lowest to 1 for its highest."""
    channels = (np.interp(place, (0, 0.5, 1), levels) for levels in zip(*_DIVERGING, strict=True))
    return "#" + "".join(f"{round(channel):02X}" for channel in channels)


def _lay_down(drawn: Any, value_axis: dict[str, Any], pixels: int) -> None:
    """Horizontal bars in the order of their rows, each with its label."""
    drawn.set_y_axis({"reverse": True, "label_position": "low", "interval_unit": 1})
    drawn.set_x_axis(value_axis)
    drawn.set_size({"width": _WIDTH_PIXELS, "height": max(_LEAST_PIXELS, 90 + pixels)})


def _dots(book: Workbook, chart: Dots, cells: _Cells) -> Any:
    """Upright, as Excel sets dots against categories in no other way."""
    drawn: Any = book.add_chart({"type": "line"})
    rows = range(len(chart.categories))
    look = {"line": {"none": True}, "marker": _marker(COLOURS[0]), "y_error_bars": cells.error_bars(1, 2, rows)}
    drawn.add_series(cells.series(chart.value_label, 0, 1, rows) | look)
    drawn.set_x_axis({"label_position": "low", "interval_unit": 1})
    crossing = {} if chart.no_effect is None else {"crossing": chart.no_effect}
    ends = [chart.values, chart.lows, chart.highs, list(crossing.values())]
    extent = {} if chart.log_x else _extent(ends, chart.format)
    drawn.set_y_axis(_axis(chart.value_label, chart.format, chart.log_x) | crossing | extent)
    drawn.set_size({"width": _WIDTH_PIXELS, "height": _LEAST_PIXELS})
    return drawn


def _extent(values: Iterable[Sequence[float]], shown: Format) -> dict[str, Any]:
    """Round ends for an axis. Left to itself, a spreadsheet cuts error bars off, and lets shares run to 120%."""
    ends = np.array(list(itertools.chain(*values)), float)
    ends = stored_value(1, shown) * ends[np.isfinite(ends)]
    if len(set(ends)) < 2:
        return {}
    least_step = np.ptp(ends) / _MOST_STEPS
    power = 10 ** math.floor(math.log10(least_step))
    step = next(times * power for times in (1, 2, 5, 10) if times * power >= least_step)
    steps = (ends / step).round(9)
    ticks = {"major_unit": step, "num_format": _tick_pattern(step, shown)}
    return {"min": step * math.floor(steps.min()), "max": step * math.ceil(steps.max()), **ticks}


def _tick_pattern(step: float, shown: Format) -> str:
    """As many decimals as tell one tick from the next."""
    shown_step = 100 * step if shown.kind == "percent" else step
    return number_pattern(replace(shown, places=max(0, -math.floor(round(math.log10(shown_step), 9)))))


def _heights(curves: Sequence[Curve]) -> list[Sequence[float]]:
    return [values for curve in curves for values in (curve.y, *(curve.band or ()))]


def _timeline(book: Workbook, chart: Timeline, cells: _Cells) -> Any:
    drawn: Any = book.add_chart({"type": "line"})
    rows, lows = range(len(chart.times)), itertools.count(1 + len(chart.curves), 2)
    for column, (curve, colour) in enumerate(zip(chart.curves, itertools.cycle(COLOURS)), 1):
        look = {"line": {"color": colour, "width": 1.75}, "marker": _marker(colour)}
        if curve.band:
            look["y_error_bars"] = cells.error_bars(column, next(lows), rows) | {"line": {"color": colour}}
        drawn.add_series(cells.series(curve.label, 0, column, rows) | look)
    drawn.set_x_axis({"label_position": "low"})
    drawn.set_y_axis(_axis(chart.y_label, chart.y_format) | _extent(_heights(chart.curves), chart.y_format))
    drawn.set_size({"width": _WIDTH_PIXELS, "height": _LEAST_PIXELS})
    return drawn


def _marker(colour: str) -> dict[str, Any]:
    return {"type": "circle", "size": 7, "fill": {"color": colour}, "border": {"none": True}}


def _curves(book: Workbook, chart: Curves, cells: _Cells) -> Any:
    drawn: Any = book.add_chart({"type": "scatter", "subtype": "straight"})
    start = 0
    for curve, colour in zip(chart.curves, itertools.cycle(COLOURS)):
        if not (rows := range(start, start := start + len(curve.x))):
            continue
        line = {"color": colour, "width": 1.75, "dash_type": "dash" if curve.dashed else "solid"}
        look: dict[str, Any] = {"line": line}
        if curve.band:
            look["y_error_bars"] = cells.error_bars(2, 3, rows) | {"line": {"color": colour, "transparency": 30}}
        drawn.add_series(cells.series(curve.label, 1, 2, rows) | look)
    marked = [(marker.x, *(marker.interval or ())) for marker in chart.markers]
    across = _extent([*(curve.x for curve in chart.curves), *marked], chart.x_format)
    if upward := _extent(_heights(chart.curves), chart.y_format):
        for marker, places, colour in zip(chart.markers, marked, itertools.cycle(_MARKER_COLOURS)):
            rows = range(start, start := start + len(places))
            drawn.add_series(_upright_lines(cells, marker.label, rows, upward, colour))
    drawn.set_x_axis(_axis(chart.x_label, chart.x_format) | across | {"major_gridlines": {"visible": False}})
    drawn.set_y_axis(_axis(chart.y_label, chart.y_format) | upward)
    drawn.set_size({"width": _WIDTH_PIXELS, "height": _LEAST_PIXELS})
    return drawn


def _upright_lines(cells: _Cells, label: str, rows: range, extent: dict[str, Any], colour: str) -> dict[str, Any]:
    """Excel has no such lines, so each is the error bar of a point at the foot of the chart."""
    foot = cells.add_hidden(numbers("Foot of the chart", [extent["min"]] * len(cells.columns[0].cells), GENERAL))
    line, height = {"color": colour, "width": 1, "dash_type": "square_dot"}, extent["max"] - extent["min"]
    bars = {"type": "fixed", "value": height, "direction": "plus", "end_style": 0, "line": line}
    return cells.series(label, 1, foot, rows) | {"line": line, "y_error_bars": bars}


def _axis(label: str, shown: Format, is_log: bool = False) -> dict[str, Any]:
    pattern = "General" if shown.kind == "fixed" else number_pattern(replace(shown, places=min(shown.places, 1)))
    looks = {"name_font": _PLAIN, "label_position": "low", "major_gridlines": _GRID_LINES}
    return {"name": f"\u200b{label}", "num_format": pattern, "log_base": 10 if is_log else None, **looks}


def _grid(chart: Heatmap) -> list[Column]:
    """Excel's heatmap is a grid of coloured cells."""
    columns = zip(chart.x, zip(*chart.values[::-1], strict=True), strict=True)
    if chart.levels:
        grid = [texts(x, (chart.levels[int(value)] for value in values)) for x, values in columns]
    else:
        grid = [numbers(x, values, chart.format) for x, values in columns]
    return [texts(f"{chart.y_label} (down), by {chart.x_label} (across)", chart.y[::-1]), *grid]


def _colour_grid(book: Workbook, sheet: Worksheet, chart: Heatmap, row: int) -> None:
    area = (row, 1, row + len(chart.y) - 1, len(chart.x))
    for level, fill in zip(chart.levels, _LEVEL_FILLS, strict=False):
        rule = {"type": "cell", "criteria": "==", "value": '"' + level.replace('"', '""') + '"'}
        sheet.conditional_format(*area, rule | {"format": book.add_format({"bg_color": fill})})
    if not chart.levels:
        colours = {"min_color": "#EEAF80", "mid_color": "#FFFFFF", "max_color": "#80B9D9"}
        sheet.conditional_format(*area, {"type": "3_color_scale", "mid_type": "num", "mid_value": 0, **colours})
