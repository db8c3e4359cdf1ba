"""Every row of a wave's export under the study's names, before any is dropped."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name
from ...data.study import Study
from ...data.study.conflicts import refuse_conflict_markers
from ...data.tables.times import parse_times, zone_in
from ..kinds import Kind
from ..platforms.export import Export, open_export, with_definition
from ..platforms.prolific import is_demographic, question_name
from ..platforms.prolific.submissions import Submissions, read_submissions
from ..questionnaire.answers import Answers, read_answers
from ..questionnaire.classifying import decide
from ..questionnaire.decision import Decision, Declared
from ..questionnaire.families import question_columns, with_families
from ..questionnaire.record import FORMAT, Record, read_record, record_file
from ..questionnaire.screening import Screening
from ..settings import SurveySettings
from ..settings.conditions import Conditions
from ..settings.intake import WaveSettings
from ..settings.patterns import Uses, is_pattern
from .conditions import meets, require_choices
from .declared_lists import as_declared
from .folders import wave_folder
from .identities import Identities
from .participants import participant_ids, with_demographics
from .sources import ColumnNames, Sources, declarations, find_sources, refuse_second_columns, spellings
from .standing_decisions import id_column_in_use, refuse_asking_for_identifiers, standing_decisions


@dataclass(frozen=True, eq=False)
class Responses:
    """An export with the decision on each of its columns, its participants and their submissions on Prolific.

    `download` is the file as it was read, before its definition, its families and Prolific's columns were added.
    `first_zone` is the time zone of the wave's first download. The wave `is_recorded` if it has a record in the
    present format. `history` has the latest decision on each question, in this wave or an earlier one, and `drafts`
    has the answers that were drafted for each when it was recorded.

    Once patterns are expanded, `settings` name each question in full. `patterns` has what each stood for when it last
    fitted anything, and `unfitted` are those that fit nothing in this wave.
    """

    study: Study
    settings: SurveySettings
    wave: WaveSettings
    download: Export
    export: Export
    decisions: Mapping[str, Decision]
    identities: Identities
    participants: pd.Series
    submissions: Submissions | None
    sources: Sources
    first_zone: str = ""
    is_recorded: bool = False
    history: Mapping[str, Decision] = field(default_factory=dict)
    drafts: Mapping[str, frozenset[str]] = field(default_factory=dict)
    patterns: Uses = field(default_factory=dict)
    unfitted: tuple[str, ...] = ()
    _decided: dict[str, Decision] = field(default_factory=dict)
    _read: dict[str, Answers] = field(default_factory=dict)

    @cached_property
    def folder(self) -> Path:
        return wave_folder(self.study, self.settings, self.wave.name)

    @property
    def ids(self) -> pd.Series:
        return self.identities.ids

    @cached_property
    def screening(self) -> Screening:
        return Screening(self.export, self.decisions)

    @cached_property
    def real(self) -> np.ndarray:
        return ~self.screening.not_real()

    @property
    def time_zone(self) -> str:
        starts = self.export.top.get(self.identities.start_column or "", ())
        return self.wave.time_zone or self.export.time_zone or zone_in(starts)

    @cached_property
    def seconds(self) -> pd.Series:
        cells, starts = self.export.cells, self.identities.starts
        if durations := self.screening.columns("duration"):
            return pd.Series(cells.numbers(durations[:1])[:, 0], cells.rows)
        column = next(iter(self.screening.columns("end time", "submission time")), None)
        ends = parse_times(cells.series(column)) if column else None
        if starts is None or ends is None or starts.equals(ends):
            return pd.Series(np.nan, cells.rows)
        return (ends - starts).dt.total_seconds()

    def decision(self, name: str) -> Decision:
        """How a question is read. A rule may also name one tick box, or a column that is no question."""
        column = self.sources.columns.get(name, name)
        if name not in self._decided:
            if not ((decision := self.decisions.get(column)) and decision.kind):
                declared = msgspec.structs.replace(decision.declared if decision else Declared(), role="question")
                decision = decide(self.export, [column], {column: declared})[column]
            names = [name, *self._aliases(name)]
            try:
                self._decided[name] = as_declared(decision, names, self.settings, self.was_drafted(name))
            except InputError as error:
                raise InputError(f"{self.study.file}, {error}") from None
        return self._decided[name]

    def was_drafted(self, name: str) -> bool:
        """Whether this question's answers were once put in a draft, be that in the study still or deleted."""
        decision = self.decisions.get(self.sources.columns.get(name, name))
        answers = decision.answer_list.answers if decision and decision.answer_list else ()
        return not self.drafts.get(name, frozenset()).isdisjoint(answers)

    def _aliases(self, name: str) -> tuple[str, ...]:
        own = self.settings.question.get(name)
        return tuple(dict.fromkeys([self.sources.columns.get(name, name), *(own.column if own else ())]))

    def answers(self, name: str) -> Answers:
        if name not in self._read:
            own, aliases = self.settings.question.get(name), self._aliases(name)
            answers = read_answers(self.export.cells, aliases[0], self.decision(name))
            text = own.text if own and own.text else answers.question.text
            question = replace(answers.question, name=name, text=text, aliases=aliases, as_asked=answers.question.text)
            self._read[name] = replace(answers, question=question)
        return self._read[name]

    @cached_property
    def kept_identifiers(self) -> set[str]:
        """The identifying columns that the study lets through."""
        return set(filter(None, map(ColumnNames(self.decisions).find, self.settings.keep_identifiers)))

    def is_slid(self, name: str) -> bool:
        """Whether a question's numbers come from a slider, and so were not typed."""
        column = self.export.columns[self.sources.columns[name]]
        return column.kind is Kind.NUMBER and column.is_asked

    def can_check(self, name: str) -> bool:
        """Whether a rule on this question can apply: the wave asked it, or has the Prolific file that holds it."""
        return name not in self.sources.absent and not (is_demographic(name) and self.submissions is None)

    def meeting(
        self, conditions: Conditions, setting: str, check_answers: bool = True
    ) -> list[tuple[Answers, np.ndarray]]:
        """For each condition that can be checked, the question's answers and who meets it."""
        place, results = f"{self.study.file}, {setting}", []
        for spelt in filter(self.can_check, conditions):
            if spelt in self.settings.derived or spelt in self.settings.scale:
                raise InputError(
                    f"{place}: {spelt!r} is derived, and this rule takes the export's own questions. "
                    "Give it a [[survey.exclude.rule]] with a `name` and `keep_if` or `drop_if`."
                )
            name = find_name("question", spelt, {*self.sources.columns, *self.decisions, *self.export.columns}, place)
            answers = self.answers(name)
            if check_answers or self.decision(name).declared.choices:
                require_choices(answers.question, conditions[spelt].one_of, place)
            results.append((answers, meets(answers, conditions[spelt])))
        return results

    def record(self) -> Record:
        own = self.identities.decisions
        return Record(
            _read_with(self.wave), self.first_zone or self.time_zone, dict(self.identities.earlier_ids), dict(own)
        )


