"""Which encoding some bytes are in."""

import codecs
import re
from itertools import filterfalse

from charset_normalizer import from_bytes

from ..errors import InputError

# What survey platforms and Excel write. Rarer code pages would only be mistaken for these.
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_CODE_PAGES = ["cp1252", "cp1251", "cp932", "gb18030", "cp949"]


def codec_name(encoding: str, place: object) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"{place}: unknown encoding {encoding!r}. Give one such as utf-8, cp1252 or cp932.") from None
    return codecs.lookup(encoding).name


def is_wide(start: bytes) -> bool:
    """Whether text that starts so is UTF-16 or UTF-32."""
    return b"\0" in start[:4] or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content


def encoding_of(content: bytes) -> str:
    """Raises `UnicodeError` if none fits."""
    if is_wide(content):
        possible = _WIDE
    else:
        content = b"".join(filterfalse(bytes.isascii, content.splitlines(keepends=True)))
        # The detector needs prose, and a table has little. With all encodings allowed, it reads "£5" as Japanese.
        possible = ["utf_8"] if is_utf8(content) else ["cp1252"] if _is_western(content) else _CODE_PAGES
    if (best := from_bytes(content, cp_isolation=possible, threshold=9).best()) is None:
        raise UnicodeError
    return codecs.lookup(best.encoding).name


def _is_western(content: bytes) -> bool:
    """Accents and currency signs stand alone among ASCII letters, where other scripts come in runs."""
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", content)]
    return runs.count(1) > sum(run > 2 for run in runs) and not re.search(rb"[\x81\x83\x8d\x8f\x90\x9d]", content)
