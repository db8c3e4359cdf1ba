"""An export: what its header says of each column, and the cells of the columns that have been read."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from ...data.errors import name_key
from ...data.files import StrPath
from ...data.tables import Cells, TableFile, TableSource, open_table
from .columns import ExportColumn, OwnColumn
from .headers import ExportHeader, read_header
from .plain import ChoicesAs, Platform
from .qualtrics.definition import read_definition
from .summary_rows import confirmed_summaries, label_column, possible_summaries, starts_with_heading

Tally = Counter[str]
"""How often each filled cell occurs, the commonest first."""


@dataclass(frozen=True, eq=False)
class Export:
    """`top` has the first cells of every column, read or not. `summaries` are the added rows that were left out.

    `unlabelled` are the questions that a .qsf was given for and does not describe. `defined` are the columns to
    which it gives labels, read or not.
    """

    platform: Platform
    columns: Mapping[str, ExportColumn]
    cells: Cells
    top: Mapping[str, list[str]]
    time_zone: str = ""
    summaries: tuple[int, ...] = ()
    unlabelled: tuple[str, ...] = ()
    defined: tuple[ExportColumn, ...] = ()
    _tallies: dict[str, Tally] = field(default_factory=dict)

    @property
    def source(self) -> str:
        return self.cells.source

    @property
    def is_generated(self) -> bool:
        """Sample data is known by its response ids, so its label follows it into any copy."""
        return any(cell.startswith("R_generated") for cells in self.top.values() for cell in cells)

    @cached_property
    def choices_as(self) -> ChoicesAs:
        return self.platform.choices_as(self.top)

    def offers_numbers(self, column: ExportColumn) -> bool:
        return self.platform.offers_numbers(column, self.choices_as)

    def own_column(self, column: ExportColumn) -> OwnColumn | None:
        return self.platform.own_column(column, self.top) if column.name in self.top else None

    def tally(self, name: str) -> Tally:
        if name not in self._tallies:
            values, positions = self.cells.distinct(name)
            counts = np.bincount(positions, minlength=len(values))
            order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
            self._tallies[name] = Counter(
                dict(zip(map(values.__getitem__, order), counts[order].tolist(), strict=True))
            )
            del self._tallies[name][""]
        return self._tallies[name]

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {name_key(name): name for name in reversed(list(self.columns))}

    def named(self, *spellings: str) -> str | None:
        """The column that goes by the first of these names, in any case or spacing."""
        return next((self._by_key[key] for key in map(name_key, spellings) if key in self._by_key), None)


@dataclass(frozen=True, eq=False)
class ExportFile:
    """An export of which only the top has been read."""

    file: TableFile
    header: ExportHeader
    columns: Mapping[str, ExportColumn]
    unlabelled: tuple[str, ...] = ()
    defined: tuple[ExportColumn, ...] = ()

    @property
    def source(self) -> str:
        return self.file.source

    @cached_property
    def top(self) -> dict[str, list[str]]:
        rows = [row for number, row in self.file.top.items() if number > self.header.last_row]
        return {name: [row[column.position] for row in rows] for name, column in self.columns.items()}

    @property
    def screening_columns(self) -> list[str]:
        """The columns that may say that a response is no real and finished one."""
        platform = self.header.platform
        own = {name: platform.own_column(column, self.top) for name, column in self.columns.items()}
        return [name for name, column in own.items() if column and column.use in platform.signals]

    def read(self, names: Iterable[str] | None = None) -> Export:
        """The export with these columns, or with all."""
        first = label_column(self.top)
        untitled = [name for name, column in self.columns.items() if name == f"column {column.position + 1}"]
        wanted = set(self.columns if names is None else [first, *names, *untitled])
        columns = {name: column for name, column in self.columns.items() if name in wanted}
        cells = self.file.read({name: column.position for name, column in columns.items()}, self.header.last_row)
        summaries = [0] if starts_with_heading(self.top) else []
        if candidates := possible_summaries(cells, first):
            if len(columns) < len(self.columns):  # a row of totals may be recognised by any column
                return self.read()
            summaries += confirmed_summaries(cells, first, candidates)
        left_out = tuple(cells.rows[summaries].tolist())
        cells = cells.take(np.delete(np.arange(len(cells.rows)), summaries)) if summaries else cells
        export = Export(
            self.header.platform,
            columns,
            cells,
            self.top,
            self.header.time_zone,
            left_out,
            self.unlabelled,
            self.defined,
        )
        spacers = {name for name in untitled if not export.tally(name)}
        return replace(export, columns={name: column for name, column in columns.items() if name not in spacers})


def open_export(source: TableSource, sheet: str | None = None, encoding: str | None = None) -> ExportFile:
    """Open a Qualtrics, SurveyMonkey, Google Forms or plain export."""
    file = open_table(source, sheet=sheet or None, encoding=encoding or None)
    header = read_header(file)
    return ExportFile(file, header, {column.name: column for column in header.columns})


_AnyExport = TypeVar("_AnyExport", Export, ExportFile)


def with_definition(export: _AnyExport, definition: StrPath | None) -> _AnyExport:
    """The export with what a .qsf says of its columns."""
    if not definition:
        return export
    columns, unlabelled = read_definition(definition).describe(list(export.columns.values()), export.source)
    defined = tuple(column for column in columns if column.is_defined and column.labels)
    return replace(export, columns={column.name: column for column in columns}, unlabelled=unlabelled, defined=defined)
