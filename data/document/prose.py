"""Paragraphs in which every number is a named, computed value."""

import dataclasses
import re
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from .numbers import Number

_ITALIC = re.compile(r"\*(\w+)\*")


@dataclass(frozen=True)
class Reference:
    """Reads "Table 3" or "Figure E1": the label of the table or figure with this key."""

    key: str
    label: str = ""

    def __str__(self) -> str:
        return self.label


@dataclass(frozen=True)
class Span:
    """Text with a style or a link."""

    content: str | Number
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""

    def __str__(self) -> str:
        return str(self.content)


Inline = str | Number | Reference | Span


@dataclass(frozen=True)
class Paragraph:
    """One that is `about_labels` is left out where the format numbers tables in its own way."""

    inlines: tuple[Inline, ...] = ()
    about_labels: bool = False

    def __str__(self) -> str:
        return "".join(map(str, self.inlines))

    def __add__(self, other: "Paragraph") -> "Paragraph":
        """The sentences of both, one after the other."""
        gap = (" ",) if self.inlines and other.inlines else ()
        return Paragraph((*self.inlines, *gap, *other.inlines))


def prose(template: str, **fields: Inline | Paragraph) -> Paragraph:
    """Fill a template that we wrote. Users' text goes in through `fields`, never into the template.

    A number takes its field's name, by which an analyst quotes it and LaTeX gets a macro for it. A symbol
    between asterisks, as in `*p*`, is in italics.

    >>> from .numbers import PERCENT
    >>> print(prose("Welfare {moved} by {gain}.", moved="rose", gain=PERCENT(0.08)))
    Welfare rose by 8.0%.
    """
    inlines: list[Inline] = []
    for literal, name, _, _ in string.Formatter().parse(template):
        for place, text in enumerate(_ITALIC.split(literal)):
            inlines += [Span(text, italic=True) if place % 2 else text] if text else []
        match fields[name] if name else None:
            case Paragraph() as inner:
                inlines += inner.inlines
            case Number() as number:
                inlines.append(dataclasses.replace(number, name=number.name or name))
            case None:
                pass
            case other:
                inlines.append(other)
    return Paragraph(tuple(inlines))


def plural(count: float, one: str, many: str = "") -> str:
    """The word that goes with a count: `plural(2, "user")`, `plural(1, "has", "have")`."""
    return one if count == 1 else many or one + "s"


def series(words: Iterable[str], conjunction: str = "and") -> str:
    """Words in a row, with semicolons between them if they hold commas of their own."""
    *others, last = list(words) or ["none"]
    if any("," in word for word in (*others, last)) and len(others) > 1:
        return f"{'; '.join(others)}; {conjunction} {last}"
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def some_of(words: Sequence[str], most: int) -> str:
    """The first words in a row, and the number of the others.

    >>> some_of(["a", "b", "c", "d"], 2)
    'a, b and 2 more'
    """
    return series([*words[:most], *([f"{len(words) - most:,} more"] if len(words) > most else [])])


def clauses(parts: Iterable[Paragraph], join: Callable[[Iterable[str]], str] = series) -> Paragraph:
    """One or more clauses in a row."""
    named = {f"clause_{place}": part for place, part in enumerate(parts)}
    return prose(join(f"{{{name}}}" for name in named), **named)


def share_word(share: float) -> str:
    """How much of a whole, in words that fit before "of the"."""
    steps = [(1, "all"), (0.9, "nearly all"), (0.55, "most"), (0.45, "about half"), (0.1, "a minority")]
    return next((word for least, word in steps if share >= least), "few" if share > 0 else "none")
