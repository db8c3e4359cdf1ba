"""From a study, a file or a DataFrame to its banner book."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ....data.document import PERCENT, decimals
from ....data.errors import InputError, listing
from ....data.files import StrPath, write_bytes
from ....data.files.workbooks import new_workbook
from ....data.results import SAMPLE_LABEL, SAMPLE_NOTICE, Result
from ....data.study import names_a_study, open_study
from ....data.study.outputs import first_row, writing_outputs
from ....data.study.settings import validated
from ...estimates.disclosure.people import People
from ...estimates.estimators.inference import holm
from ...estimates.sources.opening import DataSource, as_names, open_variables
from ...estimates.sources.pooled import PooledVariables, pooled_waves, waves_of
from ...estimates.sources.waves import WaveVariables
from ...estimates.variables.variables import Variables
from ...intake.wave import Release, held_back
from ...settings import SurveySettings
from ...settings.banner import BannerSettings
from ...settings.patterns import expanded
from ..delimited import csv_bytes
from ..held_back import held_back_from
from .columns import Header, header_of
from .notes import HIDDEN, notes_on
from .rows import stubs_of
from .tables import BannerTable, Tabulator
from .workbook import write_banner

_TABLES_DISPLAYED = 20
_FIRST_COLUMNS = ["question", "answer", "by", "group", "base", "effective_base", "count", "percent", "letters"]


@dataclass(frozen=True, eq=False, repr=False)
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

    @property
    def hiding(self) -> str:
        """A line for the analyst on the columns that are hidden, and "" if none are."""
        hidden = np.array([table.hidden for table in self.tables])
        names = [span.groups.name for span in self.header.spans if hidden[:, span.columns].any()]
        return (
            f"In {hidden.any(axis=1).sum():,} of the tables, columns of {listing(names)} are hidden to protect fewer "
            "than five people, who may be in no column. To show the larger ones, merge or leave out those people. "
            "--allow-subtraction shows them too, except for numbers that are held back."
        ) * bool(names)

    def _grid(self) -> pd.DataFrame:
        """The first tables' percents and means, with their letters."""
        header, rows = self.header, {}
        for table in self.tables[:_TABLES_DISPLAYED]:
            for line in table.lines:
                shown = map(PERCENT if line.kind in ("answer", "net") else decimals(2), line.values)
                cells = zip(shown, line.letters, table.hidden, strict=True)
                texts = [HIDDEN if is_hidden else f"{value} {above}" for value, above, is_hidden in cells]
                rows[table.stub.variate.text, line.label] = texts
        return pd.DataFrame(rows, list(map("{} {}".format, header.labels, header.letters))).T

    @property
    def _lines(self) -> list[str]:
        return list(filter(None, [SAMPLE_NOTICE * self.generated, self.held_back, self.hiding]))

    def __repr__(self) -> str:
        return "\n\n".join([self._grid().to_string(), *self._lines])

    def _repr_html_(self) -> str:
        return self._grid().to_html(border=0) + "".join(f"<p>{html.escape(line)}</p>" for line in self._lines)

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

    def tidy(self) -> pd.DataFrame:
        """The `cells` as `term, estimate, p, n`, with shares from 0 to 1."""
        cells = self.cells.rename(columns={"answer": "term", "base": "n"})
        cells["estimate"] = cells["value"].fillna(cells["percent"] / 100)
        return cells[["term", "estimate", "p", "n", "question", "by", "group", "kind", "letters", "flag"]]

    def write(self, path: StrPath) -> Path:
        """Write the book as .xlsx, or its `cells` as .csv."""
        path = Path(path)
        with writing_outputs({path: _is_book}):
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
    study: DataSource = None,
    by: Sequence[str] | str = (),
    *,
    questions: Sequence[str] | str = (),
    wave: str | None = None,
    counts: bool | None = None,
    sheets: str | None = None,
    allow_subtraction: bool = False,
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> BannerBook:
    """Tabulate every question by groups, with tests of which groups differ.

    A book is made to be handed on, so it hides small groups and typed answers, even those of a DataFrame. In a study,
    the arguments replace the settings of `[survey.banner]`.

    Args:
        study: A study, a table's path or a DataFrame.
        by: The variables whose groups go across the top. With "wave", the book holds the earlier waves too.
        questions: The questions that go down the side. By default, all.
        wave, weights, person, reading: See `altruism.survey`.
        counts: Show the count under each percent.
        sheets: "one" for all tables on one sheet, or "each" for a sheet each.
        allow_subtraction: Hide only the small groups, even if subtracting the other columns would reveal them.

    Returns:
        A `BannerBook`, whose `cells` has a row for each answer and group.

    Example:
        >>> frame = pd.DataFrame({"arm": ["a"] * 40 + ["b"] * 40, "agrees": ["Yes", "No"] * 30 + ["Yes"] * 20})
        >>> banner_book(frame, by="arm").cells.query("answer == 'Yes'")[["group", "percent"]]
           group  percent
        6  Total     62.5
        7      a     50.0
        8      b     75.0
    """
    settings = _settings(study, by=as_names(by), questions=as_names(questions), counts=counts, sheets=sheets)
    named = [name for name, *_ in settings.named()]
    variables = open_variables(study, named, for_others=True, wave=wave, weights=weights, person=person, **reading)
    history = waves_of(variables)
    if waves := [each.meeting(settings.where) for each in history]:
        variables = pooled_waves(waves) if isinstance(variables, PooledVariables) else waves[0]
    if not len(variables.design):
        raise InputError(f"{variables.place}: nobody is left for a banner book. Check `where` and the exclusions.")
    settings = expanded(settings, lambda pattern, _: variables.matching([pattern]), variables.place, ("banner",))
    header = header_of(variables, settings.by)
    allow_subtraction |= variables.allows_subtraction
    tabulator = Tabulator(variables, header, settings.small_base, allow_subtraction, cache(lambda: _in_report(history)))
    themes = {name: theme for each in waves for name, theme in each.themes.items()}
    tables = [tabulator.table(stub) for stub in stubs_of(variables, themes, settings) if stub.variate.answered.any()]
    if not tables:
        raise InputError(f"{variables.place}: nobody answered the questions of the banner book.")
    whole = [table.stub.variate.name for table in tables if not table.stub.variate.withheld]
    lacking = held_back_from([each.wave for each in waves], whole) if waves else _left_out(variables, tables, settings)
    headings = dict.fromkeys(name for span in header.spans for name in span.sources)
    notes = dict(notes_on(variables, waves, headings, settings, lacking, allow_subtraction))
    tests, is_weighted = _tests(header, tables), variables.design.is_weighted
    return BannerBook(tests, variables.generated, lacking, notes, header, tables, settings, is_weighted)


