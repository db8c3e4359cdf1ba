"""`altruism exposure`: collectives against the recommenders that platforms run."""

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
from .output import note, note_generated, print_csv, print_frame, progress_bar
from .reading import reads_ratings
from .scenario import Labels

if TYPE_CHECKING:
    import pandas as pd

    from ..experiment.exposure import Exposure

commands = typer.Typer()

_LOSERS_SHOWN = 5


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


@commands.command()
@reads_ratings
def exposure(
    matrix: ItemRatings,
    to: Annotated[list[str], _option("FILE", "The target: a file of items, or one item. May be repeated.")],
    learner: Annotated[list[str], _option("NAME", f"{LEARNERS} May be repeated.")],
    settings: LearnerSettings = None,
    members: Annotated[Path | None, _option("FILE", "The members' user ids, one a line.")] = None,
    fraction: Annotated[
        list[str] | None, _option("F", "The share that joins: 5% of users, or all --members. May be repeated.")
    ] = None,
    recruit: Annotated[
        list[str] | None, _option("WAY", "random, nearest to or farthest from the fans, or planned. May be repeated.")
    ] = None,
    action: Annotated[list[str] | None, _option("add|avoid|rate", "What members do (add). May be repeated.")] = None,
    rating: Annotated[str | None, _option("R", "The rating that members give with --action rate.")] = None,
    per_member: Annotated[int | None, _option("N", "Each member acts on this many items, not on all.")] = None,
    plan: Annotated[Path | None, _option("FILE", "A plan to follow: a table of user, item and rating.")] = None,
    clicks: Annotated[list[int] | None, _option("N", "The budget of --recruit planned. May be repeated.")] = None,
    audience: Audience = "all",
    sees: Annotated[str | None, _option("F", "The share of users whom the planner sees (all).")] = None,
    liked: Liked = None,
    learn_from: LearnFrom = None,
    top: Top = 10,
    holdout: Annotated[str, _option("F", "The share of each user's ratings that is held out.")] = "0.2",
    split: Annotated[str, _option("random|latest", "Which of her ratings are held out.")] = "random",
    time_column: Annotated[str | None, _option("NAME", "The column of times, if it is not found by its name.")] = None,
    control: Annotated[bool, typer.Option("--control", help="Repeat each draw on other items as popular.")] = False,
    one_population: Annotated[
        bool, typer.Option("--one-population", help="Measure only the users who join in no scenario.")
    ] = False,
    correct: Annotated[bool, typer.Option("--correct", help="Correct the verdicts for their number.")] = False,
    draws: Annotated[int | None, _option("N", "Splits and collectives: 10, or 1 if nothing is random.")] = None,
    seed: Annotated[int, _option("S", "Seeds the splits, the collectives and the learners.")] = 0,
    labels: Labels = None,
    rival_to: Annotated[str | None, _option("FILE", "A second collective's target, if not the same.")] = None,
    rival_action: Annotated[
        str | None, _option("add|avoid|rate", "By default the opposite of --action, or with --rival-to, add.")
    ] = None,
    rival_rating: Annotated[str | None, _option("R", "As --rating, for the second collective.")] = None,
    rival_members: Annotated[Path | None, _option("FILE", "As --members, for the second collective.")] = None,
    rival_fraction: Annotated[str | None, _option("F", "As --fraction, for the second collective.")] = None,
    rival_recruit: Annotated[str | None, _option("WAY", "As --recruit, for the second collective.")] = None,
    rival_per_member: Annotated[int | None, _option("N", "As --per-member, for the second collective.")] = None,
    effects: Annotated[bool, typer.Option("--effects", help="Print CSV of every measure, with its verdict.")] = False,
    by_item: Annotated[bool, typer.Option("--by-item", help="Print CSV of the places that items win or lose.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV with a row for each scenario and draw.")] = False,
    memory: Memory = 8,
    workers: Workers = None,
    scheduler: Annotated[str | None, _option("ADDRESS", "A Dask cluster to run on.")] = None,
    **reading: Any,
) -> None:
    """Let a collective add, avoid or rate items, and see who finds them in her top ten."""
    from ..experiment.exposure import Rival, measure_exposure

    if effects and by_item:
        raise typer.BadParameter("--effects and --by-item are two tables. Ask for one.")
    of_rival: dict[str, Any] = {
        "to": rival_to,
        "action": rival_action,
        "members": rival_members,
        "fraction": rival_fraction,
        "recruit": rival_recruit,
        "per_member": rival_per_member,
        "rating": rival_rating,
    }
    of_rival = {name: value for name, value in of_rival.items() if value is not None}
    with progress_bar("Learning") as progress:
        result = measure_exposure(
            matrix,
            to,
            [learner_from(each) for each in learner],
            settings=settings_from(settings),
            action=action or "add",
            rating=rating,
            members=members,
            fraction=fraction,
            recruit=recruit,
            per_member=per_member,
            plan=plan,
            clicks=clicks,
            audience=audience,
            sees=sees or 1,
            liked=liked,
            learn_from=learn_from,
            split=split,
            time_column=time_column,
            one_population=one_population,
            correct=correct,
            rival=Rival(**of_rival) if of_rival else None,
            top=top,
            holdout=holdout,
            control=control,
            draws=draws,
            seed=seed,
            labels=labels,
            memory=memory,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            **reading,
        )
    note_generated(result.generated)
    note(result.feedback.in_words)
    for name, stand_in in result.draws[["learner", "planned_on"]].drop_duplicates().itertuples(index=False):
        if stand_in not in ("", name):
            note(f"The plans for {name} are made on {stand_in}, as its own scores cannot be foreseen.")
    if (result.draws["changes"] == 0).any():
        note("In some draws the collective changed nothing: it had no members, or they had nothing to change.")
    if effects or by_item or csv:
        print_csv(result.effects if effects else result.items if by_item else result.draws)
    else:
        _print_scenarios(result, correct)


