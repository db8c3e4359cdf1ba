"""The standard scales in `catalogue.toml`, and answers such as "Don't know" that belong to no scale."""

import functools
import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

CATALOGUE_FILE = Path(__file__).with_name("catalogue.toml")
ANY_TOPIC = ""
_SLOT = re.compile(r"\{(topic|low|high)\}")
_GENDER_ENDING = re.compile(r"\([aeo]\)|[/·⋅.-][aeo]\b")
_LONGEST_POINT = 70


class Scale(NamedTuple):
    """A scale that `is_two_sided` has opposites for its ends, so that either end shows how far the other lies."""

    language: str
    name: str
    size: int
    is_two_sided: bool


class ScalePoint(NamedTuple):
    """An answer as the point at `place`, from 1, of a scale. It `is_bare` if it is the topic and nothing more."""

    scale: Scale
    topic: str
    place: int
    is_bare: bool


def plain(text: str) -> str:
    """Text without case, accents, punctuation or the endings that stand for either gender."""
    letters = unicodedata.normalize("NFKD", _GENDER_ENDING.sub("", text.casefold().replace("n/a", "na")))
    unmarked = "".join(letter for letter in letters if not unicodedata.combining(letter) and letter not in "'’`")
    return " ".join(re.findall(r"[^\W_]+|[{}]", unmarked)).replace("{ ", "{").replace(" }", "}")


def _wordings(entries: Iterable[str]) -> list[str]:
    return [plain(wording) for entry in entries for wording in entry.split("|")]


@dataclass(frozen=True, eq=False)
class _Language:
    code: str
    entries: Mapping[str, Any]

    @functools.cached_property
    def _templates(self) -> dict[str, list[tuple[Scale, int]]]:
        """Each wording, with the points that have it."""
        templates, middle = defaultdict(list), "|".join(self.entries["middle"])
        for name, points in self.entries["scales"].items():
            scale = Scale(self.code, name, len(points), any("{low}" in point for point in points))
            for place, point in enumerate(points, 1):
                wordings = _wordings([point.replace("{middle}", middle)])
                without_topic = (plain(wording.replace("{topic}", "")) for wording in wordings)
                for wording in dict.fromkeys([*wordings, *filter(None, without_topic)]):
                    templates[wording].append((scale, place))
        return dict(templates)

    @functools.cached_property
    def _slotted(self) -> list[tuple[str, set[str]]]:
        """The wordings that have a slot, each with its other words."""
        return [(text, set(_SLOT.sub("", text).split())) for text in self._templates if _SLOT.search(text)]

    @functools.cached_property
    def _opposites(self) -> list[tuple[str, str]]:
        return [(low, plain(high)) for high, lows in self.entries["opposites"].items() for low in _wordings([lows])]

    def readings(self, answer: str) -> Iterator[ScalePoint]:
        yield from (ScalePoint(scale, ANY_TOPIC, place, False) for scale, place in self._templates.get(answer, ()))
        words = set(answer.split())
        for wording, fixed in self._slotted:
            if fixed <= words and (found := _pattern(wording).fullmatch(answer)):
                for topic in self._topics(found.groupdict()):
                    yield from (ScalePoint(scale, topic, place, not fixed) for scale, place in self._templates[wording])

    def _topics(self, slots: Mapping[str, str]) -> set[str]:
        """The topic of a two-sided scale is its high end."""
        named = {slots[slot] for slot in ("topic", "high") if slot in slots}
        if (low := slots.get("low")) is None:
            return named
        highs = {high for opposite, high in self._opposites if opposite == low}
        highs |= {low.removeprefix(prefix) for prefix in _wordings(self.entries["negations"])} - {low, ""}
        return highs & named if named else highs


@functools.cache
def _pattern(wording: str) -> re.Pattern[str]:
    return re.compile(_SLOT.sub(r"(?P<\1>\\w+(?: \\w+){0,3})", wording))


@functools.cache
def _languages() -> list[_Language]:
    return [_Language(*entry) for entry in tomllib.loads(CATALOGUE_FILE.read_text(encoding="utf-8")).items()]


@functools.cache
def _listed(*parts: str) -> frozenset[str]:
    return frozenset(
        _wordings(entry for language in _languages() for part in parts for entry in language.entries[part])
    )


@functools.lru_cache(1 << 12)
def readings(answer: str) -> frozenset[ScalePoint]:
    """Every point of a standard scale that this answer could be."""
    if len(answer) > _LONGEST_POINT:
        return frozenset()
    return frozenset(reading for language in _languages() for reading in language.readings(plain(answer)))


@functools.lru_cache(1 << 12)
def is_aside(answer: str) -> bool:
    """Whether an answer is no point of any scale: "Don't know", "8. Refused", "Not sure / No answer"."""
    if len(answer) > _LONGEST_POINT:
        return False
    words, asides = re.sub(r"^\W*\d+\W+|\W+\d+\W*$", "", answer), _listed("unscored", "unsure")
    parts = {plain(part) for part in re.split(r"(?<!\b[Nn])/|[(),;]", words)} - {""}
    return plain(words) in asides or (bool(parts) and parts <= asides)


def is_unsure(answer: str) -> bool:
    """Whether an answer such as "Not sure" is one that some scales have as their midpoint."""
    return any(plain(part) in _listed("unsure") for part in answer.split("/"))


def is_floor(answer: str) -> bool:
    """Whether a point is often the lowest that a list offers, as "Poor" is."""
    return plain(answer) in _listed("floors")


def are_genders(answers: Iterable[str]) -> bool:
    return sum(plain(answer) in _listed("genders") for answer in answers) > 1


def yes_or_no_places(answers: Iterable[str]) -> dict[str, int]:
    """Each answer's place in "Yes, Maybe, No" or its like, and nothing unless all have one."""
    spelt = {answer: plain(answer[:_LONGEST_POINT]) for answer in answers}
    for places in _yes_or_no_lists():
        if all(word in places for word in spelt.values()):
            return {answer: places[word] for answer, word in spelt.items()}
    return {}


@functools.cache
def _yes_or_no_lists() -> list[dict[str, int]]:
    lists = (points for language in _languages() for points in language.entries["yes_or_no"])
    return [{word: place for place, point in enumerate(points) for word in _wordings([point])} for points in lists]