def _settings(data: DataSource, **arguments: object) -> BannerSettings:
    given = {name: value for name, value in arguments.items() if value not in (None, [])}
    if not isinstance(data, pd.DataFrame) and names_a_study(data):
        given = open_study(data).section("survey", SurveySettings).banner.model_dump(exclude_unset=True) | given
    if not (settings := validated(BannerSettings, given, "banner")).by:
        raise InputError("A banner book needs groups. Name a question with --by, or under [survey.banner] in a study.")
    return settings


def _in_report(history: Sequence[WaveVariables]) -> list[People]:
    from ...estimates.survey import people_in_report  # only a number that is held back needs every analysis

    return people_in_report(history) if history else []


def _left_out(variables: Variables, tables: Sequence[BannerTable], settings: BannerSettings) -> str:
    """What the book of a file or a DataFrame lacks."""
    states: dict[str, Release] = {t.stub.variate.name: "partly" if t.stub.variate.withheld else "yes" for t in tables}
    lacking = [] if settings.questions else [name for name in variables.wordings if name not in states]
    return " ".join(
        filter(
            None,
            [f"No table for ids, free text and the like: {listing(lacking, 6)}." if lacking else "", held_back(states)],
        )
    )


def _tests(header: Header, tables: Sequence[BannerTable]) -> pd.DataFrame:
    tests = pd.DataFrame(
        {"table": number, "question": table.stub.variate.name, "by": span.groups.name, **test._asdict()}
        for number, table in enumerate(tables, 1)
        for span, test in zip(header.spans[1:], table.tests[1:], strict=True)
    )
    return tests.assign(holm_p=holm(tests["p"]))
