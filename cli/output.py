"""Results go to standard output; progress and messages go to standard error."""

from __future__ import annotations

import csv
import functools
import json
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    import pandas as pd

    from ..data.document import Block
    from ..data.results import Progress
    from ..survey.estimates.analyses.analysis import Analysis


def _printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def say(text: str = "") -> None:
    typer.echo(_printable(text))


def note(message: str) -> None:
    typer.echo(_printable(message), err=True)


def note_generated(generated: bool) -> None:
    from ..data.results import SAMPLE_NOTICE

    if generated:
        note(SAMPLE_NOTICE)


def print_csv(frame: pd.DataFrame) -> None:
    print_csv_rows(list(frame.columns), _rows(frame))


def print_csv_rows(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """CSV in which no text is a formula to a spreadsheet, or a command to the terminal."""
    from ..data.files.formulas import inert

    as_text = functools.cache(lambda text: _printable(inert(text)))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for row in chain([header], rows):
        writer.writerow([as_text(cell) if isinstance(cell, str) else "" if cell != cell else cell for cell in row])


def _rows(frame: pd.DataFrame) -> Iterable[Sequence[object]]:
    return frame.astype(object).where(frame.notna(), "").itertuples(index=False)


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False))


def print_blocks(blocks: Sequence[Block]) -> None:
    """Sentences and tables, as a report has them."""
    from ..data.document.plain import plain_blocks

    for text, table, footnote in plain_blocks(blocks):
        if table is None:
            say(f"{textwrap.fill(text, 100, replace_whitespace=False)}\n")
        else:
            print_frame(table, text, textwrap.fill(footnote, 100))


def print_frame(frame: pd.DataFrame, title: str = "", footnote: str = "") -> None:
    print_rows(list(frame.columns), _rows(frame), title, footnote)


def print_rows(header: Sequence[object], rows: Iterable[Sequence[object]], title: str = "", footnote: str = "") -> None:
    """A table for people. Numbers, formatted or not, line up on the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    cells = [list(map(_cell, row)) for row in rows]
    for name, *column in zip(header, *cells, strict=True):
        numeric = all(re.fullmatch(r"([-+−–<\d.,%:() ]|to)*", cell) for cell in column)
        table.add_column(Text(_printable(str(name))), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    if title:
        say(title)
    Console(width=None if sys.stdout.isatty() else 200).print(table)
    say(f"{footnote}\n" if footnote else "")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value.is_integer() else f"{value:,.2f}"
    return _printable(str(value))


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def show_result(result: Analysis, as_csv: pd.DataFrame | None) -> None:
    note_generated(result.generated)
    for message in result.notes:
        note(message)
    print_blocks(result.blocks()) if as_csv is None else print_csv(as_csv)
