"""`altruism survey count`, `tables`, `scales` and `compare`."""

import math
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from .arguments import AsCsv, DefinitionFile, Study, StudyOrSample, WaveName
from .output import note, note_generated, print_csv, print_csv_rows, print_frame, print_rows, say
from .reading import EncodingName, SheetName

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
    from ..data.document.plain import plain_blocks
    from ..reports.sections.survey import group_blocks, survey_results
    from ..survey.estimates.analysis import analyse

    survey = analyse(study, wave, by)
    note_generated(survey.generated)
    if csv:
        return print_csv(survey.crosstabs if by else survey.shares)
    for text, table, footnote in plain_blocks(group_blocks(survey) if by else survey_results(survey)):
        if table is None:
            say(f"{textwrap.fill(text, 100, replace_whitespace=False)}\n")
        else:
            print_frame(table, text, footnote)
    return None


@commands.command()
def scales(study: StudyOrSample = None, wave: WaveName = None, csv: AsCsv = False) -> None:
    """Show each scale's reliability, and how each item fits it."""
    from ..survey.estimates.scales import scales

    found = scales(study, wave)
    note_generated(found.generated)
    if found.reliability.empty:
        note("The study has no scale. Declare one in study.toml, as [survey.scale.NAME] with its `items`.")
    for scale, item in found.items.query("backwards == True")[["scale", "item"]].to_numpy():
        note(f"In {scale}, {item} runs backwards against the other items. Check the scale's `reverse`.")
    if csv:
        print_csv(found.reliability)
    elif len(found.reliability):
        footnote = "n answered every item. Low and high: 95% interval of Cronbach's alpha, which is unweighted."
        print_frame(found.reliability.drop(columns="backwards"), "Scales", footnote)
        print_frame(found.items, "Items")


@commands.command()
def compare(
    study: Study,
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help="A number, scale, ordinal or yes-or-no question.")
    ],
    by: Annotated[str, typer.Option(metavar="GROUP", help="The question that gives the groups, or `wave`.")],
    wave: WaveName = None,
    csv: AsCsv = False,
) -> None:
    """Compare a mean between groups, with intervals, tests and effect sizes."""
    from ..data.document import P_VALUE
    from ..survey.estimates.comparison import compare

    found = compare(study, question, by, wave)
    note_generated(found.generated)
    if csv:
        return print_csv(found.groups)
    what = f"Share “{found.answer}” of" if found.answer else "Mean of"
    title = f"{what} {found.question} by {found.by} ({'weighted' if found.weighted else 'unweighted'})"
    possible = [test for test in (found.test, found.rank_test) if not math.isnan(test.p)]
    tests = "; ".join(f"{test.test}: p {P_VALUE(test.p)}" for test in possible)
    ends = f"The mean counts from {found.ends}.\n" if found.ends else ""
    print_frame(found.groups[["group", "n", "mean", "sd", "se", "low", "high"]], title, ends + tests)
    contrasts = found.contrasts.drop(columns=["se", "t", "df"])
    shown = contrasts.assign(**{name: contrasts[name].map(P_VALUE).astype(str) for name in ("p", "p_holm")})
    return print_frame(shown, "The second group minus the first", "Low and high: 95% interval, uncorrected.")
