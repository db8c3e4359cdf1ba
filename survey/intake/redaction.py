"""Contact details typed into an answer."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ..readers.columns import PROLIFIC_ID

_EMAIL = r"[^\s@<>(),;:\"]+@[^\s@<>(),;:\"]+\.[A-Za-z]{2,}"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_GROUP = "[0-9a-fA-F]{1,4}"
_IP_ADDRESS = rf"\b(?:{_OCTET}(?:\.{_OCTET}){{3}}|(?:{_GROUP}:){{7}}{_GROUP}|(?:{_GROUP}:)+(?::{_GROUP})+)\b"
_PHONE = (
    r"\+\d[\d ().-]{8,16}\d|\(?\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|\b[2-9]\d\d[2-9]\d{6}\b"
    r"|\b0\d{2,4}[ -]?\d{3,4}[ -]?\d{3,4}\b"
)
REMOVED = "[removed]"


def redacted(texts: Sequence[str]) -> list[str]:
    """Texts without the e-mail addresses, participant ids, IP addresses and phone numbers typed into them."""
    # Arrow's regular expressions take linear time, whatever a respondent pasted.
    options = pc.ReplaceSubstringOptions(f"{_EMAIL}|{PROLIFIC_ID}|{_IP_ADDRESS}|{_PHONE}", REMOVED)
    return pc.call_function("replace_substring_regex", [pa.array(texts, pa.large_string())], options).to_pylist()
