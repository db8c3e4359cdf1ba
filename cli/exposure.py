"""`altruism exposure`: collectives against the recommenders that platforms run."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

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
    matrix: Annotated[Path, typer.Argument(help="The ratings, by item. A rating above zero is an interaction.")],
    to: Annotated[list[str], _option("FILE", "The target: a file of items, or one item. May be repeated.")],
    learner: Annotated[list[str], _option("NAME", "ease, svd, popular, als, bpr or knn. May be repeated.")],
    settings: Annotated[
        list[str] | None, _option("KEY=VALUE", "A learner's setting, as penalty=200 or als.factors=64.", "--set")
    ] = None,
    members: Annotated[Path | None, _option("FILE", "The members' user ids, one a line.")] = None,
    fraction: Annotated[
        list[str] | None, _option("F", "The share that joins: 5% of users, or all --members. May be repeated.")
    ] = None,
    recruit: Annotated[str, _option("WAY", "random, or the users nearest to or farthest from the fans.")] = "random",
    action: Annotated[list[str] | None, _option("add|avoid", "What members do (add). May be repeated.")] = None,
    per_member: Annotated[int | None, _option("N", "Each member acts on this many items, not on all.")] = None,
    top: Annotated[int, _option("N", "The length of a user's list.")] = 10,
    holdout: Annotated[str, _option("F", "The share of each user's interactions that is held out.")] = "0.2",
    control: Annotated[bool, typer.Option("--control", help="Repeat each draw on other items as popular.")] = False,
    draws: Annotated[int | None, _option("N", "Splits and collectives: 10, or 1 if nothing is random.")] = None,
    seed: Annotated[int, _option("S", "Seeds the splits, the collectives and the learners.")] = 0,
    labels: Labels = None,
    rival_to: Annotated[str | None, _option("FILE", "A second collective's target, if not the same.")] = None,
    rival_action: Annotated[
        str | None, _option("add|avoid", "By default the opposite of --action, or with --rival-to, add.")
    ] = None,
    rival_members: Annotated[Path | None, _option("FILE", "As --members, for the second collective.")] = None,
    rival_fraction: Annotated[str | None, _option("F", "As --fraction, for the second collective.")] = None,
    rival_recruit: Annotated[str | None, _option("WAY", "As --recruit, for the second collective.")] = None,
    rival_per_member: Annotated[int | None, _option("N", "As --per-member, for the second collective.")] = None,
    effects: Annotated[bool, typer.Option("--effects", help="Print CSV of every measure, with its verdict.")] = False,
    by_item: Annotated[bool, typer.Option("--by-item", help="Print CSV of the places that items win or lose.")] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV with a row for each scenario and draw.")] = False,
    memory: Annotated[float, _option("GB", "The memory that learners may take.")] = 8,
    workers: Annotated[int | None, _option("N", "Processes. By default a long job takes all that fit.")] = None,
    scheduler: Annotated[str | None, _option("ADDRESS", "A Dask cluster to run on.")] = None,
    **reading: Any,
) -> None:
    """Let a collective add or avoid items, and see who finds them in her top ten."""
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
    }
    of_rival = {name: value for name, value in of_rival.items() if value is not None}
    with progress_bar("Learning") as progress:
        result = measure_exposure(
            matrix,
            to,
            learner,
            settings=dict(map(_setting, settings or [])),
            action=action or "add",
            members=members,
            fraction=fraction,
            recruit=recruit,
            per_member=per_member,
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
    if (result.draws["changes"] == 0).any():
        note("In some draws the collective changed nothing: it had no members, or they had nothing to add or avoid.")
    if effects or by_item or csv:
        print_csv(result.effects if effects else result.items if by_item else result.draws)
    else:
        _print_scenarios(result)


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise typer.BadParameter(f"{text!r} has no value. Write it like penalty=200.", param_hint="--set")
    return key.strip(), value.strip()


def _print_scenarios(result: Exposure) -> None:
    from ..experiment.exposure.results import SCENARIO

    for _, effects in result.effects.groupby(SCENARIO, sort=False):
        scenario = effects[SCENARIO].head(1)
        draws, items = result.draws.merge(scenario), result.items.merge(scenario)
        first = draws.iloc[0]
        title = (
            f"{first['learner']}, {first['action']} {first['to']}. Members: {first['members']:,}. "
            f"Non-members: {first['non_members']:,}. Lists of {result.top}. Draws: {len(draws):,}."
        )
        print_frame(_effects_table(effects), title, "\n".join(_remarks(draws, items)))
    note("Change, interval and noise are in points. Noise is the usual change from retraining alone.")
    note("Hits are the users for whom a measure is above zero, before and after, in the mean draw.")
    if result.effects["low"].isna().any():
        note("An interval needs at least two draws and two users.")
    if "reach_control" not in result.draws:
        note("Add --control to see whether the same effort on other items does as much.")


def _effects_table(effects: pd.DataFrame) -> pd.DataFrame:
    from ..experiment.exposure.tallies import verdict_in_words

    def shown(column: str, form: str) -> pd.Series:
        return (100 * effects[column]).map(form.format).where(effects[column].notna(), "–")

    levels = ["before", "after", "control"] if effects["control"].notna().any() else ["before", "after"]
    columns = {
        **{name: shown(name, "{:.2f}%") for name in levels},
        "change": shown("change", "{:+.2f}"),
        "95% interval": (shown("low", "{:+.2f}") + " to " + shown("high", "{:+.2f}")).replace("– to –", "–"),
        "noise": shown("noise", "{:.2f}"),
        "hits": effects["hits_before"].combine(effects["hits_after"], "{:,.1f} to {:,.1f}".format),
        "verdict": effects["verdict"].combine(effects["unbeaten"], verdict_in_words),
    }
    return effects[["measure", "group"]].assign(**columns)


def _remarks(draws: pd.DataFrame, items: pd.DataFrame) -> list[str]:
    mean = draws.mean(numeric_only=True)
    replaced, by_retraining = mean["replaced_after"], mean["replaced_retrained"]
    remarks = [f"Listed items replaced: {replaced:.1%}, and {by_retraining:.1%} by retraining alone."]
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
