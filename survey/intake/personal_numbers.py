"""Telling phone, card and id numbers from the amounts, years, dates and decimals that people write too."""

import functools
import re
import unicodedata

NUMBER_RUN = re.compile(r"(?:[+＋] ?)?[(（]?\d(?:[ \xa0\u202f().\-‐-―－（）/]{0,3}+\d|,\d)*+")
"""Digits, with whatever people put between the groups of one number."""

_SHORTEST_PHONE, _SHORTEST_ID = 7, 9
_CURRENCY_BEFORE = re.compile(r"([$£€¥₹]|\b(usd|eur|gbp|chf|inr|rs\.?|kr\.?)) ?$", re.IGNORECASE)
_UNIT_AFTER = re.compile(
    r" ?([$£€¥₹%]|(usd|eur|gbp|euro|dollar|pound|view|follower|subscriber|people|km|mile)s?\b)", re.I
)
_AMOUNTS = re.compile(r"(?:\d{1,10}(?:[ .,\xa0\u202f]\d{3}){0,4}(?:[.,]\d\d?)?(?: ?[-–] ?)?){1,2}")

_YEAR = r"(?:1[5-9]|20)\d\d"
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_DATE = rf"(?:{_YEAR}[-/.]{_DAY}[-/.]{_DAY}|{_DAY}[-/.]{_DAY}[-/.](?:{_YEAR}|\d\d))(?: \d\d?)?"
_DECIMAL = r"(?:0|[1-9]\d{0,6})\.\d+|(?:0|[1-9]\d{0,3}),\d+"
_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|[1-9]\d?(?:,\d\d)+,\d{3}|[1-9](?:\d|[ .]\d{3})?[ .]\d{3}(?:,\d\d)?"
_ROUND = r"[1-9]\d{0,2}(?:[ .]?\d{3}){0,4}[ .]?000"
_BAND_END = r"[1-9]\d{0,4}(?:00|01|99)"
_FIGURE = rf"(?:{_DATE}|{_YEAR}|{_DECIMAL}|{_GROUPED}|{_ROUND}|{_BAND_END}|[1-9]\d?)"
_LISTED = rf"(?:{_DATE}|{_YEAR}|{_DECIMAL}|10|\d)(?![\d.])"
_ORDINARY = re.compile(rf"{_FIGURE}(?:(?: ?[-/] ?| \(){_FIGURE})?|(?>{_LISTED})(?:[ ,/-]++(?>{_LISTED}))*+")
"""A figure, a range of two, or a list of years, dates, decimals or ratings."""


def is_personal(run: re.Match[str]) -> bool:
    """Whether a run of digits may be a phone, card or id number. A long one is, unless it is plainly something else."""
    digits = "".join(str(unicodedata.digit(mark)) for mark in run[0] if mark.isdecimal())
    if len(digits) < _SHORTEST_PHONE:
        return False
    spelt = re.sub("[‐-―]", "-", unicodedata.normalize("NFKC", run[0])).removeprefix("(")
    if spelt[0] != "0" and spelt[0] != "+" and _is_amount(run):
        return False
    if _ORDINARY.fullmatch(spelt):
        return False
    return len(digits) >= _SHORTEST_ID or spelt[0] == "+" or bool(_phone_numbers().fullmatch(digits.removeprefix("0")))


def _is_amount(run: re.Match[str]) -> bool:
    before = run.string[max(run.start() - 5, 0) : run.start()]
    has_unit = _CURRENCY_BEFORE.search(before) or _UNIT_AFTER.match(run.string, run.end())
    return bool(has_unit and _AMOUNTS.fullmatch(run[0]))


@functools.cache
def _phone_numbers() -> re.Pattern[str]:
    """Any country's landline and mobile numbers, in one pattern: parsing a number for each would be far slower."""
    import phonenumbers

    plans = filter(None, map(phonenumbers.PhoneMetadata.metadata_for_region, sorted(phonenumbers.SUPPORTED_REGIONS)))
    kinds = [kind for plan in plans for kind in (plan.fixed_line, plan.mobile) if kind and kind.national_number_pattern]
    short = (kind for kind in kinds if min(kind.possible_length) < _SHORTEST_ID)
    return re.compile("|".join(f"(?:{kind.national_number_pattern})" for kind in short))
