"""Text that a spreadsheet would run when it opens a CSV file."""

import re

FORMULA_START = r"[=@\t\r]|[+-][0-9.]*[^0-9.]"
MADE_INERT = rf"^'({FORMULA_START})"
"""Replacing this by its group undoes `inert`."""


def inert(text: str) -> str:
    """The text, with an apostrophe before it if it would be taken for a formula."""
    return f"'{text}" if re.match(FORMULA_START, text) else text
