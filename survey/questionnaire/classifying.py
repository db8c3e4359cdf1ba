"""Deciding each column's role and kind from the evidence.

Strongest first: the study's settings, what the platform says, what the column holds, and its name or wording.
"""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice

from msgspec.structs import replace

from ...data.errors import listing
from ..kinds import Kind
from ..platforms.columns import ExportColumn, Use, shared_heading
from ..platforms.export import Export, Tally
from .decision import BY_SETTING, Choice, Decision, Declared
from .evidence import Evidence
from .families import question_columns
from .id_columns import participant_columns, response_id_column
from .identifiers import apparent_identifier, is_sensitive
from .joined import Joining
from .numbers import blank_dashes, export_codes, is_number, thousands_doubt, whole_number
from .rarity import COMMON
from .scoring import with_answer_list
from .scoring.shared import shared_drafts
from .standard_scales import best_placing

_MOST_STRAY_WORDS, _MOST_STRAY_SHARE = 60, 0.2
_FEW_ANSWERS = "it has few answers"


def decide(
    export: Export,
    names: Iterable[str] | None = None,
    declared: Mapping[str, Declared] | None = None,
    earlier: Mapping[str, Decision] | None = None,
    unscored: Mapping[str, Decision] | None = None,
) -> dict[str, Decision]:
    """A decision on each of these questions and other columns, or on all, of an export that has its families.

    `earlier` has the last wave's decisions, which settle what this wave's values leave open. `unscored` has those
    of a format 1 record, which stand, and only get their answer lists.
    """
    declared, earlier, unscored, questions = declared or {}, earlier or {}, unscored or {}, question_columns(export)
    ids, codes, matrices = _id_decisions(export, declared), export_codes(export), defaultdict(list)
    for column in export.columns.values():
        matrices[column.matrix] += [column] if column.matrix else []
    decisions, weighed = {}, {}
    for name in questions if names is None else names:
        columns = questions.get(name) or [dataclasses.replace(export.columns[name], part_of="")]  # one box alone
        setting = declared.get(name, Declared())
        decision = ids.get(name) or _other_than_question(export, columns[0], setting)
        if decision is None or setting.role == "question" or name in unscored:
            matrix = [row for row in matrices[columns[0].matrix] if row.name != name]
            weighed[name] = Evidence(export, columns, matrix, setting, earlier.get(name), codes)
            question = _question(weighed[name], unscored.get(name))
            decision = replace(question, use=decision.use if decision else "")
        parts = {column.name: column.choice for column in columns if column.part_of}
        decisions[name] = replace(decision, text=_wording(columns), parts=parts, declared=setting)
    return decisions | shared_drafts(weighed, decisions)


def decide_platform(export: Export) -> dict[str, Decision]:
    """Only the decisions on ids and on the platform's own columns, which no question bears on."""
    own = {name: own_decision(export, column) for name, column in export.columns.items()}
    return {name: decision for name, decision in own.items() if decision} | _id_decisions(export, {})


def own_decision(export: Export, column: ExportColumn) -> Decision | None:
    """The decision on a column of the platform's own, and None for any other."""
    own = export.own_column(column)
    return Decision(own.role, own.why, own.use) if own else None


def _id_decisions(export: Export, declared: Mapping[str, Declared]) -> dict[str, Decision]:
    def stated(use: Use, why: str) -> dict[str, str]:
        return {name: why for name, setting in declared.items() if setting.use == use}

    participants = stated("participant id", BY_SETTING) or participant_columns(export)
    responses = stated("response id", "the study already knows responses by it") or response_id_column(export)
    return {
        **{name: Decision("identifier", why, "participant id") for name, why in participants.items()},
        **{name: Decision("identifier", why, "response id") for name, why in responses.items()},
    }


def _other_than_question(export: Export, column: ExportColumn, declared: Declared) -> Decision | None:
    if declared.role == "identifier":
        return Decision("identifier", BY_SETTING)
    if decision := own_decision(export, column):
        return decision
    why = "" if column.part_of else apparent_identifier(column, export.tally(column.name))
    return Decision("identifier", why) if why else None


def _wording(columns: list[ExportColumn]) -> str:
    text = shared_heading([column.text for column in columns]) if columns[0].part_of else columns[0].text
    return text.removesuffix(" - Selected Choice")


def _question(evidence: Evidence, recorded: Decision | None) -> Decision:
    if recorded:
        decision = _by_record(evidence, recorded)
    else:
        decision = _by_family(evidence) or _by_setting(evidence) or _by_platform(evidence) or _by_values(evidence)
    column, (unanswered, doubt) = evidence.column, evidence.unanswered
    if decision.kind is Kind.TEXT and evidence.declared.unanswered is None:  # a typed dash is there to be coded
        unanswered = tuple(cell for cell in unanswered if cell not in blank_dashes(evidence.cells))
    decision = replace(decision, matrix=column.matrix, unanswered=unanswered, declared=evidence.declared)
    return with_answer_list(evidence, replace(decision, sensitive=is_sensitive(column), doubt=decision.doubt or doubt))


def _by_record(evidence: Evidence, recorded: Decision) -> Decision:
    """The recorded kind, without the points and the order that format 1 guessed."""
    if recorded.kind is Kind.NUMBER:
        return replace(recorded, choices=evidence.listed_apart)
    kind = evidence.declared.kind or (Kind.SINGLE if recorded.kind is Kind.ORDINAL else recorded.kind)
    why = _FEW_ANSWERS if "on a scale" in recorded.why else recorded.why
    return replace(recorded, kind=kind, why=why, choices=evidence.listed)


