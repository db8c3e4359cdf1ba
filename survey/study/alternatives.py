"""Finding blocks that are an experiment's arms: they ask alike questions, and nobody answered two of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from ...data.errors import InputError
from ..intake.merging import merged
from ..intake.patterns import is_text_box
from ..intake.wave import Wave
from ..labels import asked_part, headings_of, is_display_order
from ..platforms.prolific import is_demographic
from ..question import Question
from ..questionnaire.answers import Answers
from ..questionnaire.rarity import FEWEST_SHOWN
from ..questionnaire.spelling import fold

_LEAST_OVERLAP = 0.7
"""Questions are in one block if so many of those who answered either answered both."""
_LEAST_REACH = 0.5
"""Between them, alternatives were put to at least this share of the respondents."""
_ALIKE = 0.6
"""Two questions whose wordings differ must share so much of what they ask."""
_WORD = re.compile(r"[^\W_]+")


@dataclass(eq=False)
class Block:
    """Questions that the same `people` answered, in the export's order."""

    questions: list[Answers]
    people: np.ndarray

    @property
    def asked(self) -> list[Question]:
        return [answers.question for answers in self.questions]


@dataclass(frozen=True, eq=False)
class Alternatives:
    """The `blocks`, and the `copies` of each question that several of them have."""

    blocks: list[Block]
    copies: list[list[Answers]]


def alternatives(wave: Wave, read: Sequence[Answers]) -> Iterator[Alternatives]:
    """Each set of alternatives among the questions that were `read`, which have the rows of the wave's respondents."""
    waiting = _blocks([answers for answers in read if _may_be_in_an_arm(answers)])
    while waiting:
        first, *others = waiting
        found = Alternatives([first], [[answers] for answers in first.questions])
        for block in others:
            found = _with_block(found, block) or found
        reach = sum(block.people.sum() for block in found.blocks) / len(wave.respondents)
        is_set = len(found.blocks) > 1 and reach >= _LEAST_REACH
        yield from [Alternatives(found.blocks, [own for own in found.copies if len(own) > 1])] if is_set else []
        waiting = [block for block in others if not (is_set and block in found.blocks)]


def _may_be_in_an_arm(answers: Answers) -> bool:
    question, count = answers.question, answers.answered.sum()
    is_asked = not (is_demographic(question.name) or is_text_box(question.name) or is_display_order(question.text))
    return is_asked and question.kind.can_be_counted and FEWEST_SHOWN <= count <= len(answers.positions) - FEWEST_SHOWN


def _blocks(questions: Sequence[Answers]) -> list[Block]:
    blocks: list[Block] = []
    for answers in questions:
        people = answers.answered
        overlap = (
            b for b in reversed(blocks) if (b.people & people).sum() >= _LEAST_OVERLAP * (b.people | people).sum()
        )
        if block := next(overlap, None):
            block.questions.append(answers)
            block.people = block.people | people
        else:
            blocks.append(Block([answers], people))
    return blocks


def _with_block(found: Alternatives, block: Block) -> Alternatives | None:
    """The alternatives with one more, if it has other people, and either copies of their questions or their shape."""
    if any((block.people & other.people).any() for other in found.blocks):
        return None
    copies, left = [list(own) for own in found.copies], {own.question.name: own for own in block.questions}
    copies_of = {answers.question.name: own for own in copies for answers in own}
    for other in found.blocks:
        for first, second in _paired(other.asked, block.asked).items():
            own = copies_of[first]
            if second in left and own[-1] not in block.questions and _can_be_merged([*own, left[second]]):
                own.append(left.pop(second))
    ours, theirs = found.blocks[0].asked, block.asked
    has_shape = len(ours) == len(theirs) and all(map(_share_answers, ours, theirs))
    if len(left) == len(theirs) and not has_shape:
        return None
    return Alternatives([*found.blocks, block], [*copies, *([answers] for answers in left.values())])


