"""The tree of commands."""

from typing import Annotated

import typer

from .. import __version__
from . import (
    banner,
    campaign,
    coding,
    comparison,
    estimates,
    export,
    exposure,
    factors,
    intake,
    matrix,
    mediation,
    plan,
    regression,
    report,
    simulate,
    study,
    suggest,
    tipping,
)

app = typer.Typer(
    help="Study how users act together to steer recommender systems. Start with: altruism report --out report",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"altruism {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


survey = typer.Typer(help="Take in, tabulate and code survey waves.", no_args_is_help=True)

for module in (study, report, export, matrix, tipping, simulate, exposure, campaign, plan):
    app.add_typer(module.commands)
for module in (intake, estimates, comparison, regression, mediation, factors, banner, coding, suggest):
    survey.add_typer(module.commands)
app.add_typer(survey, name="survey")