def _print_scenarios(result: Exposure, correct: bool) -> None:
    for number, effects in result.effects.groupby("scenario"):
        draws, items = (frame[frame["scenario"] == number] for frame in (result.draws, result.items))
        first = draws.iloc[0]
        how = {"random": "", "plan": ", by the plan"}.get(first["recruit"], f", {first['recruit']}")
        title = (
            f"{first['learner']}, {first['action']} {first['to']}{how}. Members: {draws['members'].mean():,.0f}. "
            f"Non-members: {draws['non_members'].mean():,.0f}. Lists of {result.top}. Draws: {len(draws):,}."
        )
        print_frame(_effects_table(effects, correct), title, "\n".join(_remarks(draws, items)))
    note("Change, interval and noise are in points. Noise is the usual change from retraining alone.")
    note("Hits are the users for whom a measure is above zero, before and after, in the mean draw.")
    if correct:
        note("Intervals, p-values and verdicts are corrected for their number.")
    if result.effects["low"].isna().any():
        note("An interval needs at least two draws and two users.")
    if "reach_control" not in result.draws:
        note("Add --control to see whether the same effort on other items does as much.")


def _effects_table(effects: pd.DataFrame, correct: bool) -> pd.DataFrame:
    def shown(column: str, form: str) -> pd.Series:
        return (100 * effects[column]).map(form.format).where(effects[column].notna(), "–")

    levels = [name for name in ("before", "after", "control", "unopposed") if name in effects and effects[name].count()]
    low, high, p = (f"{name}_adjusted" if correct else name for name in ("low", "high", "p"))
    columns = {
        **{name: shown(name, "{:.2f}%") for name in levels},
        "change": shown("change", "{:+.2f}"),
        "95% interval": (shown(low, "{:+.2f}") + " to " + shown(high, "{:+.2f}")).replace("– to –", "–"),
        "p": effects[p].map(lambda value: "<.001" if value < 0.001 else f"{value:.3f}".lstrip("0")).replace("nan", "–"),
        "noise": shown("noise", "{:.2f}"),
        "hits": effects["hits_before"].combine(effects["hits_after"], "{:,.1f} to {:,.1f}".format),
        "verdict": effects["verdict"],
        **({"control does the same": effects["control_same"]} if "control" in levels else {}),
    }
    return effects[["measure", "group"]].assign(**columns)


def _remarks(draws: pd.DataFrame, items: pd.DataFrame) -> list[str]:
    mean = draws.mean(numeric_only=True)
    replaced, by_retraining = mean["replaced_after"], mean["replaced_retrained"]
    remarks = [f"Listed items replaced: {replaced:.1%}, and {by_retraining:.1%} by retraining alone."]
    if mean["changes"]:
        remarks.append(
            f"Ratings changed: {mean['changes']:,.0f}. A detector tells members from others with an AUC of "
            f"{mean['auc']:.2f} ({AUC_SCALE})."
        )
    losers = items[~items["is_target"] & (items["change"] < 0)].head(_LOSERS_SHOWN)
    if not losers.empty:
        named = (f"{item} ({change:+,.1f})" for item, change in zip(losers["item"], losers["change"], strict=True))
        remarks.append(f"Other items that lose the most places: {', '.join(named)}.")
    if "rival_members" in mean:
        remarks.append(
            f"The rival has {mean['rival_members']:,.0f} members. Its target reaches {mean['rival_reach_before']:,.1f} "
            f"users before and {mean['rival_reach_after']:,.1f} after."
        )
    return remarks
