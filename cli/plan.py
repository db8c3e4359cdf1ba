"""`altruism plan`: how hard a collective must uprate, and who should join it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .output import note_generated, print_csv, print_frame, print_json, progress_bar, say
from .reading import reads_ratings
from .scenario import Matrix

if TYPE_CHECKING:
    from ..experiment.planning import Plan

commands = typer.Typer()

_MEMBERS_SHOWN = 10
_EFFECTS = {
    "rank": "rank",
    "total_uprating": "total uprating",
    "welfare": "welfare",
    "shown_target": "users shown the target",
    "fans": "its fans",
    "fans_shown_target": "fans shown it",
    "fans_welfare": "fans' welfare",
    "winners": "winners",
    "losers": "losers",
    "worst_hit": "worst-hit user",
    "worst_change": "her change in utility",
}


@commands.command()
@reads_ratings
def plan(
    matrix: Matrix,
    item: Annotated[
        list[str],
        typer.Option(metavar="G", help="The genre or item to uprate, or a file of items. Repeat it to uprate several."),
    ],
    alpha: Annotated[str, typer.Option(metavar="A", help="The learner keeps the singular values above this.")],
    members: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The collective: user ids, one a line. Without it, recruit one.")
    ] = None,
    minimise: Annotated[
        str, typer.Option(metavar="WHAT", help="Recruit for the fewest 'members' or the least total 'uprating'.")
    ] = "members",
    general: Annotated[
        bool, typer.Option("--general", help="Search for a strategy in which each member has a rating of her own.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the whole plan as JSON.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print the members and what each reports, as CSV.")] = False,
    **reading: Any,
) -> None:
    """Find how hard a collective must uprate, or who should join."""
    from ..experiment import planning

    if json and csv:
        raise typer.BadParameter("choose --json or --csv, not both.")
    with progress_bar("Planning") as progress:
        result = planning.plan(
            matrix,
            item,
            alpha,
            members,
            minimise=minimise,
            general=general,
            progress=progress,
            **reading,
        )
    note_generated(result.generated)
    if json:
        print_json(result.to_dict())
    elif csv:
        print_csv(result.collective)
    else:
        _print_plan(result, recruited=members is None)


def _print_plan(result: Plan, recruited: bool) -> None:
    say(f"{result.verdict}\n")
    for label, text in _findings(result).items():
        if text:
            say(f"{label + ':':<18}{text}")
    effects = result.effects.astype({"winners": float, "losers": float}).set_index("ratings")
    effects = effects[list(_EFFECTS)].rename(columns=_EFFECTS)
    print_frame(effects.T.reset_index(names=""), "\nWhat the learner does")
    if recruited and result.members:
        rest = result.members - _MEMBERS_SHOWN
        first = result.collective.head(_MEMBERS_SHOWN).rename(columns={"top_rating": "top rating"})
        first["eta"] = first["eta"].map("{:.12g}".format)
        print_frame(first, "Who should join", f"And {rest:,} more: --csv lists them all." if rest > 0 else "")


def _findings(result: Plan) -> dict[str, str]:
    size = f"{result.members:,}"
    if result.fewest_possible is not None:
        proved = result.fewest_possible == result.members
        size += (
            ", proved the fewest that can raise the rank"
            if proved
            else ", found by search; a smaller collective may exist"
        )
    span = ""
    if result.eta_low is not None:
        end = "" if result.eta_high is None else f" and below {result.eta_high:.6g}"
        span = f"above {result.eta_low:.6g}{end} ({result.promise})"
    if result.promise == "effective, by search" and result.eta_low is not None:
        span = f"{result.eta_low:.6g} to {result.eta_high:.6g} ({result.promise})"
    answer = "does not apply" if result.algorithm_1 is None else "declines"
    paper = f"eta = {result.algorithm_1:.6g}" if result.algorithm_1 else f"{answer}. {result.algorithm_1_reason}"
    if result.algorithm_1_members:
        paper += f" It accepts a collective of {result.algorithm_1_members:,}."
    return {
        "Members": size if result.members else "",
        "Uprate to": "" if result.eta is None else f"{result.eta:.12g}",
        "Range of eta": span,
        "At the same rank": "{:.6g} to {:.6g} is effective".format(*result.eta_turning) if result.eta_turning else "",
        "Algorithm 1": paper,
        "Proposition F.4": result.proposition_f4,
    }
