"""The ids of responses that the export gives none. Stored marks and pseudonyms rest on them, so this rule is frozen.

The names below are copies on purpose. What `platforms` knows may grow, and must not change an id.
"""

import hashlib
from collections.abc import Collection

import pandas as pd

from ...data.errors import name_key
from ...data.tables import distinct_names
from ..platforms.export import Export

_IDS = ("responseid", "respondentid", "submissionid")
_NO_ANSWERS = {
    *("startdate", "timestamp", "datestarted", "enddate", "datesubmitted", "durationinseconds", "distributionchannel"),
    *("recordeddate", "userlanguage", "responseset", "collectorid", "datelastaction", "lastpage", "startlanguage"),
    "locationaccuracy",
}
_STATES = {"status", "finished", "progress"}
_BESIDE_STATES = ("responseid", "startdate", "recordeddate", "durationinseconds", "distributionchannel")


def answer_columns(export: Export, id_column: str | None, states: Collection[str]) -> list[str]:
    """The columns that ids are made from. `states` are those recorded as a response's status or progress."""
    has_states = export.named(*_BESIDE_STATES)
    return [
        name
        for name in export.columns
        if name != (id_column or export.named(*_IDS))
        and name_key(name) not in _NO_ANSWERS
        and not (name_key(name) in _STATES and (has_states or name in states))
    ]


def made_ids(export: Export, columns: list[str], rows: pd.Series) -> pd.Series:
    """An id for each of the `rows` that are True: a hash of its answers as they were saved."""
    missing = {name: dict.fromkeys(column.missing, "") for name, column in export.columns.items() if column.missing}
    cells = export.cells.take(rows.to_numpy())
    answers = cells.frame()
    for name, merged in cells.filled.items():
        answers.loc[merged, name] = ""
    answers = answers.replace(missing)[columns]
    digests = [hashlib.sha256("\0".join(filter(None, row)).encode()).hexdigest()[:16] for row in answers.to_numpy()]
    return pd.Series(distinct_names(digests), answers.index)
