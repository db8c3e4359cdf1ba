"""Google Forms: a timestamp, and then each question's wording as its name."""

import re

from ...data.errors import name_key
from .columns import ExportColumn, OwnColumn
from .plain import ChoicesAs, FirstRows, Platform, Top

_TIMESTAMPS = set(
    map(
        name_key,
        (
            *("Timestamp", "Marca temporal", "Marca de temps", "Carimbo de data/hora", "Horodateur", "Horodatage"),
            *("Zeitstempel", "Tijdstempel", "Informazioni cronologiche", "Sygnatura czasowa", "Zaman damgası"),
            *("Tidsstämpel", "Tidsstempel", "Aikaleima", "Časová značka", "Cap waktu", "Dấu thời gian"),
            *("Отметка времени", "Позначка часу", "タイムスタンプ", "타임스탬프", "时间戳记", "時間戳記"),
        ),
    )
)
_DAY_AND_TIME = re.compile(r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}\D{1,8}(?!0?0:00:00)\d\d?[:.]\d\d[:.]\d\d.{0,24}")


class GoogleForms(Platform):
    name = "Google Forms"

    def recognises(self, rows: FirstRows) -> bool:
        """The first column has the account's word for a timestamp. In another language, its cells tell."""
        times = [row[0] for row in rows.below]
        are_times = len(times) > 1 and all(map(_DAY_AND_TIME.fullmatch, times))
        return rows.keys[0] in _TIMESTAMPS or (are_times and rows.keys[0] not in self.own_names)

    def own_column(self, column: ExportColumn, top: Top) -> OwnColumn | None:
        if column.position == 0:
            return OwnColumn("the timestamp in the first column", "start time")
        return super().own_column(column, top)

    def offers_numbers(self, column: ExportColumn, choices_as: ChoicesAs) -> bool:
        """Only the rows of a grid, as a plain column may be one that somebody has recoded."""
        return bool(column.matrix) and column.name.endswith("]")
