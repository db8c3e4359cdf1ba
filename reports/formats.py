"""The formats of a report, and the names that they go by."""

from collections.abc import Iterable

from ..data.errors import find_name

FORMATS = ("html", "xlsx", "pdf", "docx", "tex", "md", "figures")

_OTHER_NAMES = {"excel": "xlsx", "word": "docx", "latex": "tex", "markdown": "md"}
_LINKING = {"tex", "md", "figures"}


def chosen_formats(names: Iterable[str] | str | None) -> list[str]:
    """The formats that these names mean, all by default. A name can be several, joined by commas."""
    words = [word for name in ([names] if isinstance(names, str) else names or FORMATS) for word in name.split(",")]
    known = {name: name for name in FORMATS} | _OTHER_NAMES
    chosen = {known[find_name("format", word, known)] for word in words}
    return [name for name in FORMATS if name in chosen or (name == "figures" and chosen & _LINKING)]
