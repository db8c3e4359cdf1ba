"""LimeSurvey's export: it has one header row, and an unfinished response has no submission date."""

import re
from dataclasses import replace
from itertools import groupby
from typing import ClassVar

from .columns import ExportColumn, OwnColumn
from .plain import FirstRows, Header, Platform, Signal, Top, by_key, named_columns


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

    def header(self, rows: FirstRows) -> Header:
        """The rows of a matrix that has no wording of its own are headed "[row]", one after another."""
        columns = []
        for are_rows, run in groupby(named_columns(rows.names), lambda column: _is_row(rows.names[column.position])):
            first, *others = run
            columns += [replace(column, grid=first.name) if are_rows else column for column in (first, *others)]
        return Header(columns)

    def own_column(self, column: ExportColumn, top: Top) -> OwnColumn | None:
        if column.name == "id. Response ID":  # it is not the response id, as stored marks rest on ids made without it
            return OwnColumn("its name")
        return super().own_column(replace(column, name=_without_code(column.name)), top)


def _is_row(heading: str) -> bool:
    return heading.startswith("[") and heading.endswith("]")


def _without_code(heading: str) -> str:
    """A download may put each column's code before its text, as in "lastpage. Last page"."""
    return re.sub(r"^(submitdate|lastpage|startlanguage|seed|startdate|datestamp|ipaddr)\. ", "", heading)
