"""The one place where the evidence on a column is weighed.

Strongest first: the study's settings, what the platform says, what the column holds, and its name or wording.
"""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice

from msgspec.structs import replace

from ...data.errors import listing
from ..question import Kind
from ..readers.columns import ExportColumn, shared_heading
from ..readers.definition import STATED_BY
from ..readers.export import Export
from .decision import BY_SETTING, Choice, Decision, Declared, Use
from .evidence import COMMON, Evidence
from .families import question_columns
from .identifiers import apparent_identifier, is_sensitive, stated_identifier
from .joined import Joining
from .numbers import export_codes, is_number
from .platform import is_display_order, participant_columns, platform_decision, response_id_column
from .scales import Scale, find_scale, point_number

_MOST_STRAY_WORDS, _MOST_STRAY_SHARE = 60, 0.2


def decide(
    export: Export,
    names: Iterable[str] | None = None,
    declared: Mapping[str, Declared] | None = None,
    earlier: Mapping[str, Decision] | None = None,
) -> dict[str, Decision]:
    """A decision on each of these questions and other columns, or on all, of an export that has its families.

    `earlier` has the last wave's decisions, which settle what this wave's values leave open.
    """
    declared, earlier, questions = declared or {}, earlier or {}, question_columns(export)
    ids, codes, matrices = _id_decisions(export, declared), export_codes(export), defaultdict(list)
    for column in export.columns.values():
        matrices[column.matrix] += [column] if column.matrix else []
    decisions = {}
    for name in questions if names is None else names:
        columns = questions.get(name) or [dataclasses.replace(export.columns[name], part_of="")]  # one box alone
        setting = declared.get(name, Declared())
        decision = ids.get(name) or _other_than_question(export, columns[0], setting)
        if decision is None or setting.role == "question":
            matrix = [row for row in matrices[columns[0].matrix] if row.name != name]
            question = _question(Evidence(export, columns, matrix, setting, earlier.get(name), codes))
            decision = replace(question, use=decision.use if decision else "")
        parts = {column.name: column.choice for column in columns if column.part_of}
        decisions[name] = replace(decision, text=_wording(columns), parts=parts, declared=setting)
    return decisions


def decide_platform(export: Export) -> dict[str, Decision]:
    """Only the decisions on ids and on the platform's own columns, which no question bears on."""
    own = {name: platform_decision(export, column) for name, column in export.columns.items()}
    return {name: decision for name, decision in own.items() if decision} | _id_decisions(export, {})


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
    if why := stated_identifier(column):
        return Decision("identifier", why)
    if decision := platform_decision(export, column):
        return decision
    why = "" if column.part_of else apparent_identifier(column, export.tally(column.name))
    return Decision("identifier", why) if why else None


def _wording(columns: list[ExportColumn]) -> str:
    text = shared_heading([column.text for column in columns]) if columns[0].part_of else columns[0].text
    return text.removesuffix(" - Selected Choice")


def _question(evidence: Evidence) -> Decision:
    decision = _by_family(evidence) or _by_setting(evidence) or _by_platform(evidence) or _by_values(evidence)
    column, (unanswered, doubt) = evidence.column, evidence.unanswered
    doubt = decision.doubt or doubt
    return replace(decision, matrix=column.matrix, unanswered=unanswered, sensitive=is_sensitive(column), doubt=doubt)


def _by_family(evidence: Evidence) -> Decision | None:
    column = evidence.column
    if not column.part_of:
        return None
    if is_display_order(column):
        return Decision("question", BY_SETTING, kind="single")
    choices = tuple(Choice(box.choice, box.choice_id) for box in evidence.columns)
    return Decision("question", column.stated_by or "its columns hold only ticks", kind="multiple", choices=choices)


def _by_setting(evidence: Evidence) -> Decision | None:
    kind, choices, column = evidence.declared.kind, evidence.declared.choices, evidence.column
    if kind == "text":
        return Decision("question", BY_SETTING, kind=kind)
    if kind == "number":
        return Decision("question", BY_SETTING, kind=kind, choices=evidence.listed_apart)
    if kind is None and choices:
        joined = evidence.joins_known_choices and not is_display_order(column)
        stated = column.kind if column.kind in ("multiple", "ordinal", "rank") else None
        kind = "multiple" if joined else stated or _choice_kind(find_scale(choices, ()))
    return kind and _with_choices(evidence, kind, BY_SETTING)


