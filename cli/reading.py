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
