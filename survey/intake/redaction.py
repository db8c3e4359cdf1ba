"""Contact details and personal numbers typed into an answer. Every pattern takes linear time, whatever was pasted."""

import re
from collections.abc import Sequence

from ..platforms.prolific import PROLIFIC_ID
from .personal_numbers import NUMBER_RUN, is_personal

REMOVED = "[removed]"

_WORD_START = r"(?<![\w.+%'@-])"
_LOCAL_PART, _LABEL = r"[\w.+%'-]++", r"[^\W_][\w-]{0,62}+"
_AT, _DOT = r"(?: ?@ ?| ?[(\[]at[)\]] ?)", r"(?:\.| dot | ?[(\[]dot[)\]] ?)"
_COMMON_ENDINGS = "com|org|net|edu|io|me|social|blog"
_OCTET, _GROUP = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)", "[0-9a-f]{1,4}"
_ADDRESSES = {
    "e-mail": rf"{_WORD_START}{_LOCAL_PART}{_AT}(?:{_LABEL}{_DOT}){{1,8}}[^\W\d_]{{2,24}}\b",
    "e-mail in words": rf"{_WORD_START}{_LOCAL_PART} at {_LABEL} dot [a-z]{{2,4}}(?: dot [a-z]{{2}})?\b",
    # A bare domain identifies nobody, but a path or a subdomain may be someone's profile.
    "page": rf"{_WORD_START}(?:https?://)?(?:{_LABEL}\.){{1,8}}[a-z]{{2,24}}/[^\s<>\"]*[^\s<>\".,;:!?)]",
    "own site": rf"{_WORD_START}(?:https?://)?(?!www\.){_LABEL}\.{_LABEL}\.(?:{_COMMON_ENDINGS})\b",
    "handle": r"(?<![\w@/])(?:@|/?u/)(?=[^\W\d])[\w.-]{1,40}\w",
    "participant id": PROLIFIC_ID,
    "IP": rf"(?<![\w.])(?:{_OCTET}\.){{3}}{_OCTET}(?!\w|\.\d)",
    "IPv6": rf"(?<![\w:])(?:(?:{_GROUP}:){{7}}{_GROUP}|(?:{_GROUP}:){{1,7}}(?::{_GROUP}){{1,7}})\b",
}
_IDS_WITH_LETTERS = {
    "IBAN": r"(?-i:[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?)",
    "British national insurance": r"[a-z]{2}\d{6}[a-d]|(?-i:[A-Z]{2}(?: ?\d\d){3} ?[A-D])",
    "Italian tax code": r"[a-z]{6}\d\d[a-z]\d\d[a-z]\d{3}[a-z]",
    "Indian PAN": r"[a-z]{5}\d{4}[a-z]",
    "Mexican CURP": r"[a-z]{4}\d{6}[hm][a-z]{5}\w\d",
    "Finnish": r"\d{6}[-+a]\d{3}[a-y]",
    "passports and others": r"(?!(?:usd|eur|gbp|rs|inr|kr|chf)\d)[a-z]{1,3}\d{6,18}[a-z]?|\d{7,17}-?[a-z]",
}
_DETAILS = re.compile("|".join([*_ADDRESSES.values(), rf"\b(?:{'|'.join(_IDS_WITH_LETTERS.values())})\b"]), re.I)
_SIGN_OF_DETAILS = re.compile(r"[@/]|[.:][\w:]|\bdot\b|[\da-f]{24}|\d(?:(?<=[a-z]\d)|-?[a-z]|(?: ?\d){5})", re.I)
"""Every detail above holds one of these. Looking for them first spares most texts the slow pattern."""
_DIGIT = re.compile(r"\d")


def redacted(texts: Sequence[str]) -> list[str]:
    """Texts without addresses, handles, and phone, card and id numbers. Amounts, years and decimals stay.

    >>> redacted(["Ring (020) 7946 0958 about the $1,250,000 from 2019-2023."])
    ['Ring [removed] about the $1,250,000 from 2019-2023.']
    """
    return list(map(_redacted, texts))


def _redacted(text: str) -> str:
    text = _DETAILS.sub(REMOVED, text) if _SIGN_OF_DETAILS.search(text) else text
    return NUMBER_RUN.sub(lambda run: REMOVED if is_personal(run) else run[0], text) if _DIGIT.search(text) else text
