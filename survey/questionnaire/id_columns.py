"""The columns that tell responses apart, and those that say who responded."""

import re
from collections.abc import Mapping
from itertools import islice

from ..platforms import prolific
from ..platforms.export import Export, Tally
from ..platforms.prolific import PROLIFIC_ID

ID_NAMES = ("ResponseId", "RespondentID", "Submission id", "id", "response", "respondent")
_CELLS_SAMPLED = 200
_MOSTLY = 0.75


def response_id_column(export: Export) -> dict[str, str]:
    """The column that tells responses apart, and why."""
    for column in export.columns.values():
        if (own := export.own_column(column)) and own.use == "response id":
            return {column.name: own.why}
    for spelling in ID_NAMES:
        name = export.named(spelling)
        if name is None or export.columns[name].is_asked or not _tells_apart(tally := export.tally(name)):
            continue
        if spelling != "response" or all(re.fullmatch(r"\S*\d\S*", cell) for cell in _first(tally)):
            return {name: "its name, and its values nearly all differ"}
    return {}


def participant_columns(export: Export) -> dict[str, str]:
    """The columns that say who responded, the most trusted first, each with why."""
    names = filter(None, map(export.named, (*prolific.ID_NAMES, "pid", "Worker id")))
    asked = (column.name for column in export.columns.values() if prolific.asks_for_id(column))
    named = list(dict.fromkeys([*names, *asked]))
    if found := [name for name in named if any(re.search(PROLIFIC_ID, cell) for cell in _first(export.tally(name)))]:
        return dict.fromkeys(found, "its name or wording, and it holds Prolific ids")
    for name, cells in ((name, export.top[name]) for name in export.columns):
        ids = [cell for cell in cells if re.fullmatch(PROLIFIC_ID, cell)]
        is_other_id = re.search("session|submission|study|^_?id$", name, re.IGNORECASE)
        if 2 * len(ids) > len(cells) > 1 and not is_other_id and _tells_apart(export.tally(name)):
            return {name: "it holds Prolific ids"}
    for name in named:  # another panel's ids have no form to check
        tally = Tally({cell: count for cell, count in export.tally(name).items() if not is_placeholder(cell)})
        with_digits = [bool(re.search(r"\d", cell)) for cell in _first(tally)]  # an MTurk id may have none
        if _tells_apart(tally) and sum(with_digits) >= _MOSTLY * len(with_digits) and _more_than_codes(tally):
            return {name: "its name, and its values nearly all differ"}
    return {}


def is_placeholder(cell: str) -> bool:
    """Whether this is a placeholder for a missing id. People who share one are not the same person."""
    return bool(re.fullmatch(r"|.*[{%$].*|n/?a|none|null|-\d+", cell, re.IGNORECASE))


def _first(tally: Mapping[str, int]) -> list[str]:
    return list(islice(tally, _CELLS_SAMPLED))


def _tells_apart(tally: Tally) -> bool:
    return bool(tally) and len(tally) >= _MOSTLY * tally.total()


def _more_than_codes(tally: Tally) -> bool:
    """Whether these look like ids. Differing is not enough: so can a few answers on a seven-point scale."""
    return len(tally) > 12 or max(map(len, tally)) > 2
