"""From a study to its banner book."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ....data.errors import InputError
from ....data.files import StrPath, write_bytes
from ....data.files.workbooks import new_workbook
from ....data.results import SAMPLE_LABEL, Result
from ....data.study import StudySource, open_study
from ....data.study.outputs import first_row, guard_output
from ....data.study.settings import validated
from ...estimates.inference import holm
from ...estimates.variables import load_variables
from ...settings import SurveySettings
from ...settings.banner import BannerSettings
from ..delimited import csv_bytes
from ..held_back import held_back_from
from .columns import Header, header_of, names_the_wave
from .notes import notes_on
from .rows import stubs_of
from .sample import BannerSample
from .tables import BannerTable, Tabulator
from .workbook import write_banner

_FIRST_COLUMNS = ["question", "answer", "by", "group", "base", "effective_base", "count", "percent", "letters"]


@dataclass(frozen=True, eq=False)
class BannerBook(Result):
    """`cells` has a row for each answer and group, and `tests` the overall test of each table and banner variable.

    `notes` gives the method, the filter and the weights, and `held_back` says in a line what the book lacks.
    """

    tests: pd.DataFrame
    generated: bool
    held_back: str
    notes: Mapping[str, str] = field(repr=False)
    header: Header = field(repr=False)
    tables: Sequence[BannerTable] = field(repr=False)
    settings: BannerSettings = field(repr=False)
    is_weighted: bool = field(repr=False)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A mean or an SD is in `value`. `letter` is the group's own, and `flag` is "small base" or "suppressed"."""
        lines = [(number, table, line) for number, table in enumerate(self.tables, 1) for line in table.lines]
        width = len(self.header.labels)
        by_row = {
            "table": [number for number, _, _ in lines],
            "question": [table.stub.variate.name for _, table, _ in lines],
            "answer": [line.label for _, _, line in lines],
            "kind": [line.kind for _, _, line in lines],
            "meaning": [table.stub.meanings.get(line.label, "") * (line.kind != "answer") for _, table, line in lines],
        }
        by_column = {
            "by": [span.groups.name for span in self.header.spans for _ in span.groups.choices],
            "group": self.header.labels,
            "letter": self.header.letters,
        }
        by_cell = {
            "base": [table.bases for _, table, _ in lines],
            "effective_base": [table.effective_bases for _, table, _ in lines],
            "count": [line.counts for _, _, line in lines],
            "value": [line.values for _, _, line in lines],
            "letters": [line.letters for _, _, line in lines],
            "flag": [np.select([t.hidden, t.small], ["suppressed", "small base"], "") for _, t, _ in lines],
        }
        cells = pd.DataFrame(
            {name: np.repeat(values, width) for name, values in by_row.items()}
            | {name: np.tile(values, len(lines)) for name, values in by_column.items()}
            | {name: np.concatenate(values) for name, values in by_cell.items()}
        ).astype({"base": "Int64", "count": "Int64"})
        is_share = cells["kind"].isin(["answer", "net"])
        cells = cells.assign(percent=100 * cells["value"].where(is_share), value=cells["value"].mask(is_share))
        cells = cells.merge(self.tests[["table", "by", "p", "holm_p", "test"]], how="left")
        return cells[[*_FIRST_COLUMNS, "p", "holm_p", "test", "value", "letter", "flag", "kind", "table", "meaning"]]

    def write(self, path: StrPath) -> Path:
        """Write the book as .xlsx, or its `cells` as .csv."""
        guard_output(path := Path(path), _is_book)
        match path.suffix.lower():
            case ".xlsx":
                with new_workbook(path) as workbook:
                    write_banner(workbook, self)
            case ".csv":
                said = " ".join(filter(None, [SAMPLE_LABEL if self.generated else "", self.held_back]))
                # In a column, so that every row of the file is a cell of the book.
                write_bytes(path, csv_bytes(self.cells.assign(note=pd.Series([said]))))
            case _:
                raise InputError(f"{path}: name a file that ends in .xlsx or .csv.")
        return path


def _is_book(path: Path) -> bool:
    row = first_row(path)
    return row[: len(_FIRST_COLUMNS)] == _FIRST_COLUMNS or row[0].endswith(": contents")


def banner_book(
    study: StudySource = None,
    by: Sequence[str] | str = (),
    *,
    wave: str | None = None,
    counts: bool | None = None,
    sheets: str | None = None,
) -> BannerBook:
    """Every question of the latest wave, or the one named, by the groups of each variable in `by`.

    The arguments stand in for those of `[survey.banner]`. With "wave" in `by`, the earlier waves are in the book too.
    """
    study = open_study(study)
    given = {"by": [by] if isinstance(by, str) else list(by) or None, "counts": counts, "sheets": sheets}
    stored = study.section("survey", SurveySettings).banner.model_dump(exclude_unset=True)
    settings = validated(BannerSettings, stored | {k: v for k, v in given.items() if v is not None}, "banner")
    if not settings.by:
        raise InputError(
            f"A banner book needs groups. Name a question with --by, or under [survey.banner] in {study.file}."
        )
    waves = load_variables(study, wave, [name for name, *_ in settings.named()])
    if not names_the_wave(settings.by, list(BannerSample(waves).names)):
        waves = waves[-1:]
    sample = BannerSample([each.where(settings.where) for each in waves])
    if not len(sample.design):
        raise InputError(
            f"{study.file}: no respondents are left for a banner book. Check its `where` and the exclusions."
        )
    header = header_of(sample, settings.by)
    tabulator = Tabulator(sample, header, settings.small_base, study.seed)
    tables = [tabulator.table(stub) for stub in stubs_of(sample, settings) if stub.variate.answered.any()]
    if not tables:
        raise InputError(f"{study.file}: nobody answered the questions of the banner book.")
    lacking = held_back_from([each.wave for each in waves])
    return BannerBook(
        tests=_tests(header, tables),
        generated=any(each.wave.generated for each in waves),
        held_back=lacking,
        notes=dict(notes_on(sample, settings, lacking)),
        header=header,
        tables=tables,
        settings=settings,
        is_weighted=sample.design.is_weighted,
    )


def _tests(header: Header, tables: Sequence[BannerTable]) -> pd.DataFrame:
    tests = pd.DataFrame(
        {"table": number, "question": table.stub.variate.name, "by": span.groups.name, **test._asdict()}
        for number, table in enumerate(tables, 1)
        for span, test in zip(header.spans[1:], table.tests[1:], strict=True)
    )
    return tests.assign(holm_p=holm(tests["p"]))
