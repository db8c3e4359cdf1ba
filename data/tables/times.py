"""Times as platforms write them and spreadsheets respell them."""

import datetime
import re
import warnings
import zoneinfo
from collections.abc import Iterable

import pandas as pd

_ZONE = r"(Z|[+-]\d\d:\d\d| (?:[A-Z]{3,5}|[B-OQ-Z][A-Z])(?:[+-][\d:]+)?)$"
"""What may follow a time, other than AM and PM."""
_OFFSET = r"(:\d\d(?:\.\d+)?) ?([+-])(\d\d):?(\d\d)\b"
"""The distance from UTC that follows a time. Goodreads writes the year after it."""
_SPACE = "[ \u00a0\u202f]?"
_ISO = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d"
_YEARS, _MONTHS = (1900, 2200), 12


def time_readings(cells: pd.Series) -> list[pd.Series]:
    """Each way to read these as clock times: none, one, or two where day and month could be swapped."""
    text = cells.mask(cells == "")
    if text.dropna().str.fullmatch(_ISO).all():
        return _complete(text, [pd.to_datetime(text, format="ISO8601", errors="coerce")])
    for half in "ap":  # as in "4:48 p. m."
        text = text.str.replace(rf"{_SPACE}{half}\.{_SPACE}m\.", f" {half.upper()}M", regex=True)
    text = text.str.replace(rf"(\d|[AP]M){_ZONE}", r"\1", regex=True).str.replace(_OFFSET, r"\1", regex=True)
    if text.dropna().str.fullmatch(r"\d{5}([.,]\d+)?").all():  # Excel's count of days
        days = text.str.replace(",", ".").astype(float)
        return [pd.to_datetime(days, unit="D", origin=pd.Timestamp("1899-12-30")).dt.round("s")]
    with warnings.catch_warnings(action="ignore"):  # pandas warns when only the other order fits
        if text.dropna().str.contains(r"^\d{4}|[A-Za-z]{3}").all():
            return _complete(text, [_unambiguous(text)])
        readings = _complete(
            text, [pd.to_datetime(text, dayfirst=first, errors="coerce") for first in _day_first(text)]
        )
    return readings[:1] if readings and readings[0].equals(readings[-1]) else readings


def _day_first(text: pd.Series) -> list[bool]:
    """The answers that the dates allow. pandas would swap day and month, cell by cell, where only that fits."""
    first, second = text.str.extract(r"\b(\d\d?)[./-] ?(\d\d?)[./-]").astype(float).fillna(0).max()
    month_first = first <= _MONTHS and not text.str.match(r"\d+\.").any()
    return [False] * month_first + [True] * (second <= _MONTHS)


def _unambiguous(text: pd.Series) -> pd.Series:
    """Most cells are spelt like the first, and reading those by its format is many times quicker."""
    times = pd.to_datetime(text, errors="coerce", utc=True)
    others = pd.to_datetime(text[times.isna()], errors="coerce", utc=True, format="mixed")
    return times.dt.as_unit("us").fillna(others).dt.tz_localize(None)


def utc_offsets(cells: pd.Series) -> pd.Series:
    """How far each clock time is ahead of UTC, or zero where it does not say."""
    parts = cells.str.extract(_OFFSET)
    minutes = (60 * parts[2].astype(float) + parts[3].astype(float)).fillna(0)
    return pd.to_timedelta(minutes.mask(parts[1] == "-", -minutes), unit="min")


def _complete(text: pd.Series, readings: list[pd.Series]) -> list[pd.Series]:
    naive = [times for times in readings if pd.api.types.is_datetime64_dtype(times)]
    return [times for times in naive if times.dt.year.between(*_YEARS).sum() == text.count()]


def parse_times(cells: pd.Series) -> pd.Series | None:
    """Clock times as the export gives them, or None where they cannot be read beyond doubt."""
    readings = time_readings(cells)
    return readings[0] if len(readings) == 1 else None


def zone_in(cells: Iterable[str]) -> str:
    """The zone that all of these times end in, if they do."""
    zones = {found[1].strip() if (found := re.search(_ZONE, cell)) else "" for cell in cells if cell}
    return zones.pop() if len(zones) == 1 else ""


def time_zone(name: str) -> datetime.tzinfo | None:
    """The zone of a name such as `America/Denver`, `Z` or `GMT+1`, and None for any other text."""
    if offset := re.fullmatch(r"Z|(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?", name):
        sign, hours, minutes = offset.groups("0")
        span = datetime.timedelta(hours=int(hours), minutes=int(minutes))
        return datetime.timezone(-span if sign == "-" else span) if span.days < 1 else None
    try:
        return zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return None
