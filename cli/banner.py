"""`altruism survey banner`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .arguments import AnyData
from .output import note, note_generated
from .reading import reads_answers

commands = typer.Typer()


@commands.command()
@reads_answers
def banner(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .xlsx or .csv file to write.")],
    data: AnyData = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="QUESTION",
            help='Groups: a question, a theme as QUESTION_CODE, wave, "age=30,50" or "gender > region". Repeatable.',
        ),
    ] = None,
    question: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A question that gets a table. By default, all. Repeatable."),
    ] = None,
    counts: Annotated[bool | None, typer.Option("--counts/--no-counts", help="Show counts under the percents.")] = None,
    sheets: Annotated[
        str | None, typer.Option(metavar="one|each", help="All tables on one sheet, or a sheet for each.")
    ] = None,
    allow_subtraction: Annotated[
        bool, typer.Option("--allow-subtraction", help="Hide small groups, but no others to cover for them.")
    ] = False,
    **reading: Any,
) -> None:
    """Write a banner book: every question by groups, with significance letters."""
    from ..data.study import names_a_study
    from ..survey.export.banner.book import banner_book
    from ..survey.intake.wave import with_advice

    book = banner_book(
        data,
        by or (),
        questions=question or (),
        counts=counts,
        sheets=sheets,
        allow_subtraction=allow_subtraction,
        **reading,
    )
    book.write(out)
    note_generated(book.generated)
    if book.held_back:
        note(with_advice(book.held_back) if names_a_study(data) else book.held_back)
    if book.hiding:
        note(book.hiding)
    note(f"Wrote {out}. Tables: {len(book.tables):,}.")
