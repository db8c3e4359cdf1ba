"""A workbook as it comes back from a coder: sorted, filtered, annotated, or saved by another program."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from ....data.errors import InputError, name_key
from ....data.files import StrPath
from ....data.tables import open_tables
from ...codebook import Codebook, code_key
from .comments import Comment, cell_comments
from .workbook_writer import ABOUT_SHEET, DISPUTE, FORMAT, MERGED, QUESTION, RESPONDENT, SAMPLE, TEXT

Problem = tuple[int, int, str]
"""A cell's row and column number, and what is wrong with it."""

_log = logging.getLogger(__name__)
_PROBLEMS_SHOWN = 20
_COMMENTS = "Comments on cells"


@dataclass(frozen=True, eq=False)
class FilledWorkbook:
    """`cells` lie under `headers`, indexed by row and column number. `about` holds the About sheet's entries.

    `merged` has the parts of each code that was a merged one when the workbook was written.
    """

    source: str
    header_row: int
    headers: Mapping[int, str]
    cells: pd.DataFrame
    about: Mapping[str, str]
    merged: Mapping[str, str]

    def column(self, header: str) -> int | None:
        return next((number for number, name in self.headers.items() if code_key(name) == code_key(header)), None)

    def under(self, header: str) -> pd.Series:
        """The cells under a heading, which are blank if the workbook lacks it."""
        return self.cells[column] if (column := self.column(header)) else pd.Series("", self.cells.index, "str")

    @property
    def questions(self) -> list[str]:
        return list(filter(None, self.under(QUESTION).unique()))

    @property
    def picked(self) -> str:
        return self.about.get("picked") or next(filter(None, self.under(SAMPLE)), "")

    def meaning(self, header: str, codebook: Codebook) -> str:
        """What a code's column asked for. A code that has since taken in others was then only a part."""
        code = codebook.find(header)
        is_alone = sum(codebook.get(other) is code for other in self.headers.values()) == 1
        if not self.about and is_alone and code_key(header) == code_key(code.name):
            return code.stored_as
        return self.merged.get(code_key(header), header)

    def disputes(self, header: str) -> pd.Series:
        """The marks for this code that each row showed its adjudicator."""
        return self.under(DISPUTE).str.extract(rf"(?m)^{re.escape(header)}: (.*\d)", expand=False).fillna("")

    def refuse(self, problems: list[Problem]) -> None:
        if not problems:
            return
        shown = sorted(problems)[:_PROBLEMS_SHOWN]
        lines = [f"  cell {xl_col_to_name(column - 1)}{row}: {problem}" for row, column, problem in shown]
        lines += [f"  and {len(problems) - len(shown):,} more."] if len(problems) > len(shown) else []
        raise InputError("\n".join([f"{self.source}: nothing was merged. Put this right and merge it again:", *lines]))


def read_workbook(path: StrPath) -> FilledWorkbook:
    sheets, entries = open_tables(path), []
    for sheet in sheets:
        if name_key(sheet.sheet) == name_key(ABOUT_SHEET):
            entries = [[*filter(None, row), ""][:2] for row in sheet.top.values()]
    about = {name_key(name): value for name, value in entries}
    listed = (value.partition("|") for name, value in entries if name == MERGED)
    merged = {code_key(name): parts for name, _, parts in listed}
    if about.get("format", "").isdecimal() and int(about["format"]) > FORMAT:
        raise InputError(
            f"{path}: has format {about['format']}, and this release reads {FORMAT}. Upgrade user-altruism."
        )
    wanted = set(map(code_key, (RESPONDENT, QUESTION, TEXT)))
    headed = ((sheet, row, names) for sheet in sheets for row, names in sheet.possible_headers())
    found = [(sheet, row) for sheet, row, names in headed if wanted <= set(map(code_key, names))]
    if not found:
        raise InputError(
            f"{path}: no sheet has the headings {RESPONDENT!r}, {QUESTION!r} and {TEXT!r}. "
            "Merge a workbook that `altruism survey sheet` wrote, with its headings as they were."
        )
    if len(found) > 1:
        places = " and in ".join(f"row {row} of {sheet.sheet or 'the file'!r}" for sheet, row in found[:2])
        raise InputError(f"{path}: has the answers' headings in {places}. Delete the copy that is not to be merged.")
    sheet, row = found[0]
    headers = dict(enumerate(sheet.top[row], 1))
    cells = (
        sheet.read({str(number): number - 1 for number in headers}, row).frame().set_axis(list(headers), axis="columns")
    )
    comments = cell_comments(Path(path))
    on_answers = [comment for comment in comments if comment.sheet == sheet.sheet and comment.row in cells.index]
    if len(on_answers) < len(comments):
        _log.warning(
            "%s: a note belongs to an answer, so the comments on other rows are not kept (%d).",
            path,
            len(comments) - len(on_answers),
        )
    if on_answers:
        headers[last := len(headers) + 1] = _COMMENTS
        cells[last] = pd.Series(_by_row(on_answers, headers), dtype="str").reindex(cells.index, fill_value="")
    return FilledWorkbook(str(path), row, headers, cells, about, merged)


def _by_row(comments: Iterable[Comment], headers: Mapping[int, str]) -> dict[int, str]:
    """A row's comments as one note, each followed by its column's heading."""
    rows = defaultdict[int, list[str]](list)
    for _, row, column, text in comments:
        rows[row].append(f"{text} ({headers[column]})" if headers.get(column) else text)
    return {row: "; ".join(texts) for row, texts in rows.items()}
