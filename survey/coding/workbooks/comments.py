"""The comments that a coder pinned to cells in Excel. Of our workbook libraries, only openpyxl reads them."""

import logging
import re
import warnings
import zipfile
from pathlib import Path
from typing import NamedTuple

_COMMENTS_PART = re.compile(r"xl/comments[^.]*\.xml", re.IGNORECASE)
_THREAD_PREAMBLE = re.compile(r"\A\[.*?go\.microsoft\.com/\S*", re.DOTALL)
"""Excel stores a thread of comments as one, after a paragraph for its older versions that ends in a link."""

_log = logging.getLogger(__name__)


class Comment(NamedTuple):
    """Its `text` on one line, and its cell. Rows and columns count from 1."""

    sheet: str
    row: int
    column: int
    text: str


def cell_comments(path: Path) -> list[Comment]:
    if not _has_comments(path):
        return []
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # of features that it would not save
            sheets = openpyxl.load_workbook(file).worksheets
    except (KeyError, TypeError, ValueError) as error:  # it is stricter than Excel, and the marks matter more
        _log.warning("%s: its comments cannot be read (%s), so they are not kept as notes.", path, error)
        return []
    return [
        Comment(sheet.title, row, column, " ".join(_THREAD_PREAMBLE.sub("", cell.comment.text).split()))
        for sheet in sheets
        for row, cells in enumerate(sheet.iter_rows(min_row=1, min_col=1), 1)
        for column, cell in enumerate(cells, 1)
        if cell.comment
    ]


def _has_comments(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(map(_COMMENTS_PART.fullmatch, archive.namelist()))
