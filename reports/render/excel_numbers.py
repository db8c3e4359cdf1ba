"""Numbers as Excel stores and shows them."""

import datetime

from ...data.document import Format
from ...data.files.workbooks import P_PATTERN

_DAY_SECONDS, _DAY_ZERO = 86_400, datetime.date(1899, 12, 30).toordinal()
_PATTERNS = {
    "general": "General",
    "p": P_PATTERN,
    "duration": "[<0.0416666][m]:ss;[h]:mm:ss",  # an hour is 0.0416666 days
    "date": "yyyy-mm-dd",
}


def stored_value(value: float, shown: Format) -> float:
    match shown.kind:
        case "points":
            return 100 * value
        case "duration":
            return value / _DAY_SECONDS
        case "date":
            return value - _DAY_ZERO
        case _:
            return value


def number_pattern(shown: Format) -> str:
    whole = "" if shown.kind == "bounded" else "#,##0"
    pattern = whole + ("." + "0" * shown.places if shown.places else "") + ("%" if shown.kind == "percent" else "")
    return _PATTERNS.get(shown.kind, f"+{pattern};-{pattern};{pattern}" if shown.signed else pattern)
