"""`altruism tipping`: how large a collective must be, for each tolerance that the learner may have."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from .arguments import AsCsv
from .output import note, note_generated, print_csv, print_rows, progress_bar
from .reading import reads_ratings
from .scenario import Labels, Matrix, Members, Seed, Source

if TYPE_CHECKING:
    from ..experiment import Tipping

commands = typer.Typer()


@commands.command()
@reads_ratings
def tipping(
    matrix: Matrix,
    to: Annotated[str, typer.Option(metavar="G", help="The target: a genre, an item, or a file of items.")],
    source: Source = None,
    members: Members = None,
    margin: Annotated[
        list[str] | None,
        typer.Option(metavar="M", help="How far alpha lies above its default: 0, 0.1%, 1%, 5% and 10%. Repeatable."),
    ] = None,
    strength: Annotated[
        str | None, typer.Option(metavar="S", help="The share (2/3) of their own rating that members report.")
    ] = None,
    eta: Annotated[str | None, typer.Option(metavar="X", help="A fixed rating, in place of --strength.")] = None,
    rank: Annotated[int | None, typer.Option(metavar="K", help="The truthful learner's rank (1).")] = None,
    seed: Seed = 0,
    labels: Labels = None,
    csv: AsCsv = False,
    **reading: Any,
) -> None:
    """Find what share of a group it takes to raise the learner's rank."""
    from .. import experiment

    with progress_bar("Drawing collectives") as progress:
        result = experiment.tipping(
            matrix,
            source,
            to,
            members=members,
            margin=margin,
            strength=strength,
            eta=eta,
            rank=rank,
            seed=seed,
            labels=labels,
            progress=progress,
            **reading,
        )
    note_generated(result.generated)
    for caution in result.cautions:
        note(caution)
    if not result.curve["steady"].all():
        note("The draws ran out before every point was steady to 2 points of the group. Go by the intervals.")
    if csv:
        print_csv(result.curve)
    else:
        _print_curve(result)


def _print_curve(result: Tipping) -> None:
    print_rows(
        [
            "margin",
            "alpha",
            "tipping point",
            "95% interval",
            "members",
            "shown the target",
            "of them members",
            "or growth",
        ],
        map(_cells, result.curve.itertuples()),
        f"The share of {result.pool_size:,} users from {result.source} that must uprate {result.to}",
        f"Margin: how far alpha lies above the least of rank {result.rank}, the easiest to tip. "
        f"The tolerances of that rank run to a margin of {100 * result.span:,.3g}%.\n"
        "Tipping point: the least share that raises the rank in 95% of draws; – if none does.\n"
        "Shown the target: the users who get it as their recommendation, without and with those members.\n"
        "Growth: how many more users with the same tastes raise the rank too, with no uprating.",
    )


def _cells(row: Any) -> list[str]:
    learner = [_percent(row.margin), f"{row.alpha:,.6g}"]
    growth = f"{100 * row.growth:,.3g}% ({row.growth_users:,})"
    if not row.fraction > 0:
        return [*learner, *["–"] * 5, growth]
    shown = f"{row.shown_before:,.0f} to {row.shown_after:,.0f}", f"{row.members_shown_after:,.0f}"
    interval = f"{_percent(row.low)} to {_percent(row.high)}"
    return [*learner, _percent(row.fraction), interval, f"{row.members:,}", *shown, growth]


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
