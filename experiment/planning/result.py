"""A plan with its labels, and the learner's verdict on it."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from ...data.results import Result
from ...theory import Campaign, Outcome
from ...theory.precision import TOLERANCE


@dataclass(frozen=True, eq=False, kw_only=True)
class Plan(Result):
    """A collective, what it should report, and what the learner did when it was run on that.

    `verdict` says it in words. Every eta strictly between `eta_low` and `eta_high` keeps the `promise`: it is
    "effective" in the paper's case, and otherwise "raises the rank". Both are None where no eta does, and
    `eta_high` alone where the range has no known end. `eta` is the one that was tried. With no plan, it is None,
    `reason` says why, and welfare stays as it was. `eta_turning` is a range found effective without a higher rank.

    `algorithm_1` is the paper's eta: 0 where it declines and None where its assumptions fail. Of a recruited
    collective, `fewest_possible` is a proved lower bound on any that raises the rank, and `algorithm_1_members`
    is how many Algorithm 1 was found to need. `proposition_f4` says whether a general strategy's gain is sure.

    `effects` has a row for each run of the learner, and `collective` one for each member.
    """

    verdict: str
    items: tuple[str, ...]
    alpha: float
    members: int
    eta: float | None = None
    eta_low: float | None = None
    eta_high: float | None = None
    eta_turning: tuple[float, float] | None = None
    promise: str = ""
    reason: str = ""
    algorithm_1: float | None
    algorithm_1_reason: str
    algorithm_1_members: int | None = None
    fewest_possible: int | None = None
    proposition_f4: str = ""
    welfare_before: float
    welfare_after: float
    effects: pd.DataFrame
    collective: pd.DataFrame
    generated: bool

    def to_dict(self) -> dict[str, object]:
        """The plan as plain values, with a record for each row of its tables."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in ("effects", "collective"):
            values[name] = values[name].astype(object).where(values[name].notna(), None).to_dict("records")
        return values


def effects_table(campaign: Campaign, outcomes: dict[str, Outcome], users: pd.Index) -> pd.DataFrame:
    """A row for each outcome. Fans rate a target, and no other item higher."""
    fans = campaign.fans
    return pd.DataFrame(
        {
            "ratings": name,
            "rank": outcome.rank,
            "total_uprating": outcome.uprating,
            "welfare": outcome.welfare,
            "shown_target": float(outcome.shown.sum()),
            "fans": np.count_nonzero(fans),
            "fans_shown_target": float(outcome.shown[fans].sum()),
            "fans_welfare": float(outcome.utilities[fans].sum()),
            "winners": np.count_nonzero(outcome.changes > 0),
            "losers": np.count_nonzero(outcome.changes < 0),
            "worst_hit": users[int(outcome.changes.argmin())] if outcome.changes.min() < 0 else None,
            "worst_change": min(float(outcome.changes.min()), 0.0),
        }
        for name, outcome in outcomes.items()
    )


def verdict_on(outcome: Outcome, truthful: Outcome) -> str:
    """The result in words, including any harm that a gain in total welfare would hide."""
    winners, losers = int((outcome.changes > 0).sum()), int((outcome.changes < 0).sum())
    gain = outcome.changes.sum()
    if abs(gain) <= TOLERANCE * truthful.welfare:
        welfare = "leaves welfare as it was"
    else:
        amount = f"{100 * abs(gain) / truthful.welfare:.3g}%" if truthful.welfare else f"{gain:.6g}"
        welfare = f"{'raises' if gain > 0 else 'lowers'} welfare by {amount}"
    sentences = [f"The plan {welfare}: it helps {_users(winners)} and hurts {_users(losers)}."]
    if outcome.rank <= truthful.rank:
        sentences.append("The learner's rank does not rise.")
    if not outcome.shown.any():
        sentences.append("The target itself is shown to nobody.")
    return " ".join(sentences)


def _users(count: int) -> str:
    return "nobody" if count == 0 else "1 user" if count == 1 else f"{count:,} users"