def _by_platform(evidence: Evidence) -> Decision | None:
    column, kind = evidence.column, evidence.column.kind
    if kind in ("text", "number") or (kind is None and column.labels and evidence.labels_mark_numbers):
        if number := _as_number(evidence, column.stated_by):
            return number
        # A typed box whose values the study relabels holds choices.
        return None if evidence.declared.relabel else Decision("question", column.stated_by, kind="text")
    if kind in (None, "single") and column.labels:
        points = [choice for choice in evidence.listed if not choice.apart]
        is_bare = [point.label == point.code for point in points]
        is_numbered = any(is_bare) and not (is_bare[0] or is_bare[-1])
        kind = "ordinal" if is_numbered else _choice_kind(find_scale([point.label for point in points], ()))
    return kind and _with_choices(evidence, kind, column.stated_by)


def _by_values(evidence: Evidence) -> Decision:
    column, answers = evidence.column, evidence.answers
    if is_display_order(column):
        return Decision("question", BY_SETTING, kind="single")
    joining = evidence.joining(certain=False)
    if joining and evidence.holds_typed_lists(joining):
        return Decision("question", "its cells are lists that people typed", kind="text")
    if joining and not (joining.doubt and evidence.is_varied and not all(map(is_number, answers))):
        return _joined(Decision("question", "its cells join several choices", kind="multiple"), joining)
    if not (column.is_closed or evidence.holds_points) and (number := _as_number(evidence, "it holds numbers")):
        return number
    scale = evidence.scale
    on_scale = scale is not None and len(scale.points) + len(scale.aside) >= len(answers)
    if evidence.is_varied and not (column.is_closed or on_scale):
        return Decision("question", "its answers mostly differ", kind="text")
    why = "its ImportId" if column.is_closed else "it has few answers"
    if scale and not (evidence.holds_points and not scale.ordinal):
        why = "its answers lie on a scale"
    return _with_choices(evidence, _choice_kind(scale), why if answers else "nobody answered it")


def _as_number(evidence: Evidence, why: str) -> Decision | None:
    """A few words among numbers, such as "thirty", leave it a number, and are listed for the analyst to map."""
    answers, column = evidence.answers, evidence.column
    labelled = {code for code, _ in column.labels}
    words = list(islice((cell for cell in answers if not is_number(cell) and cell not in labelled), _MOST_STRAY_WORDS))
    many_words = (
        len(words) == _MOST_STRAY_WORDS or sum(map(answers.__getitem__, words)) > _MOST_STRAY_SHARE * answers.total()
    )
    # "65 or older" is a choice, and leaving it out would bias the mean.
    has_bands = column.kind is None and any(answers[word] >= COMMON and re.search(r"\d", word) for word in words)
    if many_words or has_bands or not (answers or column.kind == "number"):
        return None
    note = f"has {listing(words, 5)} among its numbers, counted as no answer until `relabel` maps them" if words else ""
    return Decision("question", why, kind="number", choices=evidence.listed_apart, stray=tuple(words), note=note)


def _choice_kind(scale: Scale | None) -> Kind:
    return "ordinal" if scale and scale.ordinal and len(scale.points) > 1 else "single"


def _with_choices(evidence: Evidence, kind: Kind, why: str) -> Decision:
    choices = evidence.listed
    if not (choices or evidence.declared.choices or kind == "multiple") and (scale := evidence.scale):
        choices = tuple(Choice(label, point_number(label)) for label in (*scale.points, *scale.aside))
    decision = Decision("question", why, kind=kind, choices=choices, by_code=evidence.by_code)
    joining = evidence.joining(certain=True) if kind == "multiple" else None
    if evidence.column.stated_by == STATED_BY and kind != "multiple" and (strange := evidence.unlabelled):
        decision = replace(decision, note=f"has {listing(strange, 5)}, which the .qsf does not label")
    return _joined(decision, joining) if joining else decision


def _joined(decision: Decision, joining: Joining) -> Decision:
    return replace(decision, joiner=joining.joiner, whole=joining.whole, doubt=joining.doubt)