def stored_responses(
    study: Study, settings: SurveySettings, wave: WaveSettings, last: Responses | None, marked: Collection[str] = ()
) -> Responses:
    """The responses in the export that a wave names, read by its record if it has one."""
    for file in filter(None, (wave.export, wave.prolific, wave.definition)):
        refuse_conflict_markers(study.path(file))
    path = study.path(wave.export)
    export = open_export(path, wave.sheet, wave.encoding).read()
    record = read_record(record_file(wave_folder(study, settings, wave.name), path))
    return read_responses(study, settings, wave, export, last, record, marked)


def read_responses(
    study: Study,
    settings: SurveySettings,
    wave: WaveSettings,
    download: Export,
    last: Responses | None,
    record: Record | None = None,
    marked: Collection[str] = (),
    is_new: bool = False,
) -> Responses:
    """`last` is the wave before, and `marked` are the ids under which coders' marks name this wave's responses.

    If the download `is_new`, its columns are decided again, and only their scores stay as they were recorded.
    """
    spelt = [name for names in spellings(settings, wave).values() for name in names]
    export = with_definition(download, wave.definition and study.path(wave.definition))
    in_full = [name for name in settings.named if not is_pattern(name) or name in export.columns]
    export = with_families(export, [*spelt, *in_full])
    submissions = read_submissions(study.path(wave.prolific)) if wave.prolific else None
    demographics = [question_name(heading) for heading in submissions.demographics.columns] if submissions else []
    recorded = record.columns if record and not is_new and record.read_with == _read_with(wave) else {}
    families = question_columns(export)
    names = ColumnNames([*recorded, *families, *export.columns, *demographics])
    declared = declarations(names, families, settings, wave, export, f"{study.file}, wave {wave.name!r}")
    refuse_second_columns(export, names, settings, wave)
    if column := id_column_in_use(export, wave, marked, recorded):
        declared[column] = msgspec.structs.replace(declared[column], use="response id")
    own_lists = {column: old for column, old in (record.columns if record else {}).items() if old.answer_list}
    earlier = _earlier_decisions(last, names, settings, wave) | own_lists
    is_recorded = record is not None and record.format == FORMAT
    named = set(map(names.find, in_full))
    decisions = standing_decisions(export, families, declared, recorded, earlier, named, lacks_lists=not is_recorded)
    refuse_asking_for_identifiers(export, decisions, settings)
    identities = Identities(export, decisions, record.earlier_ids if record else {})
    participants = participant_ids(export, decisions)
    if submissions:
        export = with_demographics(export, participants, submissions)
        decisions = decisions | decide(export, demographics, declared)
    sources = find_sources(names, decisions, settings, wave, export.source)
    read = Responses(study, settings, wave, download, export, decisions, identities, participants, submissions, sources)
    read = replace(read, first_zone=record.time_zone if record else "", is_recorded=is_recorded)
    return _with_history(read, last, own_lists)


def _with_history(read: Responses, last: Responses | None, recorded: Mapping[str, Decision]) -> Responses:
    columns = read.sources.columns
    history = {name: read.decisions[column] for name, column in columns.items()}
    lists = {name: recorded[column].answer_list for name, column in columns.items() if column in recorded}
    drafts = dict(last.drafts) if last else {}
    for name, found in lists.items():
        if found and found.needs_confirming:
            drafts[name] = drafts.get(name, frozenset()).union(found.answers)
    # Previews are no evidence on how a later wave is to be read.
    return replace(
        read, history={**(last.history if last else {}), **(history if read.real.any() else {})}, drafts=drafts
    )


def _read_with(wave: WaveSettings) -> tuple[str, ...]:
    return Path(wave.definition).name, wave.sheet, wave.encoding


def _earlier_decisions(
    last: Responses | None, names: ColumnNames, settings: SurveySettings, wave: WaveSettings
) -> dict[str, Decision]:
    """The latest decision on each question in the waves before, under the name of its column here."""
    if last is None:
        return {}
    spelt = spellings(settings, wave)
    here = {name: names.find(*spelt.get(name, [name])) for name in last.history}
    return {column: last.history[name] for name, column in here.items() if column}
