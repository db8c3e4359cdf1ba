"""`altruism survey mediate`."""

from typing import Annotated, Any

import typer

from .arguments import AsCsv, StudyOrFile
from .output import show_result
from .reading import reads_answers

commands = typer.Typer()


@commands.command()
@reads_answers
def mediate(
    data: StudyOrFile,
    outcome: Annotated[str, typer.Argument(metavar="OUTCOME", help="A number, scale, rating or yes-or-no question.")],
    treatment: Annotated[str, typer.Argument(metavar="TREATMENT", help="A number, or a question with levels.")],
    mediators: Annotated[list[str], typer.Argument(metavar="MEDIATOR...", help="What the effect may run through.")],
    covariate: Annotated[
        list[str] | None, typer.Option(metavar="QUESTION", help="What every path is adjusted for. Repeatable.")
    ] = None,
    reference: Annotated[str, typer.Option(metavar="LEVEL", help="The treatment's level to compare with.")] = "",
    resamples: Annotated[int, typer.Option(metavar="N", help="For the bootstrap.")] = 5000,
    errors: Annotated[str, typer.Option(metavar="HC3|classical", help="Of unweighted paths.")] = "HC3",
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default the study's, or 0.")] = None,
    csv: AsCsv = False,
    **reading: Any,
) -> None:
    """Split a treatment's effect into what runs through mediators, and the rest."""
    from ..survey import mediate

    model: dict[str, Any] = {"covariates": covariate or (), "reference": reference, "errors": errors}
    found = mediate(data, outcome, treatment, mediators, resamples=resamples, seed=seed, **model, **reading)
    show_result(found, found.tidy() if csv else None)
