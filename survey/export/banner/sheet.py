"""A sheet of banner tables, under one frozen header."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ....data.files.workbooks import HEADER, NO_CELL, P_PATTERN, SOFT, WARNING, RowSheet, height_for
from ....data.results import SAMPLE_NOTICE
from .contents import BookContents
from .notes import HIDDEN, SMALL
from .tables import HIDDEN_TEST, BannerTable, Line

_LEAST_LABEL_WIDTH, _MOST_LABEL_WIDTH, _LEAST_WIDTH, _MOST_WIDTH = 26, 46, 10, 18
_PAGE_WIDTH, _PAGE_POINTS = 124, 490
"""What fits on a sheet of A4 or Letter at full size, in characters and in points."""
_SMALLEST_SCALE = 0.6
_ROW_POINTS, _LETTER_POINTS = 15, 12
_MOST_PAGE_BREAKS = 1023
_RULE = "#B8C0CA"
_LETTERS = {"font_color": "#005A8E", "bold": True, "font_size": 9}
_SMALL = {"font_color": "#7A828C", "italic": True}


class TableSheet:
    def __init__(self, sheet: RowSheet, style: Callable[..., int], book: BookContents) -> None:
        self.sheet, self.style, self.book = sheet, style, book
        self.spans = book.header.spans
        self.opens_span = [place == 0 for span in self.spans for place in range(len(span.groups.choices))]
        longest = max(len(line.label) for table in book.tables for line in table.lines)
        self.widths = [min(_MOST_LABEL_WIDTH, max(_LEAST_LABEL_WIDTH, longest + 2)), *map(_width, book.header.labels)]
        self.scale = max(_SMALLEST_SCALE, min(1, _PAGE_WIDTH / sum(self.widths)))
        self.column_breaks = self._column_breaks()
        self.first_page = self.widths[: next(iter(self.column_breaks), None)]
        self.starts: list[int] = []
        self.holm_p = book.tests["holm_p"].to_numpy().reshape(len(book.tables), -1)
        self.looks = functools.cache(self._looks)
        sheet.set_up(self.widths)
        self._add_header()
        self.header_rows = sheet.next_row
        sheet.freeze_panes(self.header_rows, 1)

    def add(self, number: int) -> int:
        """Add a table, by its number in the book. Returns the row that it starts on."""
        table, sheet = self.book.tables[number - 1], self.sheet
        self.starts.append(sheet.next_row)
        sheet.add_row(points=9)
        self._add_title(f"Table {number}", table.stub.variate.text)
        self._add_bases(table)
        for line in table.lines:
            self._add_line(table, line)
        if not np.isnan(corrected := self.holm_p[number - 1]).all():
            self._add_tests(table, corrected)
        if table.stub.note:
            sheet.add_paragraph(table.stub.note, self.first_page, self.style(text_wrap=True, font_size=9, **SOFT))
        return self.starts[-1] + 1

    def set_up_printing(self) -> None:
        """Every page has the header and the labels, and no table that fits a page is split."""
        sheet, heights = self.sheet, self.sheet.heights
        if self.column_breaks:  # a sheet that is fitted to its pages ignores these
            sheet.set_print_scale(round(100 * self.scale))
        else:
            sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0, self.header_rows - 1)
        sheet.repeat_columns("A:A")
        sheet.set_v_pagebreaks(self.column_breaks)
        room = _PAGE_POINTS / self.scale - sum(heights[: self.header_rows])
        breaks, used = [], 0.0
        for start, end in itertools.pairwise([*self.starts, sheet.next_row]):
            points = sum(heights[start:end])
            if used and used + points > room:
                breaks.append(start)
                used = 0
            used += points
        sheet.set_h_pagebreaks(breaks[:_MOST_PAGE_BREAKS])

    def _column_breaks(self) -> list[int]:
        """A banner that is too wide for a page goes on to the next between two variables."""
        breaks, used = [], self.widths[0]
        for span in self.spans:
            width = sum(self.widths[1:][span.columns])
            if span.columns.start > 1 and used + width > _PAGE_WIDTH / self.scale + 1:
                breaks.append(span.columns.start + 1)
                used = self.widths[0]
            used += width
        return breaks

    def _looks(self, **look: Any) -> list[int]:
        """A style for each column, with a rule at the left of each banner variable."""
        rules = {False: {}, True: {"left": 1, "left_color": _RULE}}
        return [self.style(align="center", **look, **rules[opens]) for opens in self.opens_span]

    def _add_header(self) -> None:
        sheet, book, header = self.sheet, self.book, self.book.header
        sheet.add_row([sheet.text(book.settings.title, self.style(bold=True, font_size=14))], 22)
        if book.generated:
            sheet.add_paragraph(SAMPLE_NOTICE, self.first_page, self.style(**WARNING))
        legend = [
            "Weighted column percents." if book.is_weighted else "Column percents.",
            *([f"Filter: {book.notes['Filter']}"] if book.settings.where else []),
            "A letter marks a figure as significantly higher than that column's (5% level).",
            *([f"{SMALL} Small base, not tested."] if any(table.small.any() for table in book.tables) else []),
            *(
                [f"{HIDDEN} Too few people, or would reveal such a group."]
                if any(table.hidden.any() for table in book.tables)
                else []
            ),
        ]
        sheet.add_paragraph(" ".join(legend), self.first_page, self.style(text_wrap=True, font_size=9, **SOFT))
        look = HEADER | {"bottom": 0}
        titles = ["", *(span.groups.text for span in self.spans[1:])]
        room = [sum(self.widths[1:][span.columns]) for span in self.spans]
        self._add_spanning("", titles, look, height_for(titles, room))
        labels = map(sheet.text, header.labels, self.looks(**look | {"bold": False}))
        sheet.add_row([sheet.text("", self.style(**look)), *labels], height_for(header.labels, self.widths[1:]))
        letters = map(sheet.text, header.letters, self.looks(**HEADER | _LETTERS))
        sheet.add_row([sheet.text("", self.style(**HEADER)), *letters], _ROW_POINTS)

    def _add_title(self, label: str, text: str) -> None:
        """Where the banner takes several pages, each has the wording."""
        sheet, look = self.sheet, self.style(bold=True, text_wrap=True)
        if not self.column_breaks:
            sheet.add_paragraph(f"{label}. {text}", self.widths, look)
            return
        pages = list(itertools.pairwise([1, *self.column_breaks, len(self.widths)]))
        cells = [sheet.text(label, look)]
        for start, end in pages:
            cells += [sheet.text(text, look), *[NO_CELL] * (end - start - 1)]
            if end - start > 1:
                sheet.merge_range(sheet.next_row, start, sheet.next_row, end - 1, "")
        sheet.add_row(cells, height_for([text] * len(pages), [sum(self.widths[start:end]) for start, end in pages]))

    def _add_spanning(self, label: str, values: Sequence[str | float], look: dict[str, Any], points: float) -> None:
        """A row with one cell across each banner variable."""
        sheet, looks = self.sheet, self.looks(**look)
        cells = [sheet.text(label, self.style(**look))]
        for span, value in zip(self.spans, values, strict=True):
            first, *others = looks[span.columns]
            cells.append(sheet.text(value, first) if isinstance(value, str) else sheet.number(value, first))
            cells += (sheet.text("", other) for other in others)
            if others:
                sheet.merge_range(sheet.next_row, span.columns.start + 1, sheet.next_row, span.columns.stop, "")
        sheet.add_row(cells, points)

    def _add_figures(self, table: BannerTable, label: str, values: np.ndarray, flag: str = "", **look: Any) -> None:
        sheet = self.sheet
        usual = self.looks(**look)
        small = self.looks(**look | _SMALL | {"num_format": look["num_format"] + flag})
        cells = list(map(sheet.number, values.tolist(), np.where(table.small, small, usual).tolist()))
        for place in np.flatnonzero(table.hidden):
            cells[place] = sheet.text(HIDDEN, small[place])
        label_look = self.style(text_wrap=True, **look | {"num_format": "General"})
        points = height_for([label], self.widths[:1]) - 2
        sheet.add_row([sheet.text(label, label_look), *cells], points)

    def _add_bases(self, table: BannerTable) -> None:
        look, flag = {"num_format": "#,##0", "bg_color": "#F6F8FA", **SOFT}, f'"{SMALL}"'
        if self.book.is_weighted:
            self._add_figures(table, "Unweighted base", table.bases, top=1, **look)
            self._add_figures(table, "Effective base", table.effective_bases, flag, **look)
        else:
            self._add_figures(table, "Base", table.bases, flag, top=1, **look)

    def _add_line(self, table: BannerTable, line: Line) -> None:
        rule = {"top": 1, "top_color": "#E3E6EA"} if line.kind != "sd" else {}
        is_summary = line.kind in ("net", "mean")
        self._add_figures(table, line.label, line.values, num_format=_pattern(line), bold=is_summary, **rule)
        if line.letters.any():
            letters = line.letters.tolist()
            lines = max(math.ceil(len(text) / width) for text, width in zip(letters, self.widths[1:], strict=True))
            cells = map(self.sheet.text, letters, self.looks(text_wrap=True, **_LETTERS))
            self.sheet.add_row([NO_CELL, *cells], _LETTER_POINTS * lines + 1)
        if self.book.settings.counts and line.kind in ("answer", "net"):
            label = "unweighted count" if self.book.is_weighted else "count"
            self._add_figures(table, f"   {label}", line.counts, num_format="#,##0", font_size=9, **SOFT)

    def _add_tests(self, table: BannerTable, corrected: np.ndarray) -> None:
        look = {"num_format": P_PATTERN, "font_size": 9, **SOFT}
        names = ["" if math.isnan(test.p) and test != HIDDEN_TEST else test.test for test in table.tests]
        self._add_spanning("Overall test", names, look | {"top": 1}, _LETTER_POINTS + 1)
        self._add_spanning("p", [test.p for test in table.tests], look, _LETTER_POINTS + 1)
        self._add_spanning(
            "p, corrected for all tables", ["", *corrected.tolist()], look | {"bottom": 1}, _LETTER_POINTS + 1
        )


def _width(label: str) -> float:
    """Enough for its longest word, and for all of it on about three lines."""
    longest = max(map(len, label.split()), default=0)
    return min(_MOST_WIDTH, max(_LEAST_WIDTH, longest + 2, len(label) / 2))


def _pattern(line: Line) -> str:
    return "0.0%" if line.kind in ("answer", "net") else "#,##0.00"
