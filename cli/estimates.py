"""`altruism survey count`, `tables`, and a command for each analysis."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from .arguments import AnyData, AsCsv, DefinitionFile, StudyOrFile, StudyOrSample, WaveName
from .output import note, note_generated, print_blocks, print_csv, print_csv_rows, print_rows, show_result
from .reading import EncodingName, SheetName, reads_answers

commands = typer.Typer()


@commands.command()
def count(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A survey export: CSV, TSV, a workbook, .sav, .dta or zip.")
    ],
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="The column's name, or the question's wording.")],
    all_rows: Annotated[
        bool, typer.Option("--all-rows", help="Count previews, tests and unfinished rows too.")
    ] = False,
    definition: DefinitionFile = None,
    multiple: Annotated[
        bool | None, typer.Option("--multiple/--single", help="Whether a cell joins several choices, if in doubt.")
    ] = None,
    unanswered: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="A value that means seen but not answered, or `none`. Repeatable."),
    ] = None,
    sheet: SheetName = None,
    encoding: EncodingName = None,
    csv: AsCsv = False,
) -> None:
    """Count the answers to one question of any export."""
    from ..survey.study.counting import CountRow, count

    codes = [] if unanswered == ["none"] else unanswered
    counted = count(file, question, all_rows, definition, multiple, unanswered=codes, sheet=sheet, encoding=encoding)
    note_generated(counted.generated)
    for message in counted.notes:
        note(message)
    if csv:
        return print_csv_rows(CountRow._fields, counted.rows)
    base = f"Base: {counted.base:,} who answered; {counted.unanswered:,} did not. Low and high: 95% Wilson interval."
    left_out = f"\nLeft out as tests, spam, unfinished or ended early: {counted.left_out:,} (--all-rows counts them)."
    shown = [
        (*row[:2], *("" if math.isnan(percent) else f"{percent:.1f}" for percent in row[2:])) for row in counted.rows
    ]
    return print_rows(CountRow._fields, shown, counted.question, base + (left_out if counted.left_out else ""))


@commands.command()
def tables(
    study: StudyOrSample = None,
    by: Annotated[str | None, typer.Option(metavar="QUESTION", help="Break each table down by this question.")] = None,
    wave: WaveName = None,
    csv: AsCsv = False,
) -> None:
    """Show the study's survey results in the terminal."""
    from ..reports.sections.survey import survey_results
    from ..survey.estimates.analyses.comparison import Comparison
    from ..survey.estimates.analyses.crosstabs import Crosstabs
    from ..survey.estimates.survey import analyse

    survey = analyse(study, wave, by)
    note_generated(survey.generated)
    if csv:
        return print_csv(survey.crosstabs if by else survey.shares)
    by_group = (block for result in (*survey.of(Crosstabs), *survey.of(Comparison)) for block in result.blocks())
    return print_blocks(list(by_group) if by else survey_results(survey))


@commands.command()
@reads_answers
def crosstab(
    data: StudyOrFile,
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION...", help="Questions with choices.")],
    by: Annotated[str, typer.Option(metavar="GROUP", help="The question that gives the groups, or in a study `wave`.")],
    csv: AsCsv = False,
    **reading: Any,
) -> None:
    """Show each answer's share by group, with a test."""
    from ..survey import crosstab

    found = crosstab(data, questions, by, **reading)
    show_result(found, found.tidy() if csv else None)


@commands.command()
@reads_answers
def correlate(
    data: StudyOrFile,
    questions: Annotated[list[str], typer.Argument(metavar="QUESTION...", help="Two or more numbers or ratings.")],
    method: Annotated[
        str, typer.Option(metavar="pearson|spearman", help="Of the numbers, or of their ranks.")
    ] = "pearson",
    csv: AsCsv = False,
    **reading: Any,
) -> None:
    """Show the correlation of each two questions."""
    from ..survey import correlate

    found = correlate(data, questions, method, **reading)
    show_result(found, found.tidy() if csv else None)


@commands.command()
@reads_answers
def scales(
    data: AnyData = None,
    item: Annotated[
        list[str] | None, typer.Option(metavar="QUESTION", help="An item, in place of a study's scales. Repeatable.")
    ] = None,
    reverse: Annotated[
        list[str] | None, typer.Option(metavar="QUESTION", help="An item that runs the other way. Repeatable.")
    ] = None,
    bounds: Annotated[
        tuple[float, float] | None,
        typer.Option("--range", metavar="LOW HIGH", help="An item's least and greatest value."),
    ] = None,
    csv: AsCsv = False,
    **reading: Any,
) -> None:
    """Show each scale's reliability, and how each item fits it."""
    from ..survey import scales

    items = [*item, *(name for name in reverse or [] if name not in item)] if item else []
    found = scales(data, items=items, reverse=reverse or (), range=bounds, **reading)
    if found.reliability.empty:
        note("The study has no scale. Declare one in study.toml, as [survey.scale.NAME] with its `items`.")
    for scale, name in found.items.query("item_rest < 0")[["scale", "item"]].to_numpy():
        note(f"In {scale}, {name} runs backwards against the other items. Check the scale's `reverse`.")
    show_result(found, found.reliability if csv else None)
