"""The columns that a platform adds to the answers, and what they tell about each response."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

from ...data.errors import name_key
from ..readers.columns import PROLIFIC_ID, ExportColumn
from ..readers.export import Export, Tally
from .decision import Decision, Use
from .screening import FALSE, OTHER_STATUSES, REAL_STATUSES, TRUE, folded

GENERATED_RESPONSE_PREFIX = "R_generated"
ID_NAMES = ("ResponseId", "RespondentID", "Submission id", "id", "response", "respondent")
TIMES_AND_SETTINGS: dict[str, Use] = {
    name_key(name): use
    for use, names in {
        "start time": ("StartDate", "Timestamp", "Date started"),
        "end time": ("EndDate",),
        "submission time": ("Date submitted",),
        "duration": ("Duration (in seconds)",),
        "channel": ("DistributionChannel",),
        "": (
            *("RecordedDate", "UserLanguage", "ResponseSet", "CollectorID", "Date last action", "Last page"),
            *("Start language", "LocationAccuracy"),
        ),
    }.items()
    for name in names
}  # pyright: ignore[reportAssignmentType]
"""Names that platforms use and questions do not. Response ids are made without these columns, so add none."""
STATES: dict[str, Use] = {"status": "status", "finished": "finished", "progress": "progress"}
"""Qualtrics' column names that a question could have too."""
_FRAUD_CHECKS: dict[str, Use] = {
    "qterminateflag": "early end",
    "qrecaptchascore": "human score",
    "qrelevantidfraudscore": "fraud score",
    "qduplicaterespondent": "duplicate flag",
    "qballotboxstuffing": "duplicate flag",
    "qrelevantidduplicate": "duplicate flag",
    "qrelevantidduplicatescore": "duplicate score",
}
DROPS_ROWS = ("status", "channel", "finished", "progress", "submission time", *_FRAUD_CHECKS.values())
_IMPORT_IDS: dict[str, Use] = {**TIMES_AND_SETTINGS, **STATES, "duration": "duration", "responsesetid": ""}
_OTHER_CHECKS = re.compile(
    r"q(relevantid|recaptcha|straightlining|unanswered|ambiguoustext|dataPolicy|url|totalduration|chl|language|lang)\w*",
    re.IGNORECASE,
)
_TIMER = re.compile(r"(first|last)[ _]?click|page[ _]?submit|click[ _]?count", re.IGNORECASE)
_BROWSER = re.compile(r"browser|version|os|operating[ _]?system|resolution|user[ _]?agent", re.IGNORECASE)
_ONLY_IN_QUALTRICS = ("recordeddate", "durationinseconds", "distributionchannel", "responseset")
_STATE_VALUES = {
    "status": re.compile("|".join([*REAL_STATUSES, OTHER_STATUSES])),
    "finished": re.compile("|".join(TRUE | FALSE)),
    "progress": re.compile(r"\d{1,3}%?"),
}
_CELLS_SAMPLED = 200
_MOSTLY = 0.75


def is_display_order(column: ExportColumn) -> bool:
    return bool(re.search(r"_DO($|_)|^DO-", column.name) or column.import_id.endswith(("_DO", "-DO")))


def may_drop_rows(column: ExportColumn) -> bool:
    """Whether a column may say that a response is no real and finished one."""
    uses = _IMPORT_IDS | _FRAUD_CHECKS
    return any(uses.get(name_key(name)) in DROPS_ROWS for name in (column.import_id, column.name))


