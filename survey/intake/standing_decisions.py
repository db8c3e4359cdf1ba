"""How a wave's columns are read: as recorded, unless the study's settings have changed since."""

from collections.abc import Collection, Mapping

from ...data.errors import InputError, name_key
from ..questionnaire.decision import Decision, Declared
from ..questionnaire.identifiers import stated_identifier
from ..questionnaire.platform import ID_NAMES, response_id_column
from ..questionnaire.weighing import decide
from ..readers.columns import ExportColumn
from ..readers.export import Export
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
) -> dict[str, Decision]:
    """The recorded decisions, and new ones where there is no record or the study's settings have changed."""
    standing = {name: d for name, d in recorded.items() if export.columns.keys() >= set(d.parts or [name])}
    covered = {column for name, decision in standing.items() for column in decision.parts or [name]}
    new = [name for name, columns in families.items() if name in named or any(c.name not in covered for c in columns)]
    boxes = [name for name in export.columns if declared[name].role == "question"]
    names = list(dict.fromkeys([*standing, *new, *boxes]))
    open_names = [name for name in names if name not in standing or standing[name].declared != declared[name]]
    open_names = [name for name in open_names if name in families or name in export.columns]
    weighed = decide(export, open_names, declared, earlier) if open_names else {}
    return {name: weighed.get(name) or standing[name] for name in names}


def refuse_asking_for_identifiers(export: Export, decisions: Mapping[str, Decision], settings: SurveySettings) -> None:
    """Refuse to release a column that the platform marks as an identifier only because it is declared."""
    kept = set(map(name_key, settings.keep_identifiers))
    for name, column in export.columns.items():
        is_asked = name in decisions and decisions[name].declared.role == "question" and name_key(name) not in kept
        if is_asked and (decisions[name].use.endswith(" id") or stated_identifier(column)):
            raise InputError(
                f"{export.source}: the column {name!r} identifies people, and the study makes it a question. Under "
                "[survey], list it in `identifiers` to withhold it, or in `keep_identifiers` to let it through."
            )
