"""The variables of a table's file, each read as a study would read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from ....data.errors import InputError
from ....data.files import StrPath
from ...kinds import Kind
from ...platforms.export import open_export, with_definition
from ...questionnaire.answers import read_answers
from ...questionnaire.classifying import decide
from ...questionnaire.decision import Decision, Declared
from ...questionnaire.lone_export import LoneExport, read_questions
from ...questionnaire.notes import reading_notes
from ..variables.design import design_of
from ..variables.variates import Advice, Variate, variate_of
from .tables import TableVariables, with_few_as_choices

_IN_A_STUDY = "make a study of the file with `altruism init STUDY --from FILE`"
_ADVICE = Advice(
    f"To give them scores, {_IN_A_STUDY}, and confirm their list with `altruism survey lists STUDY`.",
    f"To cut it into bands, {_IN_A_STUDY}.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class FileVariables(TableVariables):
    """`aliases` has the column of each question that was asked for by its wording."""

    file: LoneExport
    decisions: Mapping[str, Decision]
    aliases: Mapping[str, str]

    def name(self, spelt: str) -> str:
        return self.aliases.get(spelt) or super().name(spelt)

    def countable(self) -> list[str]:
        questions = ((name, d) for name, d in self.decisions.items() if d.role == "question" and not (d.doubt or d.use))
        return [name for name, d in questions if d.kind and d.kind.can_be_counted and self._is_countable(name)]

    def _keys(self, name: str) -> np.ndarray:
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
            variate = with_few_as_choices(variate)
            return self._screened(variate, set(variate.choices), decision.sensitive)
        given = {*answers.offered, *answers.counts()}
        variate = variate.among([choice for choice in variate.choices if choice in given])
        is_closed = name in export.columns and export.columns[name].is_closed and not decision.sensitive
        return self._screened(variate, given if is_closed else set(answers.offered), decision.sensitive)


def file_variables(
    path: StrPath,
    named: Sequence[str],
    for_others: bool,
    *,
    definition: StrPath | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> FileVariables:
    """The `named` questions. Results that are written `for_others` may need all, and are confidential."""
    file = read_questions(with_definition(open_export(path, sheet, encoding), definition), named, whole=for_others)
    export, left_out = file.export, np.count_nonzero(~file.counted)
    decisions = decide(export) if for_others else {}
    decisions |= decide(export, file.names, dict.fromkeys(file.names, Declared("question")))
    notes = [f"Left out as tests, spam, unfinished or ended early: {left_out:,}."] if left_out else []
    return FileVariables(
        wordings={name: decision.text or name for name, decision in decisions.items()},
        design=design_of(int(file.counted.sum())),
        place=export.source,
        is_confidential=for_others,
        generated=export.is_generated,
        notes=(*notes, *reading_notes(export, decisions)),
        file=file,
        decisions=decisions,
        aliases=dict(zip(named, file.names, strict=True)),
    )
