"""The tree of commands."""

import typer

from . import banner, coding, estimates, export, exposure, intake, matrix, plan, report, simulate, study

app = typer.Typer(
    help="Study how users act together to steer recommender systems. Start with: altruism report --out report",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
survey = typer.Typer(help="Take in, tabulate and code survey waves.", no_args_is_help=True)

for module in (study, report, export, matrix, simulate, exposure, plan):
    app.add_typer(module.commands)
for module in (intake, estimates, banner, coding):
    survey.add_typer(module.commands)
app.add_typer(survey, name="survey")
