"""Blocks that are plainly alternatives, as the arms of an experiment are: alike, and nobody answered two of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...data.errors import InputError
from ..intake.merging import merged
from ..intake.patterns import is_text_box
from ..intake.wave import Wave
from ..platforms.prolific import is_demographic
from ..question import Question
from ..questionnaire.answers import Answers
from ..questionnaire.rarity import FEWEST_SHOWN
from ..questionnaire.spelling import fold

_LEAST_OVERLAP = 0.7
"""Questions are in one block if so many of those who answered either answered both."""
_LEAST_REACH = 0.5
"""Between them, alternatives were put to at least this share of the respondents."""
_TIMER = re.compile(r"(First|Last) Click$|Page Submit$|Click Count$")


@dataclass(eq=False)
class Block:
    """Questions that the same `people` answered, in the export's order."""

    questions: list[Answers]
    people: np.ndarray


@dataclass(frozen=True, eq=False)
class Alternatives:
    """The `blocks`, and the `copies` of each question that all of them have."""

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
        yield from [found] if is_set else []
        waiting = [block for block in others if not (is_set and block in found.blocks)]


def _may_be_in_an_arm(answers: Answers) -> bool:
    question, count = answers.question, answers.answered.sum()
    is_asked = not (is_demographic(question.name) or is_text_box(question.name) or _TIMER.search(question.name))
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
    """The alternatives with one more, if it has other people and copies of their questions."""
    if any((block.people & other.people).any() for other in found.blocks):
        return None
    paired = _paired([answers.question for answers in found.blocks[0].questions], block.questions)
    copies = [[*own, paired[own[0].question.name]] for own in found.copies if own[0].question.name in paired]
    copies = list(filter(_can_be_merged, copies))
    return Alternatives([*found.blocks, block], copies) if copies else None


def _paired(ours: Sequence[Question], theirs: Sequence[Answers]) -> dict[str, Answers]:
    """Each question's copy: the next with its wording, or else the one in its place, if that has its answers.

    A wording that one block has more often than the other does not tell which is which.
    """
    paired, left = {}, list(theirs)
    here, there = Counter(map(_wording, ours)), Counter(_wording(other.question) for other in theirs)
    for question in ours:
        if here[wording := _wording(question)] == there[wording]:
            paired[question.name] = next(other for other in left if _wording(other.question) == wording)
            left.remove(paired[question.name])
    unpaired = [question for question in ours if question.name not in paired]
    in_place = list(zip(unpaired, left, strict=False))
    if len(unpaired) == len(left) and all(_share_answers(question, other.question) for question, other in in_place):
        paired |= {question.name: other for question, other in in_place}
    return paired


def _wording(question: Question) -> str:
    return fold(question.text)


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
