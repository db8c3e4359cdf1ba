"""`altruism campaign`: who should add which item."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .learners import (
    AUC_SCALE,
    LEARNERS,
    Audience,
    ItemRatings,
    LearnerSettings,
    LearnFrom,
    Liked,
    Memory,
    Top,
    Workers,
    learner_from,
    settings_from,
)
from .output import note, note_generated, print_frame, print_rows, progress_bar, say
from .reading import reads_ratings
from .scenario import Labels

if TYPE_CHECKING:
    import pandas as pd

    from ..experiment.campaigns import Campaign

commands = typer.Typer()


@commands.command()
@reads_ratings
def campaign(
    matrix: ItemRatings,
    to: Annotated[str, typer.Option(metavar="FILE", help="The target: a file of items, or one item.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The plan to write, as CSV with user, item and rating.")],
    clicks: Annotated[int | None, typer.Option(metavar="N", help="The most items that members add in all.")] = None,
    reach: Annotated[
        int | None, typer.Option(metavar="N", help="Find the least budget that reaches so many, or exit with 1.")
    ] = None,
    learner: Annotated[str, typer.Option(metavar="NAME", help=LEARNERS)] = "ease",
    settings: LearnerSettings = None,
    volunteers: Annotated[Path | None, typer.Option(metavar="FILE", help="The user ids of those who may join.")] = None,
    audience: Audience = "all",
    liked: Liked = None,
    learn_from: LearnFrom = None,
    top: Top = 10,
    survival: Annotated[
        bool, typer.Option("--survival", help="Also try the plan on other splits and under other learners.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="S", help="Seeds the learner and the comparisons.")] = 0,
    labels: Labels = None,
    memory: Memory = 8,
    workers: Workers = None,
    **reading: Any,
) -> None:
    """Plan who should add which item, to reach the most users with a budget of clicks."""
    from ..experiment.campaigns import plan_campaign
    from ..experiment.exposure.plan_files import check_plan_output

    check_plan_output(out, [each for each in (matrix, to, volunteers, labels) if each])
    with progress_bar("Planning"):
        result = plan_campaign(
            matrix,
            to,
            clicks,
            reach=reach,
            learner=learner_from(learner),
            settings=settings_from(settings),
            volunteers=volunteers,
            audience=audience,
            liked=liked,
            learn_from=learn_from,
            top=top,
            seed=seed,
            labels=labels,
            memory=memory,
            **reading,
        )
    result.save(out)
    note_generated(result.generated)
    note(result.feedback.in_words)
    _print_campaign(result, reach)
    note(f"Wrote {out}.")
    if survival and not result.plan.empty:
        with progress_bar("Trying the plan elsewhere") as progress:
            table = result.survival(workers, progress)
        _print_survival(table)
    elif not result.plan.empty:
        note("The planner saw every rating, and a real one will not. Add --survival to see how much is left.")
    if reach and result.reach_after < reach:
        raise typer.Exit(1)


def _print_campaign(result: Campaign, wanted: int | None) -> None:
    who = "fans" if result.audience == "fans" else "users"
    if result.planned_on != result.learner:
        say(f"The plan is made on {result.planned_on}, as the scores of {result.learner} cannot be foreseen.")
    if wanted and result.reach_after < wanted:
        say(f"No plan was found that reaches {wanted:,} {who}.")
    if result.plan.empty:
        reason = "No click is needed" if wanted and result.reach_after >= wanted else "No plan was found that gains"
        say(
            f"{reason}. Under {result.learner}, {result.to} reaches {result.reach_before:,} "
            f"of {result.counted:,} {who}."
        )
        return
    gain, members = result.reach_after - result.reach_before, result.plan["user"].nunique()
    print_frame(
        result.items,
        f"A plan for {result.to} under {result.learner}. Clicks: {len(result.plan):,}. Members: {members:,}.",
    )
    say(
        f"Reach, confirmed by a refit: {result.reach_before:,} before and {result.reach_after:,} after ({gain:+,}), "
        f"of {result.counted:,} {who} who are not members."
    )
    gains = ", ".join(f"{each:+,}" for each in result.random_gains)
    say(f"The same items, added by random members, in {len(result.random_gains)} tries: {gains}.")
    if gain <= max(result.random_gains):
        say("So the choice of members shows no advantage.")
    if result.is_seeded:
        say(f"These figures are for one seed of {result.learner}, and part of the gain may be that seed's luck.")
    say(f"A detector tells members from others with an AUC of {result.auc:.2f} ({AUC_SCALE}).\n")


def _print_survival(table: pd.DataFrame) -> None:
    def cells(row: Any) -> list[str]:
        spread = f"{row.low:+,} to {row.high:+,}" if row.draws > 1 else "–"
        reach = f"{row.reach_before:,.1f}", f"{row.reach_after:,.1f}", f"{row.gain:+,.1f}"
        return [row.condition, row.learner, row.draws, *reach, spread, f"{row.kept:.0%}"]

    print_rows(
        ["condition", "learner", "draws", "before", "after", "gain", "range", "kept"],
        map(cells, table.itertuples()),
        "How much of the gain survives",
        "Other splits: the same plan, where the learner lacks a fifth of each user's ratings.\n"
        "Planner sees half: a new plan of as many clicks, made from half of the users and judged on all.",
    )