def _by_family(evidence: Evidence) -> Decision | None:
    column = evidence.column
    if not column.part_of:
        return None
    if column.shows_order:
        return Decision("question", BY_SETTING, kind=Kind.SINGLE)
    choices = tuple(Choice(box.choice, box.choice_id) for box in evidence.columns)
    return Decision("question", column.stated_by or "its columns hold only ticks", kind=Kind.MULTIPLE, choices=choices)


def _by_setting(evidence: Evidence) -> Decision | None:
    kind, choices, column = evidence.declared.kind, evidence.declared.choices, evidence.column
    if kind and not kind.has_choices:
        return Decision("question", BY_SETTING, kind=kind, choices=evidence.listed_apart if kind.is_number else ())
    if kind is None and choices:
        joined = evidence.joins_known_choices and not column.shows_order
        stated = column.kind if column.kind and column.kind.has_choices else Kind.SINGLE
        kind = Kind.MULTIPLE if joined else stated
    return _with_choices(evidence, kind, BY_SETTING) if kind else None


def _by_platform(evidence: Evidence) -> Decision | None:
    column, kind = evidence.column, evidence.column.kind
    is_typed = kind and not kind.has_choices
    if is_typed or (kind in (None, Kind.ORDINAL) and column.labels and evidence.labels_mark_numbers):
        if number := _as_number(evidence, column.stated_by):
            return number
        # A typed box whose values the study relabels holds choices.
        return None if evidence.declared.relabel else Decision("question", column.stated_by, kind=Kind.TEXT)
    if kind is Kind.ORDINAL and not (column.labels or evidence.holds_points):
        return None
    kind = kind or (Kind.SINGLE if column.labels else None)
    return _with_choices(evidence, kind, column.stated_by) if kind else None


def _by_values(evidence: Evidence) -> Decision:
    column, answers = evidence.column, evidence.answers
    if column.shows_order:
        return Decision("question", BY_SETTING, kind=Kind.SINGLE)
    joining = evidence.joining(certain=False)
    if joining and evidence.holds_typed_lists(joining):
        return Decision("question", "its cells are lists that people typed", kind=Kind.TEXT)
    if joining and not (joining.doubt and evidence.is_varied and not all(map(is_number, answers))):
        return _joined(Decision("question", "its cells join several choices", kind=Kind.MULTIPLE), joining)
    if not (column.is_closed or evidence.holds_points) and (number := _as_number(evidence, "it holds numbers")):
        return number
    if evidence.is_varied and not (
        column.is_closed or evidence.holds_points or len(best_placing(answers)) == len(answers)
    ):
        return Decision("question", "its answers mostly differ", kind=Kind.TEXT)
    why = "nobody answered it" if not answers else "its ImportId" if column.is_closed else _FEW_ANSWERS
    return replace(_with_choices(evidence, Kind.SINGLE, why), bare_codes=evidence.holds_bare_codes)


def _as_number(evidence: Evidence, why: str) -> Decision | None:
    """A few words among numbers, such as "thirty", leave it a number, and are listed for the analyst to map."""
    answers, column = evidence.answers, evidence.column
    labelled = {code for code, _ in column.labels}
    words = list(islice((cell for cell in answers if not is_number(cell) and cell not in labelled), _MOST_STRAY_WORDS))
    many_words = (
        len(words) == _MOST_STRAY_WORDS or sum(map(answers.__getitem__, words)) > _MOST_STRAY_SHARE * answers.total()
    )
    if (
        many_words
        or any(re.fullmatch(r"0\d{3,}", word) for word in words)  # postcodes and the like
        or (column.kind is None and _has_bands(answers, words))
        or not (answers or column.kind is Kind.NUMBER)
    ):
        return None
    note = f"has {listing(words, 5)} among its numbers, counted as no answer until `relabel` maps them" if words else ""
    doubt = None if evidence.declared.decimal_mark or column.labels else thousands_doubt(answers)
    number = Decision("question", why, kind=Kind.NUMBER, choices=evidence.listed_apart, stray=tuple(words))
    return replace(number, note=note, doubt=doubt)


def _has_bands(answers: Tally, words: list[str]) -> bool:
    """Whether a common answer is a choice such as "65 or older", without which the mean would be biased.

    A band has two numbers, or lies at an end. "20 years" lies among the bare numbers, or shares its words with one
    that does.
    """
    bare = [number for cell in answers if (number := whole_number(cell)) is not None]
    numbers = {word: list(map(int, re.findall(r"\d{1,9}", word))) for word in words}
    wording = {word: re.sub(r"[\d\s]", "", word.casefold()) for word in words}
    lie_among = (w for w, own in numbers.items() if len(own) == 1 and bare and min(bare) < own[0] < max(bare))
    units = {wording[word] for word in lie_among}
    return any(answers[word] >= COMMON and numbers[word] and wording[word] not in units for word in words)


def _with_choices(evidence: Evidence, kind: Kind, why: str) -> Decision:
    decision = Decision("question", why, kind=kind, choices=evidence.listed, by_code=evidence.by_code)
    joining = evidence.joining(certain=True) if kind.has_ticks else None
    if evidence.column.is_defined and not kind.has_ticks and (strange := evidence.unlabelled):
        decision = replace(decision, note=f"has {listing(strange, 5)}, which the .qsf does not label")
    return _joined(decision, joining) if joining else decision


def _joined(decision: Decision, joining: Joining) -> Decision:
    return replace(decision, joiner=joining.joiner, whole=joining.whole, doubt=joining.doubt)
