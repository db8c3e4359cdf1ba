"""Options that say how a table is read."""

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
