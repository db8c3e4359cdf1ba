"""When two cells are the same answer."""

from ..platforms.columns import one_line
from .numbers import narrow, whole_number


def fold(answer: str) -> str:
    """An answer in a form for comparing: case, spacing, a final full stop and changes made by saving are removed."""
    if (number := whole_number(answer)) is not None:
        return str(number)
    folded = narrow(one_line(answer)).casefold().replace("’", "'")
    return folded.removesuffix(".") if folded[-2:-1].isalpha() else folded
