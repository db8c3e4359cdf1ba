"""Text that a spreadsheet would run when it opens a CSV file."""

FORMULA_START = r"[=@]|[+-][0-9.]*[^0-9.]"
