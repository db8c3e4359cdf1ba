"""`altruism survey factors`."""

from typing import Annotated, Any

import typer

from .arguments import AsCsv, StudyOrFile
from .output import note, show_result
from .reading import reads_answers

commands = typer.Typer()


@commands.command()
@reads_answers
def factors(
    data: StudyOrFile,
    items: Annotated[list[str], typer.Argument(metavar="ITEM...", help='Three or more ratings, such as "Q7_*".')],
    count: Annotated[
        int | None, typer.Option(metavar="N", help="How many factors. By default, parallel analysis says.")
    ] = None,
    rotation: Annotated[
        str, typer.Option(metavar="oblimin|varimax|none", help="Oblimin lets the factors correlate.")
    ] = "oblimin",
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default the study's, or 0.")] = None,
    csv: AsCsv = False,
    **reading: Any,
) -> None:
    """Show which items go together, by exploratory factor analysis."""
    from ..survey import factors

    found = factors(data, items, count, rotation=rotation, seed=seed, **reading)
    if csv and (warnings := str(found.warnings())):
        note(warnings)
    show_result(found, found.tidy() if csv else None)
