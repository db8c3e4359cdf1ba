"""Options that say how a table is read."""

import inspect
from collections.abc import Callable
from typing import Annotated

import typer

SheetName = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet to read, in a workbook of several tables.")
]
EncodingName = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1252, if it is misread."),
]
UserColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of user ids, if it is not found by its name.")
]
ItemColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of item ids, where each row is one rating.")
]
RatingColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of ratings, where each row is one rating.")
]
AsIs = Annotated[
    bool, typer.Option("--as-is", help="Take every row for a user and all its numbers for ratings, none for a total.")
]


def _ratings_options(
    *,
    user_column: UserColumn = None,
    item_column: ItemColumn = None,
    rating_column: RatingColumn = None,
    as_is: AsIs = False,
    sheet: SheetName = None,
    encoding: EncodingName = None,
) -> None:
    """The options of `read_ratings`."""


def reads_ratings(command: Callable[..., None]) -> Callable[..., None]:
    """Spell out the command's `**reading` as those options, since Typer has no groups of options."""
    *own, _ = inspect.signature(command, eval_str=True).parameters.values()
    shared = inspect.signature(_ratings_options).parameters.values()
    command.__signature__ = inspect.Signature([*own, *shared])  # pyright: ignore[reportFunctionMemberAccess]
    return command
