"""The tables that a wave gets where the study asks for none."""

import itertools
import re
from collections.abc import Collection

import numpy as np

from ...intake.wave import Wave
from ...platforms import prolific
from ...question import Question
from ...settings.estimates import TableSettings
from .checks import reads_as_check


def default_tables(wave: Wave, checks: Collection[str] = ()) -> list[TableSettings]:
    """A table for each closed question that was answered, other than `checks`, with the rows of a matrix together."""

    def family(question: Question) -> tuple[str, ...]:
        heading, dash, _ = question.text.rpartition(" - ")
        if question.matrix or dash:
            return question.matrix or heading, question.kind
        listed = question.answer_list
        if (
            question.text == question.name
            and listed
            and (listed.scores or listed.name)
            and len(scale := listed.points) > 2
        ):
            # A plain export does not mark its matrices, so items such as A1, A2 and A3 on one scale are taken for one.
            stem = re.fullmatch(r"(\D+)\d+", question.name)
            return stem[1] if stem else "", *scale
        return (question.name,)

    def says_something(question: Question) -> bool:
        """Embedded data, which has no wording, says nothing if it is the same for all."""
        least = 2 if question.text == question.name and len(wave.respondents) > 5 else 1
        given = wave.true_answers[question.name]
        counts = np.bincount(given.positions)
        places = [place for place in np.flatnonzero(counts).tolist() if given.values[place] is not None]
        distinct = {given.values[place] for place in places}
        if reads_as_check(question, counts[places]):
            return False
        return len(distinct) >= least and (question.kind.is_number or wave.lets_out(question.name))

    unasked = {prolific.STATUS, *wave.consent_questions, *checks}
    closed = [
        q for q in wave.questions.values() if q.kind.can_be_counted and q.name not in unasked and says_something(q)
    ]
    return [TableSettings(questions=[q.name for q in rows]) for _, rows in itertools.groupby(closed, family)]