def _paired(ours: Sequence[Question], theirs: Sequence[Question]) -> dict[str, str]:
    """The name of each question's copy, by the strongest evidence that there is.

    That is its wording; what it asks, after any story; the same without its arm's own words; its name without them, and
    without digits; and last its place, if both blocks have equally many left. All but the first need answers that are
    alike, and all but it and the name need wordings that are.
    """
    questions = {question.name: question for question in (*ours, *theirs)}
    sides = [[question.name for question in side] for side in (ours, theirs)]
    asked, paired = _asked(questions), {}

    def left() -> list[list[str]]:
        taken = {*paired, *paired.values()}
        return [[name for name in side if name not in taken] for side in sides]

    def fit(first: str, second: str) -> bool:
        is_alike = SequenceMatcher(None, asked[first], asked[second]).ratio() >= _ALIKE
        return is_alike and _share_answers(questions[first], questions[second])

    paired |= _with_same({name: fold(question.text) for name, question in questions.items()}, *sides)
    names = {name: _words(name) for name in questions}
    for keys in (asked, _without_arms(asked, *sides)):
        paired |= {first: second for first, second in _with_same(keys, *left()).items() if fit(first, second)}
    # The author's own names pair questions whose wording is the very thing that the arms vary.
    for keys in (names, {name: _words(re.sub(r"\d", "", name)) for name in questions}):
        alike = _with_same(_without_arms(keys, *sides), *left()).items()
        paired |= {first: second for first, second in alike if _share_answers(questions[first], questions[second])}
    first, second = left()
    in_place = {one: other for one, other in zip(first, second, strict=False) if fit(one, other)}
    # With no wording, only the shape of the blocks speaks for a pair, so most of it must agree.
    is_unworded = any(not asked[name] for name in in_place)
    has_shape = len(ours) == len(theirs) and len(paired | in_place) >= _LEAST_OVERLAP * len(ours)
    return paired | in_place if len(first) == len(second) and (has_shape or not is_unworded) else paired


def _asked(questions: Mapping[str, Question]) -> dict[str, tuple[str, ...]]:
    """The words of each question's row or of its sentence that asks. There are none if it has only a name."""
    worded = {name: question.text for name, question in questions.items() if question.text != name}
    headings = headings_of(worded.values())
    parts = {name: asked_part(text, headings.get(text, "")) for name, text in worded.items()}
    return {name: _words(parts.get(name, "")) for name in questions}


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def _without_arms(words: Mapping[str, tuple[str, ...]], *sides: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Without the words that mark an arm: several of its questions have them, and none of the other's.

    Numbers and codes alone, as in `Q4_1` and `Q9_1`, say nothing.
    """
    here, there = (Counter(word for name in side for word in set(words[name])) for side in sides)
    marks = {word for word in here.keys() ^ there.keys() if here[word] + there[word] > 1}
    rest = {name: tuple(word for word in own if word not in marks) for name, own in words.items()}
    return {name: own if any(len(word) > 2 and word.isalpha() for word in own) else () for name, own in rest.items()}


def _with_same(keys: Mapping[str, Hashable], ours: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """Those with the same key, in order. A key that one side has more often does not tell which is which."""
    groups = defaultdict(lambda: ([], []))
    for side, names in enumerate((ours, theirs)):
        for name in filter(keys.__getitem__, names):
            groups[keys[name]][side].append(name)
    even = (zip(here, there, strict=True) for here, there in groups.values() if len(here) == len(there))
    return {first: second for pairs in even for first, second in pairs}


def _share_answers(first: Question, second: Question) -> bool:
    """Whether most answers of the one with fewer are the other's. An arm need not use every point."""
    if first.kind.is_number or second.kind.is_number:
        return all(own.kind.is_number or (own.answer_list and own.answer_list.is_numeric) for own in (first, second))
    ours, theirs = (set(map(fold, own.choices)) for own in (first, second))
    return 2 * len(ours & theirs) > min(len(ours), len(theirs))


def _can_be_merged(copies: list[Answers]) -> bool:
    try:
        merged(Question("", "", copies[0].question.kind), copies, "")
    except InputError:
        return False
    return True
