"""Prolific's demographic export, and participant ids however they were typed."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ....data.errors import InputError, name_key
from ....data.files import StrPath
from ....data.tables import read_table
from ....data.tables.times import parse_times
from . import PROLIFIC_ID

_OPTIONAL = {"submission": ["Submission id", "session_id"], "started": ["Started at", "started_datetime"]}
_BOOKKEEPING = {
    name_key(name)
    for name in (
        *("participant", *_OPTIONAL, "Completed at", "completed_date_time", "Reviewed at", "reviewed_at_datetime"),
        *("Archived at", "Completion code", "entered_code", "Time taken", "Custom study tncs accepted at"),
    )
}
_SEVERAL_ANSWERS = {name_key("Fluent languages")}
_STATUS_RANK = {"APPROVED": 0, "AWAITING REVIEW": 1}


@dataclass(frozen=True, eq=False)
class Submissions:
    """`rows` has the `participant`, `submission`, `status`, `started` and `revoked` of each row of the file.

    `demographics` has the same rows, blank where they are revoked or expired.
    """

    source: str
    rows: pd.DataFrame
    demographics: pd.DataFrame

    @cached_property
    def standing(self) -> pd.DataFrame:
        """The submission that counts for each participant, with its `row`, indexed by participant id."""
        rows = self.rows[self.rows["participant"] != ""]
        rank = rows["status"].map(_STATUS_RANK).fillna(len(_STATUS_RANK)) + 10 * rows["revoked"]
        best = rows.loc[rank.sort_values(kind="stable").index].drop_duplicates("participant").sort_index()
        return best.reset_index(names="row").set_index("participant")

    @cached_property
    def revoked(self) -> frozenset[str]:
        """Who revoked consent, unless she is known to have started the study again afterwards."""
        withdrawn, renewed = self.rows[self.rows["revoked"]], self.rows[~self.rows["revoked"]]
        again = renewed.groupby("participant")["started"].max().reindex(withdrawn["participant"])
        return frozenset(withdrawn["participant"][~(again.to_numpy() > withdrawn["started"].to_numpy())]) - {""}


def read_submissions(path: StrPath) -> Submissions:
    table = read_table(path, {"participant": ["Participant id"], "status": []}, _OPTIONAL)
    if (cells := table.frame()).empty:
        raise InputError(f"{table.source}: has a header and no rows under it. Download it from Prolific again.")
    shouted = cells.apply(lambda column: column.str.upper().str.replace(r"[ _-]", " ", regex=True))
    started = parse_times(cells["started"]) if "started" in cells else None
    rows = {
        "participant": cleaned_ids(cells["participant"]).fillna(cells["participant"].str.casefold()),
        "submission": cells.get("submission", cells["participant"]),
        "status": shouted["status"],
        "started": pd.Series(pd.NaT, cells.index, "datetime64[s]") if started is None else started,
        "revoked": (shouted == "CONSENT REVOKED").any(axis="columns"),
    }
    about = [name for name in cells.columns if name_key(name) not in _BOOKKEEPING]
    demographics = cells[about].mask(shouted[about].isin(["CONSENT REVOKED", "DATA EXPIRED"]), "")
    return Submissions(table.source, pd.DataFrame(rows), demographics)


def joins_answers(heading: str, cells: Collection[str]) -> bool:
    """Whether a screener takes several answers. They are joined by a comma, which "Korea, Republic of" has too."""
    return name_key(heading) in _SEVERAL_ANSWERS or any(
        part in cells for cell in cells for part in cell.split(", ")[1:]
    )


def cleaned_ids(typed: pd.Series) -> pd.Series:
    """The Prolific id in each cell, whatever stands around it, and missing where there is none."""
    bare = typed.str.fullmatch(PROLIFIC_ID)
    within = typed[~bare].str.normalize("NFKC").str.extract(rf"(?<![0-9A-Za-z])({PROLIFIC_ID})(?![0-9A-Za-z])")[0]
    return typed.where(bare, within).astype("str").str.lower()
