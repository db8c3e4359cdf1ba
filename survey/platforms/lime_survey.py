"""LimeSurvey's export: it has one header row, and an unfinished response has no submission date."""

import re
from dataclasses import replace
from typing import ClassVar

from .columns import ExportColumn, OwnColumn
from .plain import FirstRows, Platform, Signal, Top, by_key


class LimeSurvey(Platform):
    name = "LimeSurvey"
    own_names: ClassVar = Platform.own_names | by_key(
        {
            "Date submitted": "submission time",
            "submitdate": "submission time",
            "datestamp": "",
            "Date last action": "",
            "Last page": "",
            "Start language": "",
            "Seed": "",
        }
    )
    signals: ClassVar = {"submission time": Signal(lambda cell: not cell)}

    def recognises(self, rows: FirstRows) -> bool:
        return FirstRows(list(map(_without_code, rows.names)), rows.below).has("Last page", "Start language")

    def own_column(self, column: ExportColumn, top: Top) -> OwnColumn | None:
        if column.name == "id. Response ID":  # it is not the response id, as stored marks rest on ids made without it
            return OwnColumn("its name")
        return super().own_column(replace(column, name=_without_code(column.name)), top)


def _without_code(heading: str) -> str:
    """A download may put each column's code before its text, as in "lastpage. Last page"."""
    return re.sub(r"^(submitdate|lastpage|startlanguage|seed|startdate|datestamp|ipaddr)\. ", "", heading)
