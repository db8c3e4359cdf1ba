"""`altruism simulate`: uprating scenarios on a ratings matrix."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .output import note, note_generated, print_csv, print_frame, progress_bar
from .reading import reads_ratings
from .scenario import Labels, Matrix, Members, Seed, Source

if TYPE_CHECKING:
    import pandas as pd

commands = typer.Typer()


def _axis(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} Repeat it to make a grid.")


@commands.command()
@reads_ratings
def simulate(
    matrix: Matrix,
    to: Annotated[list[str], _axis("G", "The target: a genre, an item, or a file of items to uprate together.")],
    source: Source = None,
    members: Members = None,
    fraction: Annotated[
        list[str] | None, _axis("F", "The share that joins: 1/2 of the fans, or all --members.")
    ] = None,
    strength: Annotated[
        list[str] | None,
        _axis("S", "Members report this share (2/3) of their rating of --from, or else of their top rating."),
    ] = None,
    eta: Annotated[list[str] | None, _axis("X", "Members report this fixed rating, in place of --strength.")] = None,
    alpha: Annotated[list[str] | None, _axis("A", "The learner keeps the singular values above this.")] = None,
    rank: Annotated[list[int] | None, _axis("K", "Use the least alpha at which the truthful rank is K (1).")] = None,
    draws: Annotated[
        int | None, typer.Option(metavar="N", help="Random collectives for each scenario: 20, or 1 if all join.")
    ] = None,
    seed: Seed = 0,
    control: Annotated[bool, typer.Option("--control", help="Repeat each draw with a random other target.")] = False,
    by_group: Annotated[bool, typer.Option("--by-group", help="Print each group's welfare instead.")] = False,
    labels: Labels = None,
    figures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw the grid there: by size, by effort and by alpha.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="The most processes that a long job uses. By default, every core.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV, with a row for each scenario and draw.")] = False,
    **reading: Any,
) -> None:
    """Let a collective uprate a target, and see who gains and loses."""
    from .. import experiment

    with progress_bar("Simulating") as progress:
        result = experiment.simulate(
            matrix,
            source,
            to,
            members=members,
            fraction=fraction,
            strength=strength,
            eta=eta,
            alpha=alpha,
            rank=rank,
            draws=draws,
            seed=seed,
            control=control,
            labels=labels,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            **reading,
        )
    note_generated(result.generated)
    if result.unrated:
        note(f"Users with no rating at all, who belong to no group: {result.unrated:,}.")
    for caution in result.cautions:
        note(caution)
    if csv:
        print_csv(result.by_group if by_group else result.draws)
    elif by_group:
        _print_groups(result.by_group)
    else:
        _print_summary(result.summary)
    if figures is not None:
        from ..reports.sections.experiment import write_sweep_figures

        note(f"Wrote {len(write_sweep_figures(result, figures))} files to {figures}.")


def _print_groups(groups: pd.DataFrame) -> None:
    table = _scenarios(groups).assign(
        group=groups["group"],
        users=groups["users"].map("{:,}".format),
        before=groups["welfare_before"].map("{:,.1f}".format),
        after=groups["welfare_after"].map("{:,.1f}".format),
        gain=_percents(groups["gain_percent"]),
    )
    print_frame(table, f"Welfare by favourite, from {groups['from'].iloc[0]}", "Means over the draws.")


def _print_summary(summary: pd.DataFrame) -> None:
    first = summary.iloc[0]
    gains = {"members": summary["members"].map("{:,}".format), "gain": _percents(summary["gain_percent"])}
    if first["draws"] > 1:
        gains["95% of draws"] = _percents(summary["gain_low"]) + " to " + _percents(summary["gain_high"])
    gains["rank gain"] = _percents(summary["rank_gain_percent"])
    if "control_gain_percent" in summary:
        gains["control"] = _percents(summary["control_gain_percent"])
    gains["alpha window"] = summary["alpha_low"].combine(summary["alpha_high"], _window)
    print_frame(
        _scenarios(summary).assign(**gains),
        f"Change in welfare, from {first['from']}" + (f", mean of {first['draws']:,} draws" * int(first["draws"] > 1)),
        "Rank gain: what the new rank alone would give. Alpha window: where uprating raises the rank (median draw).",
    )
    counts = {
        "winners": summary["winners"],
        "losers": summary["losers"],
        "members shown target": summary["members_shown_after"],
        "others shown target": summary["target_shown_after"] - summary["members_shown_after"],
    }
    effects = {"rank": summary["rank_before"], "rank rises": summary["rank_rises"].map("{:.0%}".format)}
    effects |= {name: users.map("{:,.0f}".format) for name, users in counts.items()}
    effects["engagement"] = _percents(100 * (summary["engagement_after"] / summary["engagement_before"] - 1))
    print_frame(_scenarios(summary).assign(**effects), "Effects on the learner and on users")


def _scenarios(frame: pd.DataFrame) -> pd.DataFrame:
    """The columns that name a scenario."""
    axes = ["fraction", "strength" if frame["eta"].isna().all() else "eta"]
    axes += ["alpha"] if frame["alpha"].nunique() > 1 else []
    return frame[["to"]].assign(
        **{axis: frame[axis].map(f"{{:.{7 if axis == 'alpha' else 4}g}}".format) for axis in axes}
    )


def _percents(values: pd.Series) -> pd.Series:
    return values.map("{:+,.1f}%".format).where(values.notna(), "–")


def _window(low: float, high: float) -> str:
    return f"{low:,.7g} to {high:,.7g}" if high > low else "empty"
