"""Labels for a whole questionnaire, no two of which are the same."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence

from ..platforms.qualtrics.header import ORDER_NAME
from .excerpts import LONGEST, Excerpt, excerpt_of
from .wordings import Wording, headings_of, wording_of

_MOST_TELLING = 4
_DISPLAY_ORDER = "Display order"
_PLATFORM_SUFFIX = re.compile(r" - Selected Choice$")


def labels_of(wordings: Mapping[str, str], own: Mapping[str, str], others: Iterable[str] = ()) -> dict[str, str]:
    """Each question's label: the analyst's `own`, or else a draft. `others` are further wordings of the questionnaire.

    >>> stem = "Please tell us how much you trust each of the groups below. - "
    >>> labels_of({"Q1_1": stem + "Doctors", "Q1_2": stem + "Judges", "Q2": "Your age?"}, {"Q2": "Age"})
    {'Q1_1': 'Doctors', 'Q1_2': 'Judges', 'Q2': 'Age'}
    """
    drafts = _drafts([*wordings.values(), *others]) if wordings.keys() - own.keys() else {}
    labels = {name: own[name] if name in own else drafts[text] for name, text in wordings.items()}
    orders = [name for name, text in wordings.items() if name not in own and is_display_order(text)]
    labels |= {name: _DISPLAY_ORDER + f" {place}" * (len(orders) > 1) for place, name in enumerate(orders, 1)}
    uses, own_uses = Counter(labels.values()), Counter(labels[name] for name in wordings if name in own)
    return {
        name: label if (own_uses if name in own else uses)[label] == 1 else f"{label} ({name})"
        for name, label in labels.items()
    }


def shortened(text: str) -> str:
    """One wording by itself, such as the heading of a matrix."""
    return text if _is_short(text) else excerpt_of(wording_of(text)).text


def _is_short(text: str) -> bool:
    return len(text.strip()) <= LONGEST


def is_display_order(text: str) -> bool:
    """Whether the platform's name for a randomiser is all that its wording says."""
    start = text.partition(" ")[0]
    return bool(ORDER_NAME.fullmatch(start) or ("Display Order" in text and ORDER_NAME.fullmatch(f"{start}_DO")))


def _drafts(wordings: Sequence[str]) -> dict[str, str]:
    """A short wording stays whole, unless another row of its matrix is long."""
    plain = {text: _PLATFORM_SUFFIX.sub("", text) for text in wordings}
    stems = Counter(text.rpartition(" - ")[0] for text in set(plain.values()))
    # A lone slider is called "1".
    plain = {
        text: own.removesuffix(" - 1") if stems[own.rpartition(" - ")[0]] == 1 else own for text, own in plain.items()
    }
    headings = headings_of(plain.values())
    long = {heading for text, heading in headings.items() if not _is_short(text)}
    cut = [text for text in dict.fromkeys(plain.values()) if not _is_short(text) or headings.get(text) in long]
    excerpts = {text: excerpt_of(wording_of(text, headings.get(text, ""))) for text in cut}
    excerpts |= dict(_told_apart(excerpts, lambda excerpt: excerpt.outline))
    while changed := dict(_told_apart(excerpts, lambda excerpt: excerpt.text.casefold())):
        excerpts |= changed
    return {text: excerpts[own].text if own in excerpts else own for text, own in plain.items()}


def _told_apart(excerpts: Mapping[str, Excerpt], look: Callable[[Excerpt], Hashable]) -> Iterator[tuple[str, Excerpt]]:
    """Those that `look` alike, each with the first words in which their wordings differ."""
    alike = defaultdict(dict)
    for text, excerpt in excerpts.items():
        alike[look(excerpt)][text] = excerpt
    for group in alike.values():
        if len(keys := list({excerpt.wording.keys for excerpt in group.values()})) < 2:
            continue
        start, in_all = _shared(keys), set.intersection(*map(set, keys))
        for text, excerpt in group.items():
            if (told := excerpt.keeping(_telling(excerpt.wording, start, in_all))) != excerpt:
                yield text, told


def _telling(wording: Wording, start: int, in_all: set[str]) -> range:
    """The words from `start` up to one that is `in_all` the wordings. A number or a letter needs the word before it."""
    limit = min(start + _MOST_TELLING, len(wording.keys))
    stop = next((place for place in range(start + 1, limit) if wording.keys[place] in in_all), limit)
    if start >= stop:
        return range(0)
    is_bare = (
        start > 0
        and wording.words[start - 1].isalpha()
        and (len(wording.keys[start]) < 2 or wording.keys[start].isdigit())
    )
    return wording.trimmed(range(start - is_bare, stop))


def _shared(wordings: Sequence[tuple[str, ...]]) -> int:
    """The number of words that they all start with."""
    return len(os.path.commonprefix(wordings))  # noqa: RUF071  (these are no paths)
