"""Finding whole words and phrases in answers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_APOSTROPHES = "'’‘ʼ`´"
_TERM = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+)')
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese put no space between words, nor Korean before its particles."""


@dataclass(frozen=True)
class Words:
    """What a search asks for: all of its words and quoted phrases, in any case. A `*` stands for any letters.

    >>> words = Words.of('''wait* "didn't care"''')
    >>> words.pieces("Waiting, and they didn’t care")
    ['', 'Waiting', ', and they ', 'didn’t care', '']
    >>> words.are_in("Awaited, and they didn't care")
    False
    """

    terms: Sequence[re.Pattern[str]]

    @classmethod
    def of(cls, typed: str) -> "Words":
        terms = ((phrase or word).split() for phrase, word in _TERM.findall(_composed(typed)))
        return cls([re.compile(_pattern(words), re.IGNORECASE) for words in terms if "".join(words).strip("*")])

    def are_in(self, text: str) -> bool:
        return all(term.search(_composed(text)) for term in self.terms)

    def pieces(self, text: str) -> list[str]:
        """The text in pieces, of which every second one is a match."""
        either = "|".join(term.pattern for term in self.terms)
        return re.split(f"({either})", _composed(text), flags=re.IGNORECASE) if either else [text]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _pattern(words: list[str]) -> str:
    signs = {"*": r"\w*", " ": r"\s+"} | dict.fromkeys(_APOSTROPHES, f"[{_APOSTROPHES}]")
    term = re.sub(r"\*+", "*", " ".join(words))
    start = f"(?<!{_SPACED_LETTER})" if re.match(rf"\*|{_SPACED_LETTER}", term[0]) else ""
    end = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, term[-1]) else ""
    return start + "".join(signs.get(sign) or re.escape(sign) for sign in term) + end
