"""How much room a figure has. A phone gets its own drawing, as shrinking a page's would shrink the text too."""

from collections.abc import Mapping
from dataclasses import dataclass

Pictures = Mapping[str, bytes]
"""Each picture by its path in the report folder."""


@dataclass(frozen=True)
class Canvas:
    """Its width in `inches`, the most `panels` side by side, and the `small_points` of its smallest text.

    A `label` of a row has at most so many characters and lines, and a `crowded_label` is one of many. A `line`, a
    `legend` and a `title` have so many characters. Values are written in a heatmap that is at most so many `cells`
    wide, and in the parts of a stacked bar from the `least_share` up.
    """

    inches: float
    panels: int
    small_points: float
    label: tuple[int, int]
    crowded_label: tuple[int, int]
    line: int
    legend: int
    title: int
    cells: int
    least_share: float


PAGE = Canvas(
    inches=6.3,
    panels=2,
    small_points=7,
    label=(34, 3),
    crowded_label=(42, 2),
    line=60,
    legend=90,
    title=45,
    cells=12,
    least_share=0.06,
)
PHONE = Canvas(
    inches=3.6,
    panels=1,
    small_points=8,
    label=(20, 6),
    crowded_label=(22, 4),
    line=30,
    legend=56,
    title=28,
    cells=5,
    least_share=0.1,
)
