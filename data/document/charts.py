"""Charts as data: what to show, with no word on how. Each can give the numbers behind it as columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .numbers import COUNT, GENERAL, PERCENT, Format, percent
from .tables import Column, numbers, ranges, texts

Values = Sequence[float]


@dataclass(frozen=True)
class Bars:
    """Horizontal bars, one for each category and series. `intervals` gives a series its (lows, highs)."""

    categories: Sequence[str]
    series: Mapping[str, Values]
    category_label: str
    value_label: str
    format: Format = GENERAL
    intervals: Mapping[str, tuple[Values, Values]] = field(default_factory=dict)
    title: str = ""

    def columns(self) -> tuple[Column, ...]:
        return (
            _labels(self.category_label, self.categories),
            *(numbers(name, values, self.format) for name, values in self.series.items()),
            *(ranges(name, *ends, self.format) for name, ends in self.intervals.items()),
        )


@dataclass(frozen=True)
class Curve:
    """`band` is (lows, highs). With `steps`, each y holds from its x up to the next."""

    label: str
    x: Values
    y: Values
    band: tuple[Values, Values] | None = None
    steps: bool = False
    dashed: bool = False


@dataclass(frozen=True)
class Marker:
    """A place on the x axis that the legend names, with an optional interval shaded around it."""

    label: str
    x: float
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Curves:
    curves: Sequence[Curve]
    x_label: str
    y_label: str
    x_format: Format = GENERAL
    y_format: Format = GENERAL
    markers: Sequence[Marker] = ()
    title: str = ""

    def columns(self) -> tuple[Column, ...]:
        rows: list[tuple] = []
        for curve in self.curves:
            band = curve.band or ([None] * len(curve.x),) * 2
            rows += [(curve.label, *point) for point in zip(curve.x, curve.y, *band, strict=True)]
        for marker in self.markers:
            places = zip(("", ": low", ": high"), (marker.x, *(marker.interval or ())), strict=False)
            rows += [(marker.label + end, x, None, None, None) for end, x in places]
        labels, x, y, lows, highs = zip(*rows, strict=True)
        band = [ranges("Band", lows, highs, self.y_format)] if any(curve.band for curve in self.curves) else []
        return (
            texts("Series", labels),
            numbers(self.x_label, x, self.x_format),
            numbers(self.y_label, y, self.y_format),
            *band,
        )


@dataclass(frozen=True)
class Heatmap:
    """`values[row][column]`, first row at the bottom. With `levels`, each value is the position of its level."""

    values: Sequence[Values]
    x: Sequence[str]
    y: Sequence[str]
    x_label: str
    y_label: str
    value_label: str
    format: Format = GENERAL
    levels: Sequence[str] = ()
    title: str = ""

    def columns(self) -> tuple[Column, ...]:
        cells = [
            (y, x, value)
            for y, row in zip(self.y, self.values, strict=True)
            for x, value in zip(self.x, row, strict=True)
        ]
        ys, xs, values = zip(*cells, strict=True)
        if self.levels:
            shown = texts(self.value_label, (self.levels[int(value)] for value in values))
        else:
            shown = numbers(self.value_label, values, self.format)
        return _labels(self.y_label, ys), _labels(self.x_label, xs), shown


@dataclass(frozen=True)
class Stacks:
    """Diverging bars: `series` has the share of each point of a scale in each category, from low to high."""

    categories: Sequence[str]
    series: Mapping[str, Values]
    category_label: str
    value_label: str
    title: str = ""

    def columns(self) -> tuple[Column, ...]:
        shares = (numbers(point, values, PERCENT) for point, values in self.series.items())
        return texts(self.category_label, self.categories), *shares


@dataclass(frozen=True)
class Dots:
    """An estimate and its interval for each category, with a line at `no_effect`.

    `shapes` gives a category evenly spaced quantiles, which are drawn behind it as a distribution.
    """

    categories: Sequence[str]
    values: Values
    lows: Values
    highs: Values
    category_label: str
    value_label: str
    format: Format = GENERAL
    shapes: Mapping[str, Values] = field(default_factory=dict)
    no_effect: float | None = None
    log_x: bool = False
    title: str = ""

    def columns(self) -> tuple[Column, ...]:
        return (
            texts(self.category_label, self.categories),
            numbers(self.value_label, self.values, self.format),
            ranges("95% interval", self.lows, self.highs, self.format),
        )


@dataclass(frozen=True)
class Timeline:
    """Curves through named `times`. Each has a y for every time, and its x is the time's position.

    Where nothing lies between the times, as between arms, the bands are drawn `as_bars`.
    """

    times: Sequence[str]
    curves: Sequence[Curve]
    x_label: str
    y_label: str
    y_format: Format = GENERAL
    title: str = ""
    as_bars: bool = False

    def columns(self) -> tuple[Column, ...]:
        lines = (numbers(curve.label, curve.y, self.y_format) for curve in self.curves)
        bands = (ranges(curve.label, *curve.band, self.y_format) for curve in self.curves if curve.band)
        return texts(self.x_label, self.times), *lines, *bands


def _labels(header: str, labels: Sequence[str]) -> Column:
    """An axis that is labelled with whole numbers or percents holds numbers in the workbook."""
    if all(re.fullmatch(r"[1-9]\d{0,5}", label) for label in labels):
        return numbers(header, map(float, labels), COUNT)
    if all(re.fullmatch(r"\d+%", label) for label in labels):
        return numbers(header, (float(label[:-1]) / 100 for label in labels), percent(0))
    return texts(header, labels)


Chart = Bars | Curves | Heatmap | Stacks | Dots | Timeline
