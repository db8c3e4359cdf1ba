"""The variables of a table's file, each read as a study would read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np
import pandas as pd

from ....data.errors import InputError, fits, listing, name_key
from ....data.files import StrPath
from ...answer_list import MOST_POINTS, Basis, is_numeral
from ...kinds import Kind
from ...platforms.export import open_export, with_definition
from ...question import PERSON
from ...questionnaire.answers import read_answers
from ...questionnaire.classifying import decide
from ...questionnaire.decision import Decision, Declared
from ...questionnaire.lone_export import LoneExport, read_questions
from ...questionnaire.notes import reading_notes
from ..variables.design import design_of
from ..variables.variates import Advice, Variate, variate_of
from .tables import TableVariables

_IN_A_STUDY = "make a study of the file with `altruism init STUDY --from FILE`"
_ADVICE = Advice(
    f"To give them scores, {_IN_A_STUDY}, and confirm their list with `altruism survey lists STUDY`.",
    f"To cut it into bands, {_IN_A_STUDY}.",
    f"If every number is an answer, say so with --as-is or `as_is=True`. If not, {_IN_A_STUDY}.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class FileVariables(TableVariables):
    """`aliases` has the column of each question that was asked for by its wording."""

    file: LoneExport
    decisions: Mapping[str, Decision]
    aliases: Mapping[str, str]

    def name(self, spelt: str) -> str:
        return self.aliases.get(spelt) or super().name(spelt)

    def _other_wordings(self) -> list[str]:
        return [column.text or name for name, column in self.file.export.columns.items()]

    def countable(self) -> list[str]:
        sound = (name for name, decision in self.decisions.items() if not decision.doubt)
        return [name for name in sound if self.can_count(name) and self._is_countable(name)]

    def can_count(self, name: str) -> bool:
        own = self.decisions[name]
        return own.role == "question" and not own.use and bool(own.doubt or (own.kind and own.kind.can_be_counted))

    def _ids(self, name: str) -> np.ndarray:
        cells, positions = self.file.export.cells.distinct(name)
        return np.where(np.array(cells) == "", -1, np.arange(len(cells)))[positions[self.file.counted]]

    def _read(self, name: str) -> Variate:
        export, decision = self.file.export, self.decisions[name]
        if decision.doubt:
            raise InputError(f"{self.place}, column {name!r}: {decision.doubt}. To say which, {_IN_A_STUDY}.")
        if not (decision.kind and decision.kind.can_be_counted):
            decision = msgspec.structs.replace(decision, kind=Kind.SINGLE)
        answers = read_answers(export.cells, name, decision).take(np.flatnonzero(self.file.counted))
        variate = replace(variate_of(answers.question, answers.values, answers.positions), advice=_ADVICE)
        if variate.kind.is_number:
            variate = variate.as_levels(MOST_POINTS)
            return self._screened(variate, set(variate.choices), decision.sensitive)
        given = {*answers.offered, *answers.counts()}
        variate = variate.among([choice for choice in variate.choices if choice in given])
        is_closed = name in export.columns and export.columns[name].is_closed and not decision.sensitive
        return self._screened(variate, given if is_closed else set(answers.offered), decision.sensitive)


def file_variables(
    path: StrPath,
    named: Sequence[str],
    for_others: bool,
    weights: str | None,
    *,
    as_is: bool = False,
    definition: StrPath | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> FileVariables:
    """The `named` questions, in which `*` is any text.

    Results that are written `for_others` may need all, and are confidential. With `as_is`, no number is taken
    for a code for no answer.
    """
    opened = with_definition(open_export(path, sheet, encoding), definition)
    patterns = [name for name in named if "*" in name and name not in opened.columns]
    fitting = [column for column in opened.columns if any(fits(pattern, column) for pattern in patterns)]
    has_person = PERSON in map(name_key, opened.columns)
    named = [name for name in named if name not in patterns and (has_person or name_key(name) != PERSON)]
    file = read_questions(opened, [*named, *fitting], whole=for_others)
    file = replace(file, counted=file.counted & ~file.suspect)
    export, left_out = file.export, np.count_nonzero(~file.counted)
    aliases, usual = dict(zip(named, file.names, strict=False)), Declared(unanswered=() if as_is else None)
    declared = dict.fromkeys(export.columns, usual) | dict.fromkeys(
        aliases.values(), msgspec.structs.replace(usual, role="question")
    )
    if weights in aliases:
        declared[aliases[weights]] = Declared("question", kind=Kind.NUMBER)
    decisions = (decide(export, None, declared) if for_others else {}) | decide(export, file.names, declared)
    decisions |= {
        name: _as_plain_numbers(own) for name, own in decisions.items() if as_is or name == aliases.get(weights or "")
    }
    notes = [f"Left out as tests, spam, bots, repeats, unfinished or ended early: {left_out:,}."] if left_out else []
    for name in file.names:
        given = export.tally(name) if name in export.columns else ()
        if codes := [code for code in decisions[name].unanswered if code in given and is_numeral(code)]:
            notes.append(f"In {name!r}, {listing(codes)} counts as no answer.")
    return FileVariables(
        wordings={name: decision.text or name for name, decision in decisions.items()},
        design=design_of(int(file.counted.sum())),
        place=export.source,
        is_confidential=for_others,
        generated=export.is_generated,
        notes=(*notes, *reading_notes(export, decisions)),
        index=pd.Index(export.cells.rows[file.counted], name="row"),
        file=file,
        decisions=decisions,
        aliases=aliases,
    )


def _as_plain_numbers(decision: Decision) -> Decision:
    if not (decision.answer_list and decision.answer_list.basis is Basis.CODES):
        return decision
    return msgspec.structs.replace(decision, kind=Kind.NUMBER, answer_list=None, choices=())
