"""`altruism survey compare`."""

from typing import Annotated, Any

import typer

from .arguments import AsCsv, StudyOrFile
from .output import show_result
from .reading import reads_answers

commands = typer.Typer()
_By = Annotated[str, typer.Option(metavar="GROUP", help="The question that gives the groups, or in a study `wave`.")]


@commands.command()
@reads_answers
def compare(
    data: StudyOrFile,
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="A number, scale, rating or yes-or-no question.")],
    by: _By,
    reference: Annotated[str, typer.Option(metavar="NAME", help="The group that comes first.")] = "",
    csv: AsCsv = False,
    **reading: Any,
) -> None:
    """Compare a mean between groups, with intervals, tests and effect sizes."""
    from ..survey import compare

    found = compare(data, question, by, reference=reference, **reading)
    show_result(found, found.groups if csv else None)
