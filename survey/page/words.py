"""Finding whole words and phrases in answers, whatever their case, accents and punctuation."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

_TERM = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+)')
_ACCENT = re.compile(r"[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]")
"""Those of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. Other scripts spell with marks."""
_APOSTROPHES, _SIGNS = "ʼ`´", "#%"
"""Unicode calls the first no punctuation. It calls the second so, but they tell C# from C."""
_INDIC = r"\u0900-\u0dff"
"""Their vowel signs are parts of words, but no `\\w`."""
_SPACED_LETTER = rf"(?:[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]|[{_INDIC}])"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese put no space between words, nor Korean before its particles."""


@dataclass(frozen=True)
class Words:
    """What a search asks for: all of its words and quoted phrases. A `*` stands for any letters.

    Punctuation counts as a space, unless the search has nothing else. `fold` gives what a character is compared as.

    >>> words = Words.of('wait* "open source" cafe,')
    >>> words.pieces("Waiting for an open-source café")
    ['', 'Waiting', ' for an ', 'open-source', ' ', 'café', '']
    >>> words.are_in("Awaited an open-source café")
    False
    """

    terms: Sequence[re.Pattern[str]]
    fold: Callable[[str], str]

    @classmethod
    def of(cls, typed: str) -> "Words":
        terms = [phrase or word for phrase, word in _TERM.findall(_composed(typed))]
        plain = ("".join(sign if sign == "*" else _plain(sign) for sign in term).split() for term in terms)
        if patterns := [re.compile(_pattern(words)) for words in plain if "".join(words).strip("*")]:
            return cls(patterns, _plain)
        return cls([re.compile(re.escape(term)) for term in terms if term.strip("* ")], str)

    def are_in(self, text: str) -> bool:
        folded = "".join(map(self.fold, _composed(text))) if self.terms else ""
        return all(term.search(folded) for term in self.terms)

    def pieces(self, text: str) -> list[str]:
        """The text in pieces, of which every second one is a match."""
        text = _composed(text)
        signs = list(map(self.fold, text))
        # Folding changes lengths, so each folded character keeps the place of the one that it came from.
        places = [*(place for place, sign in enumerate(signs) for _ in sign), len(text)]
        cuts: list[int] = []
        for start, end in sorted(found.span() for term in self.terms for found in term.finditer("".join(signs))):
            first, last = places[start], max(places[end], places[end - 1] + 1)
            if cuts and first < cuts[-1]:
                cuts[-1] = max(cuts[-1], last)
            else:
                cuts += first, last
        return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


@cache
def _plain(sign: str) -> str:
    """A character without its case and accents, or a space for punctuation."""
    if sign in _APOSTROPHES or (unicodedata.category(sign).startswith("P") and sign not in _SIGNS):
        return " "
    return _composed(_ACCENT.sub("", unicodedata.normalize("NFD", sign.casefold())))


def _pattern(words: list[str]) -> str:
    signs = {"*": rf"[\w{_INDIC}]*", " ": r"\s+"}
    term = re.sub(r"\*+", "*", " ".join(words))
    start = f"(?<!{_SPACED_LETTER})" if re.match(rf"\*|{_SPACED_LETTER}", term[0]) else ""
    end = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, term[-1]) else ""
    return start + "".join(signs.get(sign) or re.escape(sign) for sign in term) + end
