"""`altruism fetch` and `altruism matrix`: from events to a ratings matrix."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .output import note, note_generated, progress_bar, say
from .reading import EncodingName, SheetName

if TYPE_CHECKING:
    from ..data.ratings.events.counting import EventCounts

commands = typer.Typer()

Out = Annotated[
    Path,
    typer.Option(metavar="MATRIX", help="The matrix to write: .csv, .tsv, .csv.gz, .parquet, .xlsx or .npz."),
]


def _column(what: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="NAME", help=f"The column of {what}, if it is not found by its name.")


@commands.command()
def fetch(
    dataset: Annotated[str, typer.Argument(metavar="DATASET", help="goodreads, goodbooks or movielens.")],
    out: Out,
    source: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS|FOLDER", help="Another address for the files, or a folder that has them."),
    ] = None,
) -> None:
    """Download a public data set, and build its ratings matrix.

    Downloads are kept in your cache folder, or in the one that ALTRUISM_CACHE names. One that breaks off is resumed.
    """
    from ..data.ratings.datasets import find_dataset
    from ..data.ratings.forms.writing import check_matrix_output
    from ..data.ratings.public.fetching import fetch_ratings

    check_matrix_output(out)
    note(f"Terms of use: {find_dataset(dataset).terms}")
    with progress_bar(f"Fetching {dataset}") as progress:
        counts = fetch_ratings(dataset, source, progress)
    for file, digest in counts.hashes.itertuples(index=False):
        note(f"SHA-256 {digest}  {file}")
    _write(counts, out)


@commands.command()
def matrix(
    events: Annotated[
        Path, typer.Argument(help="A row for each event: JSON lines, CSV, Parquet or a workbook, packed or not.")
    ],
    out: Out,
    genres: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Each item's genres, joined by | or in several rows.")
    ] = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="GENRE", help="Leave out this genre. Repeatable.")] = None,
    user_column: Annotated[str | None, _column("user ids in EVENTS")] = None,
    item_column: Annotated[str | None, _column("item ids in EVENTS")] = None,
    genre_column: Annotated[str | None, _column("genres in the genre file")] = None,
    genre_item_column: Annotated[str | None, _column("item ids in the genre file")] = None,
    genre_separator: Annotated[
        str | None, typer.Option(metavar="MARK", help="What joins an item's genres, if not | or ;.")
    ] = None,
    sheet: SheetName = None,
    encoding: EncodingName = None,
) -> None:
    """Count each user's events per item, or per genre with --genres."""
    from ..data.ratings.events.counting import build_matrix
    from ..data.ratings.forms.writing import check_matrix_output

    check_matrix_output(out)
    with progress_bar("Counting events") as progress:
        counts = build_matrix(
            events,
            genres,
            drop or (),
            user_column=user_column,
            item_column=item_column,
            genre_column=genre_column,
            genre_item_column=genre_item_column,
            genre_separator=genre_separator,
            sheet=sheet,
            encoding=encoding,
            progress=progress,
        )
    _write(counts, out)


def _write(counts: "EventCounts", out: Path) -> None:
    from ..data.errors import listing
    from ..data.ratings.forms.writing import write_ratings

    ratings, lacking = counts.ratings, counts.without_genre
    write_ratings(ratings, out)
    note_generated(ratings.generated)
    if lost := lacking["events"].sum():
        note(
            f"Not counted: {lost:,} of {counts.events:,} events ({lost / counts.events:.1%}), whose item has no "
            f"genre. Items ({len(lacking):,}): {listing(lacking['item'], most=5)}."
        )
    note(f"Users are from the column {counts.columns['user']!r}, and items from {counts.columns['item']!r}.")
    say(f"Wrote {out}: a {len(ratings.users):,} x {len(ratings.items):,} matrix from {counts.events:,} events.")
