"""A label as the words that it keeps of a wording."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from .wordings import Wording

LONGEST = 64
"""In characters. A label is longer for the words that it must keep, or where a cut would save little."""
_WORTH_CUTTING, _OPENING_SHARE, _END_WORDS = 12, 0.55, 3
_AFTER_NEGATION, _FEW_WORDS = 2, 32
_LOOSE_ENDS, _NO_BRACKETS = " ,;:.", str.maketrans("", "", "()")


@dataclass(frozen=True)
class Excerpt:
    """The `core` of a wording, cut to size, with the `telling` words. Those outside the core follow it in brackets."""

    wording: Wording
    core: range
    telling: frozenset[int]

    def keeping(self, places: Iterable[int]) -> "Excerpt":
        return replace(self, telling=self.telling.union(places))

    @property
    def outline(self) -> tuple[tuple[str, ...], ...]:
        """What two wordings share if they differ only in the middle of the core, which may be cut."""
        keys = self.wording.keys[: self.core.stop]
        return keys[: self.core.start + _END_WORDS], keys[-_END_WORDS:]

    @cached_property
    def text(self) -> str:
        core, words = self._joined(self._kept()), self.wording.words
        has_lost_opening = self.core.start not in (0, self.wording.row) and words[self.core.start].islower()
        core = core[:1].upper() + core[1:] if has_lost_opening else core
        aside = self._joined(self.telling.difference(self.core)).translate(_NO_BRACKETS).rstrip("?")
        return f"{core} ({aside})" if aside else core

    def _kept(self) -> set[int]:
        """Its start and its end, which is where a question tends to name its subject."""
        core = self.core
        if self._length(core) <= LONGEST + _WORTH_CUTTING:
            return set(core)
        telling = self.telling.intersection(core)
        room = max(LONGEST - self._length(telling), LONGEST / 2)
        start = self._fitting(core, room * _OPENING_SHARE)
        end = self._fitting(core[::-1], room - self._length(start))
        kept = {*start, *telling, *end}
        return set(core) if self._length(set(core) - kept) <= _WORTH_CUTTING else kept

    def _fitting(self, places: range, room: float) -> range:
        """As many of the first as fit, and at least one."""
        size = 1
        while size < len(places) and self._length(places[: size + 1]) <= room:
            size += 1
        return self.wording.trimmed(places[:size])

    def _length(self, places: Iterable[int]) -> int:
        return sum(len(self.wording.words[place]) + 1 for place in places) - 1

    def _joined(self, places: Iterable[int]) -> str:
        runs = groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0])
        pieces = (" ".join(self.wording.words[place] for _, place in run) for _, run in runs)
        return " … ".join(piece.rstrip(_LOOSE_ENDS) or piece for piece in pieces)


def excerpt_of(wording: Wording) -> Excerpt:
    """A matrix row's own part, or else the sentence that asks, with whatever negates it."""
    row = range(wording.row, len(wording.words)) if wording.row else range(0)
    stem = range(wording.row or len(wording.words))
    asked, sentences = wording.asking(stem), wording.sentences(stem)
    # A "not" in a story is part of the story, but in a few words it may turn the question round.
    spans = [row, *(sentences if len(stem) <= _FEW_WORDS else [asked])]
    telling = frozenset(place for span in spans for place in _negated(wording, span))
    if any(character.isalpha() for place in row for character in wording.words[place]):
        return Excerpt(wording, row, telling)
    return Excerpt(wording, wording.without_opening(asked), telling.union(row))


def _negated(wording: Wording, span: range) -> Iterator[int]:
    """Each negation with the words after it, or at the end of the span with the word before."""
    for place in wording.negations(span):
        start = max(place - 1, span.start) if place == span[-1] else place
        yield from wording.trimmed(range(start, min(place + 1 + _AFTER_NEGATION, span.stop)))