def platform_decision(export: Export, column: ExportColumn) -> Decision | None:
    """The decision on a column of the platform's own, and None for any other."""
    key, import_key = name_key(column.name), name_key(column.import_id)
    if is_display_order(column):
        return Decision("platform", "a display order", "display order")
    if detail := _page_detail(column):
        return Decision("platform", detail)
    if column.address:
        return None
    if key in _FRAUD_CHECKS or (column.name[:2].upper() == "Q_" and _OTHER_CHECKS.fullmatch(key)):
        return Decision("platform", "one of Qualtrics' checks", _FRAUD_CHECKS.get(key, ""))
    # Qualtrics puts its own columns first, so a second `status` is the author's embedded data.
    if import_key in _IMPORT_IDS and column.import_id[0].islower() and not column.name.endswith(" (2)"):
        return Decision("platform", "its ImportId", _IMPORT_IDS[import_key])
    if key in TIMES_AND_SETTINGS:
        unconfirmed = TIMES_AND_SETTINGS[key] == "submission time" and not _has(export.top, "lastpage", "startlanguage")
        return Decision("platform", "its name", "end time" if unconfirmed else TIMES_AND_SETTINGS[key])
    if key in STATES and _is_qualtrics_state(export, column):
        return Decision("platform", "its name and values, beside other Qualtrics columns", STATES[key])
    if key == "seed" and _has(export.top, "lastpage", "startlanguage"):
        return Decision("platform", "its name, beside other LimeSurvey columns")
    return None


def _page_detail(column: ExportColumn) -> str:
    """Timers and browser details are known by their ImportId, or else by how Qualtrics names and words them."""
    if address := column.address:
        last_words = address.suffix
    elif re.search(r"timing|meta info", column.text, re.IGNORECASE):
        last_words = re.split(r" ?- ?", column.text)[-1]
    else:
        last_words = found[0] if (found := re.search(rf"(?<=_)({_TIMER.pattern})$", column.name, re.I)) else ""
    if _TIMER.fullmatch(last_words) or re.search(rf"Timing ?- ?({_TIMER.pattern})$", column.text, re.IGNORECASE):
        return "a timer"
    return "a detail of the browser" if _BROWSER.fullmatch(last_words) else ""


def _has(names: Iterable[str], *keys: str) -> bool:
    return not set(keys).isdisjoint(map(name_key, names))


def _is_qualtrics_state(export: Export, column: ExportColumn) -> bool:
    """Without an ImportId, `Status`, `Finished` and `Progress` count only beside other Qualtrics columns."""
    if any(cells and re.fullmatch(r"R_\w+", cells[0]) for cells in export.top.values()):
        return True
    statuses = {folded(cell) for name, cells in export.top.items() if name_key(name) == "status" for cell in cells}
    has_company = _has(export.top, *_ONLY_IN_QUALTRICS) or not statuses.isdisjoint(["ip address", "survey preview"])
    values = _STATE_VALUES[name_key(column.name)]
    return has_company and all(values.fullmatch(folded(cell)) for cell in export.tally(column.name))


def response_id_column(export: Export) -> dict[str, str]:
    """The column that tells responses apart, and why."""
    for column in export.columns.values():
        if column.import_id in ("_recordId", "responseId"):
            return {column.name: "its ImportId"}
    for spelling in ID_NAMES:
        name = export.named(spelling)
        if name is None or export.columns[name].address or not _tells_apart(tally := export.tally(name)):
            continue
        if spelling != "response" or all(re.fullmatch(r"\S*\d\S*", cell) for cell in _first(tally)):
            return {name: "its name, and its values nearly all differ"}
    return {}


def participant_columns(export: Export) -> dict[str, str]:
    """The columns that say who responded, the most trusted first, each with why."""
    names = filter(None, map(export.named, ("PROLIFIC_PID", "Prolific ID", "Participant id", "pid", "Worker id")))
    asked = (c.name for c in export.columns.values() if re.search(r"prolific.{0,12}id", f"{c.name} {c.text}", re.I))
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
        if _tells_apart(tally) and all(re.search(r"\d", cell) for cell in _first(tally)) and _more_than_codes(tally):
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


def is_generated(export: Export) -> bool:
    """Sample data is known by its response ids, so its label follows it into any copy."""
    return any(cell.startswith(GENERATED_RESPONSE_PREFIX) for cells in export.top.values() for cell in cells)
