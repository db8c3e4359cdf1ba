"""Arguments and options that say who uprates, and in which ratings."""

from pathlib import Path
from typing import Annotated

import typer

Matrix = Annotated[Path, typer.Argument(help="The ratings, by genre or by item.")]
Source = Annotated[
    str | None, typer.Option("--from", metavar="G", help="The genre or item whose fans form the collective.")
]
Members = Annotated[
    Path | None, typer.Option(metavar="FILE", help="User ids, one a line, to draw the collective from instead.")
]
Seed = Annotated[int, typer.Option(metavar="S", help="Seeds the draws. Results depend on nothing else.")]
Labels = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A table of item ids and titles, by which items are shown.")
]
