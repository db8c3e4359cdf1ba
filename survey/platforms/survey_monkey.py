"""SurveyMonkey: a question stands over the first of its columns only, and the row below names each column's part."""

import re
from dataclasses import replace
from typing import ClassVar

from ...data.errors import name_key
from ..kinds import Kind
from .plain import FirstRows, Header, Platform, by_key, named_columns

FIRST_COLUMN = "respondentid"


class SurveyMonkey(Platform):
    name = "SurveyMonkey"
    own_names: ClassVar = Platform.own_names | by_key({"CollectorID": ""})

    def recognises(self, rows: FirstRows) -> bool:
        return _has_two_rows(rows) or rows.has("CollectorID")

    def header(self, rows: FirstRows) -> Header:
        if not _has_two_rows(rows):
            return super().header(rows)
        parts, names, question = rows.below[0], [], ""
        for above, part in zip(rows.names, parts, strict=True):
            question = above or question
            whole = name_key(part) in ("", "response", "openendedresponse")
            names.append((question if above or part else "") if whole else f"{question} - {part}")
        columns = []
        for column, name, part in zip(named_columns(names), names, parts, strict=True):
            column = replace(column, text=column.name if name else "")
            is_typed = re.search("open-ended|please specify", part, re.IGNORECASE)
            columns.append(replace(column, kind=Kind.TEXT, stated_by="its header") if is_typed else column)
        return Header(columns, depth=2)


def _has_two_rows(rows: FirstRows) -> bool:
    first = next((position for position, name in enumerate(rows.names) if name), 0)
    return rows.keys[first] == FIRST_COLUMN and bool(rows.below) and not rows.below[0][first]
