"""`altruism survey banner`."""

from pathlib import Path
from typing import Annotated

import typer

from .arguments import StudyOrSample, WaveName
from .output import note, note_generated

commands = typer.Typer()


@commands.command()
def banner(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .xlsx or .csv file to write.")],
    study: StudyOrSample = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="QUESTION",
            help='Groups: a question, a theme as QUESTION_CODE, wave, "age=30,50" or "gender > region". Repeatable.',
        ),
    ] = None,
    wave: WaveName = None,
    counts: Annotated[bool | None, typer.Option("--counts/--no-counts", help="Show counts under the percents.")] = None,
    sheets: Annotated[
        str | None, typer.Option(metavar="one|each", help="All tables on one sheet, or a sheet for each.")
    ] = None,
) -> None:
    """Write a banner book: every question by groups, with significance letters."""
    from ..survey.export.banner.book import banner_book
    from ..survey.intake.wave import with_advice

    book = banner_book(study, by or (), wave=wave, counts=counts, sheets=sheets)
    book.write(out)
    note_generated(book.generated)
    if book.held_back:
        note(with_advice(book.held_back))
    note(f"Wrote {out}. Tables: {len(book.tables):,}.")
