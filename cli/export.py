"""`altruism export`."""

from pathlib import Path
from typing import Annotated

import typer

from .arguments import StudyOrSample
from .output import note, note_generated

commands = typer.Typer()


@commands.command()
def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .xlsx, .csv, .parquet, .sav or .dta file to write.")],
    study: StudyOrSample = None,
    wave: Annotated[str | None, typer.Option(metavar="NAME", help="One wave. By default, all.")] = None,
    wide: Annotated[
        bool, typer.Option("--wide", help="For a panel: a row for each person, waves side by side.")
    ] = False,
    long: Annotated[str, typer.Option(metavar="NAME", help="A row for each occasion of these repeated measures.")] = "",
    values: Annotated[
        str | None,
        typer.Option(metavar="codes|labels", help="How to write choices. By default, codes for SPSS and Stata only."),
    ] = None,
    codebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a codebook with frequencies, as .xlsx or .csv.")
    ] = None,
) -> None:
    """Export answers, codes and weights, without identifiers."""
    from ..survey.export.respondents import respondent_data
    from ..survey.intake.wave import with_advice

    respondents = respondent_data(study, wave, wide=wide, long=long)
    files = respondents.write(out, values)
    files += [respondents.write_codebook(codebook)] if codebook else []
    note_generated(respondents.generated)
    if respondents.held_back:
        note(with_advice(respondents.held_back))
    note(f"Wrote {' and '.join(map(str, files))}. {'Rows' if long else 'Respondents'}: {len(respondents.data):,}.")
