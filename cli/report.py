"""`altruism report`."""

from pathlib import Path
from typing import Annotated

import typer

from .arguments import StudyOrSample
from .output import note, progress_bar, say

commands = typer.Typer()
_LISTED_CHANGES = 60


@commands.command()
def report(
    study: StudyOrSample = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report.")] = Path("report"),
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format", metavar="F", help="html, xlsx, pdf, docx, tex, md or figures; repeatable. Default: all."
        ),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; exit with 1 if the report is stale.")] = False,
) -> None:
    """Write the study's report, and say which figures changed."""
    from ..data.errors import listing
    from ..data.study import open_study
    from ..reports.formats import chosen_formats
    from ..reports.receipts import Receipts

    if not check and (standing := Receipts(open_study(study), out, chosen_formats(formats)).standing()):
        if standing.notice:
            note(standing.notice)
        note(f"Nothing has changed since the last run, so the report in {out} stays as it is.")
        return
    from ..reports.writing import check_report, write_report

    if check:
        with progress_bar("Computing") as progress:
            stale = check_report(study, out, formats, progress, workers=None)
        _list([f"The report in {out} is {'stale' if stale else 'up to date'}.", *stale])
        raise typer.Exit(1 if stale else 0)
    with progress_bar("Computing") as progress:
        written = write_report(study, out, formats, progress, workers=None)
    _list(list(written.changes))
    if written.document.notice:
        note(written.document.notice)
    for copy in written.kept:
        note(f"A file that was edited since the last run is kept as {copy}.")
    if removed := [str(file.relative_to(out)) for file in written.removed]:
        note(f"Removed files that are out of date: {listing(removed, 6)}.")
    names = dict.fromkeys(file.relative_to(out).parts[0] for file in written.files)
    note(f"Wrote to {out}: {', '.join(names)}")


def _list(lines: list[str]) -> None:
    for line in lines[:_LISTED_CHANGES]:
        say(line)
    if len(lines) > _LISTED_CHANGES:
        say(f"... and {len(lines) - _LISTED_CHANGES:,} more.")
