"""`altruism survey regress`."""

from typing import Annotated, Any

import typer

from .arguments import AsCsv, StudyOrFile
from .output import show_result
from .reading import reads_answers

commands = typer.Typer()


@commands.command()
@reads_answers
def regress(
    data: StudyOrFile,
    formula: Annotated[str, typer.Argument(metavar="FORMULA", help='Such as "trust ~ C(arm) * log(age)".')],
    model: Annotated[
        str | None, typer.Option(metavar="linear|logistic|ordinal", help="By default, the one that suits the outcome.")
    ] = None,
    answer: Annotated[str, typer.Option(metavar="TEXT", help="The answer whose odds are modelled.")] = "",
    reference: Annotated[
        list[str] | None, typer.Option(metavar="QUESTION=LEVEL", help="The level to compare with. Repeatable.")
    ] = None,
    errors: Annotated[str, typer.Option(metavar="HC3|classical", help="Of an unweighted linear model.")] = "HC3",
    csv: AsCsv = False,
    **reading: Any,
) -> None:
    """Fit a linear, logistic or ordinal regression."""
    from ..data.errors import InputError
    from ..survey import regress

    levels = {name.strip(): level.strip() for name, _, level in (each.partition("=") for each in reference or [])}
    if not all(levels.values()):
        raise typer.BadParameter("it takes QUESTION=LEVEL.", param_hint="--reference")
    found = regress(data, formula, model=model, answer=answer, reference=levels, errors=errors, **reading)
    if found.problem:
        raise InputError(str(found.blocks()[0]))
    show_result(found, found.tidy() if csv else None)
