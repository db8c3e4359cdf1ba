"""LimeSurvey: one header row, and no date submitted for a response that is unfinished."""

from typing import ClassVar

from .plain import FirstRows, Platform, Signal, by_key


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
        return rows.has("Last page", "Start language")
