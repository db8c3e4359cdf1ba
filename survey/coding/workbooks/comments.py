"""The comments that a coder pinned to cells in Excel. Of our workbook libraries, only openpyxl reads them."""

import logging
import re
import warnings
import zipfile
from pathlib import Path

_COMMENTS_PART = re.compile(r"xl/comments[^.]*\.xml", re.IGNORECASE)
_THREAD_PREAMBLE = re.compile(r"\A\[.*?go\.microsoft\.com/\S*", re.DOTALL)
"""Excel stores a thread of comments as one, after a paragraph for its older versions that ends in a link."""

_log = logging.getLogger(__name__)


def cell_comments(path: Path, sheet: str) -> dict[tuple[int, int], str]:
    """Each comment on one line, by its cell's row and column number."""
    if not _has_comments(path):
        return {}
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # of features that it would not save
            cells = [cell for row in openpyxl.load_workbook(file)[sheet].iter_rows() for cell in row if cell.comment]
    except (KeyError, TypeError, ValueError) as error:  # it is stricter than Excel, and the marks matter more
        _log.warning("%s: its comments cannot be read (%s), so they are not kept as notes.", path, error)
        return {}
    return {(cell.row, cell.column): " ".join(_THREAD_PREAMBLE.sub("", cell.comment.text).split()) for cell in cells}


def _has_comments(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(map(_COMMENTS_PART.fullmatch, archive.namelist()))
