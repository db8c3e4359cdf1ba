"""Reusing the recorded reading of a wave's columns, unless the study's settings have changed since."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from ...data.errors import InputError, name_key
from ..platforms.columns import ExportColumn
from ..platforms.export import Export
from ..questionnaire.classifying import decide
from ..questionnaire.decision import Decision, Declared
from ..questionnaire.id_columns import ID_NAMES, response_id_column
from ..settings import SurveySettings
from ..settings.intake import WaveSettings


def id_column_in_use(
    export: Export, wave: WaveSettings, marked: Collection[str], recorded: Mapping[str, Decision]
) -> str | None:
    """The column by which marks or pseudonyms already name responses. It stays the id, whatever it looks like."""
    column = export.named(*ID_NAMES)
    if column is None or column in recorded:
        return column if column and recorded[column].declared.use == "response id" else None
    if not (marked or wave.key) or column in response_id_column(export):
        return None
    values = export.tally(column)
    is_in_use = not values.keys().isdisjoint(marked) if marked else len(values) == values.total()
    return column if is_in_use else None


def standing_decisions(
    export: Export,
    families: Mapping[str, list[ExportColumn]],
    declared: Mapping[str, Declared],
    recorded: Mapping[str, Decision],
    earlier: Mapping[str, Decision],
    named: Collection[str | None],
    lacks_lists: bool,
) -> dict[str, Decision]:
    """The recorded decisions, and new ones where there is no record or the study's settings have changed.

    A record that `lacks_lists` is of format 1. Its questions keep their kinds, and get their answer lists now.
    """
    standing = {name: d for name, d in recorded.items() if export.columns.keys() >= set(d.parts or [name])}
    covered = {column for name, decision in standing.items() for column in decision.parts or [name]}
    new = [name for name, columns in families.items() if name in named or any(c.name not in covered for c in columns)]
    boxes = [name for name in export.columns if declared[name].role == "question"]
    names = list(dict.fromkeys([*standing, *new, *boxes]))
    settled = {name: decision for name, decision in standing.items() if _holds(decision, declared[name], lacks_lists)}
    unscored = {name: d for name, d in settled.items() if lacks_lists and d.kind and d.kind.may_be_scored}
    open_names = [name for name in names if name not in settled or name in unscored]
    open_names = [name for name in open_names if name in families or name in export.columns]
    weighed = decide(export, open_names, declared, earlier, unscored) if open_names else {}
    return {name: weighed.get(name) or replace(standing[name], declared=declared[name]) for name in names}


def _holds(decision: Decision, declared: Declared, lacks_lists: bool) -> bool:
    return decision.declared == (replace(declared, apart=()) if lacks_lists else declared)


def refuse_asking_for_identifiers(export: Export, decisions: Mapping[str, Decision], settings: SurveySettings) -> None:
    """Refuse to release a column that the platform marks as an identifier only because it is declared."""
    kept = set(map(name_key, settings.keep_identifiers))
    for name, column in export.columns.items():
        is_asked = name in decisions and decisions[name].declared.role == "question" and name_key(name) not in kept
        own = export.own_column(column) if is_asked else None
        if is_asked and (decisions[name].use.endswith(" id") or (own and own.role == "identifier")):
            raise InputError(
                f"{export.source}: the column {name!r} identifies people, and the study makes it a question. Under "
                "[survey], list it in `identifiers` to withhold it, or in `keep_identifiers` to let it through."
            )
