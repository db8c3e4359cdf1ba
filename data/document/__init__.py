"""The document that analyses and sections write and renderers read. It holds results and computes none."""

from .blocks import Block, Bullets, Document, Figure, Part, Quote, Section, walk
from .charts import Bars, Chart, Curve, Curves, Dots, Heatmap, Marker, Stacks, Timeline
from .numbers import (
    CORRELATION,
    COUNT,
    DATE,
    DURATION,
    GENERAL,
    P_VALUE,
    PERCENT,
    POINTS,
    SIGNED_PERCENT,
    Format,
    Number,
    Range,
    decimals,
    percent,
    visible_percent,
)
from .prose import Paragraph, Reference, Span, clauses, plural, prose, series, share_word, some_of
from .tables import Cell, Column, Table, numbers, ranges, texts
