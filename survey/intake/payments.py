"""The lists that Prolific takes for approving submissions and paying bonuses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ...data.errors import InputError, find_name
from ...data.files import StrPath, read_text, write_bytes
from ...data.results import Result
from ...data.study import StudySource, open_study
from ...data.study.outputs import writing_outputs
from . import exclusions
from .consent import consent_of
from .reading import read_downloads, require_waves
from .responses import Responses

MOST_APPROVALS, MOST_BONUSES = 1_000, 200
"""What Prolific advises for one request."""
# Reasons to review a submission. Being a pilot, returning, or failing a screener is no reason to withhold pay.
_DOUBTS = [
    *(exclusions.NOT_REAL, exclusions.UNFINISHED, exclusions.ENDED_EARLY, exclusions.NO_CONSENT, exclusions.BOT),
    *(exclusions.REPEAT, exclusions.INATTENTIVE, exclusions.SPEEDER, exclusions.STRAIGHT_LINER),
]
_LATER_PART = re.compile(r"approve(-web)?-\d+\.txt|bonus-\d+\.csv")


@dataclass(frozen=True, eq=False)
class Payments(Result):
    """Submissions to `approve`, those to `review` first, and each participant's `bonus`. These hold real ids."""

    approve: pd.DataFrame
    review: pd.DataFrame
    bonus: pd.DataFrame
    generated: bool

    def write(self, folder: StrPath) -> list[Path]:
        """Write `approve.txt` (one id a line), `approve-web.txt` (commas), `review.csv` and `bonus.csv`.

        A list that is longer than Prolific advises goes on in `approve-2.txt`, `bonus-2.csv` and so on.
        """
        texts = {"review.csv": self.review.to_csv(index=False, lineterminator="\n")}
        for suffix, part in _parts(self.approve, MOST_APPROVALS):
            texts[f"approve{suffix}.txt"] = "".join(f"{submission}\n" for submission in part["submission"])
            texts[f"approve-web{suffix}.txt"] = ",".join(part["submission"])
        for suffix, part in _parts(self.bonus, MOST_BONUSES):
            texts[f"bonus{suffix}.csv"] = part.to_csv(
                index=False, header=False, float_format="%.2f", lineterminator="\n"
            )
        # Delete files left from an earlier, longer list: sending them would pay people twice.
        stale = [file for file in Path(folder).glob("*") if _LATER_PART.fullmatch(file.name) and file.name not in texts]
        with writing_outputs(dict.fromkeys([*stale, *(Path(folder, name) for name in texts)], _is_list)):
            for name, text in texts.items():
                write_bytes(Path(folder, name), text.encode())
            for file in stale:
                file.unlink()
        return [Path(folder, name) for name in texts]


def _is_list(path: Path) -> bool:
    line = {"approve": r"[\w,-]*", "bonus": r"[^\s,]+,\d+\.\d\d", "review": "submission,participant,reason"}
    pattern = next(pattern for start, pattern in line.items() if path.name.startswith(start))
    return bool(re.fullmatch(pattern, read_text(path).partition("\n")[0].strip()))


def _parts(rows: pd.DataFrame, size: int) -> Iterator[tuple[str, pd.DataFrame]]:
    for number, start in enumerate(range(0, max(len(rows), 1), size), 1):
        yield f"-{number}" if start else "", rows.iloc[start : start + size]


def payments(
    study: StudySource = None, wave: str | None = None, bonus: float = 0, bonus_column: str | None = None
) -> Payments:
    """List which Prolific submissions to approve or review, and whom to pay a bonus.

    A submission that awaits review is approved if its author gave a sound, finished response. She gets her bonus once.

    Args:
        study, wave: See `altruism.survey`.
        bonus: The amount for each of them, in pounds or dollars.
        bonus_column: The export's column with an amount of her own, which is added.

    Returns:
        A `Payments`, with the frames `approve`, `review` and `bonus`. They hold real ids.

    Example:
        >>> payments(bonus=0.5).bonus["amount"].value_counts().to_dict()
        {0.5: 100}
    """
    if not 0 <= bonus < float("inf"):
        raise InputError(f"The bonus is {bonus}. Give an amount in pounds or dollars, such as 1.50.")
    require_waves(downloads := read_downloads(open_study(study), through=wave))
    *earlier, responses = downloads.responses
    if (submissions := responses.submissions) is None:
        raise InputError(f"Wave {responses.wave.name!r} has no Prolific file. Add it with `survey add --prolific`.")
    flags = exclusions.flag_rows(responses, earlier, consent_of(responses).rule, downloads.withdrawn)
    doubts = exclusions.reasons(flags[flags.columns.intersection(_DOUBTS)]).reindex(flags.index, fill_value="")
    rows = pd.DataFrame({"reason": doubts, "amount": bonus + _amounts(responses, bonus_column)})
    best = rows.set_axis(responses.participants).sort_values("reason", key=lambda r: r != "", kind="stable")
    every = submissions.rows.join(best[best.index.notna() & ~best.index.duplicated()], on="participant")
    every["reason"] = every["reason"].fillna("no response")
    again = ~every.index.isin(submissions.standing["row"]) & (every["participant"] != "")
    every.loc[again, "reason"] = "she has another submission"
    sound, waiting = every["reason"] == "", every["status"] == "AWAITING REVIEW"
    paid = sound & (waiting | (every["status"] == "APPROVED")) & (every["amount"] >= 0.005)
    return Payments(
        every.loc[sound & waiting, ["submission", "participant"]],
        every.loc[~sound & waiting, ["submission", "participant", "reason"]],
        every.loc[paid, ["participant", "amount"]],
        responses.export.is_generated,
    )


def _amounts(responses: Responses, column: str | None) -> pd.Series:
    export = responses.export
    if column is None:
        return pd.Series(0.0, export.cells.rows)
    amounts = export.cells.numbers([find_name("column", column, export.columns, export.source)])[:, 0]
    return pd.Series(amounts, export.cells.rows).fillna(0).clip(lower=0)
