"""Which platform wrote a table, and what its header rows say."""

from dataclasses import dataclass, replace

from ...data.errors import name_key
from ...data.tables import ColumnLabels, TableFile
from ..kinds import Kind
from .columns import ExportColumn, one_line
from .google_forms import GoogleForms
from .lime_survey import LimeSurvey
from .plain import FirstRows, Platform
from .qualtrics import Qualtrics
from .survey_monkey import FIRST_COLUMN, SurveyMonkey

PLATFORMS = (SurveyMonkey(), Qualtrics(), LimeSurvey(), GoogleForms(), Platform())
"""The first that recognises a table reads it."""
_ROWS_WEIGHED = 6


@dataclass(frozen=True)
class ExportHeader:
    """The columns, the number of the header's `last_row`, and the zone of the export's times, if it names one."""

    platform: Platform
    columns: list[ExportColumn]
    last_row: int
    time_zone: str = ""


def read_header(file: TableFile) -> ExportHeader:
    first = _first_row(file)
    numbers = [number for number in file.top if number >= first][:_ROWS_WEIGHED]
    names, *below = ([one_line(cell) for cell in file.top[number]] for number in numbers)
    platform = next(platform for platform in PLATFORMS if platform.recognises(FirstRows(names, below)))
    # SPSS and Stata files have labels in place of further header rows.
    columns, depth, time_zone = platform.header(FirstRows(names, [] if file.labels else below))
    if file.labels:
        columns = [_with_labels(column, file.labels[column.position]) for column in columns]
    last_row = numbers[depth - 1]
    width = file.header_width(last_row)
    return ExportHeader(platform, [column for column in columns if column.position < width], last_row, time_zone)


def _first_row(file: TableFile) -> int:
    """SurveyMonkey's first row can stop short of the table's edge, like a title."""
    opened = (number for number, row in file.top.items() if name_key(next(filter(None, row), "")) == FIRST_COLUMN)
    return min([file.header_row, *opened])


def _with_labels(column: ExportColumn, about: ColumnLabels) -> ExportColumn:
    labels = tuple((value, one_line(label)) for value, label in about.values.items())
    column = replace(column, text=one_line(about.text), labels=labels, missing=about.missing)
    if column.kind:
        return column
    if about.measure == "ordinal":
        return replace(column, kind=Kind.ORDINAL, stated_by="its measure level")
    return replace(column, stated_by="its value labels" if labels else "", is_nominal=about.measure == "nominal")
