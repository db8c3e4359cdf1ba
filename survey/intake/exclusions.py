"""The exclusion rules: which rows each one flags, and the account of what they drop."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from ...data.errors import InputError, name_key, unknown
from ...data.tables import open_tables
from ...data.tables.times import time_zone
from ..platforms.prolific.submissions import cleaned_ids
from ..settings.conditions import Conditions
from .panel import came_before, carried_over
from .responses import Responses
from .withdrawals import Withdrawal, withdrawn_before, withdrawn_rows

NOT_REAL, UNFINISHED, ENDED_EARLY = "preview, test or spam", "unfinished", "ended by a quota or screen-out"
NO_CONSENT, REVOKED = "no consent", "consent revoked"
BOT, REPEAT = "flagged as a bot", "flagged as a duplicate"
INATTENTIVE, SPEEDER, STRAIGHT_LINER = "failed attention check", "speeder", "straight-lining"
PILOT, DUPLICATE = "pilot participant", "duplicate"
RETURNING, CARRIED_OVER = "took an earlier wave", "belongs to an earlier wave"
FIRST_OF_SEVERAL = "first response of a repeater"
NOT_ON_PROLIFIC, SCREENED_OUT, DOWNLOADED = "not on Prolific", "screened out", "downloaded"
BUILT_IN = (
    *(DOWNLOADED, NOT_REAL, UNFINISHED, ENDED_EARLY, NO_CONSENT, REVOKED, PILOT, RETURNING, CARRIED_OVER, DUPLICATE),
    *(FIRST_OF_SEVERAL, REPEAT, BOT, NOT_ON_PROLIFIC, SCREENED_OUT, INATTENTIVE, SPEEDER, STRAIGHT_LINER),
)
NOT_CHECKED = "not checked: no participant id"
NO_PARTICIPANT = (NOT_REAL, NO_CONSENT, REVOKED, PILOT, RETURNING, CARRIED_OVER, DUPLICATE)
"""Rows that are dropped for these reasons were never part of the study, so their loss is no attrition."""


def flag_rows(
    responses: Responses, earlier: Sequence[Responses], consent: Conditions, withdrawn: Collection[Withdrawal]
) -> pd.DataFrame:
    """A column for each built-in rule in force, in the order that they apply, True where the rule drops the row."""
    rules, screening, submissions = responses.settings.exclude, responses.screening, responses.submissions
    flags = pd.DataFrame(index=responses.ids.index)
    if rules.previews:
        flags[NOT_REAL] = ~responses.real
    if rules.unfinished:
        flags[UNFINISHED] = screening.unfinished()
    if rules.ended_early and screening.columns("early end"):
        flags[ENDED_EARLY] = screening.ended_early()
    if consent:
        flags[NO_CONSENT] = _misses(responses, consent, "consent", blank_fails=True) > 0
    if (is_marked := screening.revoked()).any() or submissions or withdrawn:
        flags[REVOKED] = (
            is_marked | withdrawn_rows(responses, withdrawn) | withdrawn_before(responses, earlier, withdrawn)
        )
    if rules.pilot_if or rules.pilot_files or responses.wave.opened:
        flags[PILOT] = _pilots(responses)
    if responses.settings.panel and earlier:
        flags[CARRIED_OVER] = carried_over(responses, earlier)
    elif rules.earlier_waves and earlier:
        flags[RETURNING] = came_before(responses, earlier) | carried_over(responses, earlier)
    standing = ~flags.any(axis="columns")
    flags[DUPLICATE] = _duplicates(responses, standing)
    if rules.duplicates == "all":
        flags[FIRST_OF_SEVERAL] = _repeaters(responses, standing) & ~flags[DUPLICATE]
    if rules.flagged_duplicates and screening.columns("duplicate flag", "duplicate score"):
        # Repeats that share a participant id are handled by the rule above, which keeps one of them.
        came_back = responses.participants.duplicated(keep=False) & responses.participants.notna()
        flags[REPEAT] = screening.repeats() & ~came_back
    if rules.bots and screening.columns("human score", "fraud score"):
        flags[BOT] = screening.bots()
    if rules.not_on_prolific and submissions:
        flags[NOT_ON_PROLIFIC] = ~responses.participants.isin(submissions.standing.index)
    if rules.screeners:
        flags[SCREENED_OUT] = _screened_out(responses)
    if rules.attention:
        flags[INATTENTIVE] = _misses(responses, rules.attention, "attention", blank_fails=True) > rules.attention_misses
    if rules.min_seconds or rules.min_share_of_median:
        flags[SPEEDER] = _speeders(responses, ~flags.any(axis="columns"))
    if rules.straight_lining:
        flags[STRAIGHT_LINER] = _straight_liners(responses)
    return flags


def flow(flags: pd.DataFrame, knows_people: bool) -> pd.DataFrame:
    """From rows downloaded to rows analysed. A row is `dropped` by the first rule that flags it.

    The `note` says which rules could not be checked, as nothing tells who gave each response.
    """
    remaining = (~flags.cummax(axis="columns")).sum().tolist()
    before = [len(flags), *remaining]
    on_people = flags.filter([RETURNING, DUPLICATE, FIRST_OF_SEVERAL])
    unchecked = [] if knows_people else [rule for rule in on_people if not flags[rule].any()]
    return pd.DataFrame(
        {
            "step": [DOWNLOADED, *flags.columns],
            "flagged": [0, *flags.sum()],
            "dropped": [0, *(rows - left for rows, left in zip(before, remaining, strict=False))],
            "remaining": before,
            "note": ["", *(NOT_CHECKED if rule in unchecked else "" for rule in flags.columns)],
        }
    )


def reasons(flags: pd.DataFrame) -> pd.Series:
    """Every reason of each dropped row."""
    dropped, rules = flags[flags.any(axis="columns")], flags.columns.to_numpy()
    return pd.Series(["; ".join(rules[row]) for row in dropped.to_numpy()], index=dropped.index, dtype="str")


def _misses(responses: Responses, conditions: Conditions, setting: str, blank_fails: bool) -> np.ndarray:
    misses = np.zeros(len(responses.ids), int)
    for answers, met in responses.meeting(conditions, setting):
        misses += ~met & (answers.answered | blank_fails)
    return misses


def _screened_out(responses: Responses) -> np.ndarray:
    """A skipped question fails no screener. A missing weight does, as nobody can be analysed without one."""
    weights, screeners = responses.settings.weights, responses.settings.exclude.screeners
    weight = name_key(weights.column if weights else "")
    parts = (_misses(responses, {name: own}, "screeners", name_key(name) == weight) for name, own in screeners.items())
    return sum(parts, np.zeros(len(responses.ids))) > 0


def _pilots(responses: Responses) -> pd.Series:
    """Pilot responses, and every other response by someone who gave one."""
    rules = responses.settings.exclude
    pilot = pd.Series(False, responses.ids.index)
    for _, met in responses.meeting(rules.pilot_if, "pilot_if", check_answers=False):
        pilot |= met
    if responses.wave.opened:
        pilot |= _begun_before(responses, pd.Timestamp(responses.wave.opened))
    people = set(responses.participants[pilot].dropna())
    for file in map(responses.study.path, rules.pilot_files):
        tables = (table.read({str(j): j for j in range(table.width)}, below=-1) for table in open_tables(file))
        cells = [cell for table in tables for column in table.columns for cell in table.distinct(column)[0]]
        if (listed := cleaned_ids(pd.Series(cells, dtype="str")).dropna()).empty:
            raise InputError(f"{file}: holds no Prolific ids, so it cannot name pilots.")
        people.update(listed)
    return pilot | responses.participants.isin(people)


def _begun_before(responses: Responses, opened: pd.Timestamp) -> pd.Series:
    """Which responses began before the wave opened, whatever the time zone of the download."""
    source, zone, first_zone = responses.export.source, time_zone(responses.time_zone), time_zone(responses.first_zone)
    if (starts := responses.identities.starts) is None:
        raise InputError(
            f"{source}: `opened` needs start dates that are unambiguous, and here they are missing, or day "
            "and month could be swapped. Use the file as it was downloaded."
        )
    if opened.tz is None and zone and first_zone:
        opened = opened.tz_localize(first_zone, ambiguous=True, nonexistent="shift_forward")
    if opened.tz is not None and zone is None:
        raise InputError(
            f"{source}: names no known time zone, which `opened` needs as it has an offset. In study.toml, give the "
            'wave a `time_zone` such as "Europe/London".'
        )
    return starts < (opened.tz_convert(zone).tz_localize(None) if opened.tz else opened)


def _duplicates(responses: Responses, standing: pd.Series) -> pd.Series:
    """Each person's second and later responses, among the rows that no earlier rule drops."""
    starts = responses.identities.starts
    rows = standing.index[standing] if starts is None else starts[standing].sort_values(kind="stable").index
    again = responses.ids.loc[rows].duplicated()
    if responses.settings.exclude.duplicates:
        people = responses.participants.loc[rows]
        again |= people.duplicated() & people.notna()
    return again.reindex(standing.index, fill_value=False)


def _repeaters(responses: Responses, standing: pd.Series) -> pd.Series:
    """The standing rows of those who have several. A row that the file holds twice is still one response."""
    people = responses.participants[standing][~responses.ids[standing].duplicated()].dropna()
    return standing & responses.participants.isin(people[people.duplicated()])


def _speeders(responses: Responses, standing: pd.Series) -> pd.Series:
    rules, seconds = responses.settings.exclude, responses.seconds
    if len(seconds) and seconds.isna().all():
        raise InputError(f"{responses.export.source}: has no completion times, which the rule on speeders needs.")
    return (seconds < rules.min_seconds) | (seconds < rules.min_share_of_median * seconds[standing].median())


def _straight_liners(responses: Responses) -> np.ndarray:
    grids = responses.settings.exclude.straight_lining
    if all(len(grid) == 1 and grid[0] in responses.sources.columns for grid in grids):  # a flat list of questions
        grids = [[name for (name,) in grids]]
    return np.any([_alike(responses, grid) for grid in grids], axis=0)


def _alike(responses: Responses, grid: list[str]) -> np.ndarray:
    """Who gave one and the same answer to every row of a matrix."""
    columns, place = responses.sources.columns, f"{responses.study.file}, straight_lining"
    names = [
        name
        for wanted in grid
        for name, source in columns.items()
        if wanted in (name, source)
        or (len(grid) == 1 and re.fullmatch(rf"{re.escape(wanted)}(_\d+| - .+| ?\[.+\])", source))
    ]
    if len(names) < max(2, len(grid)):
        missing = next((name for name in grid if name not in names), grid[0] if grid else "")
        if missing in (*responses.sources.absent, *responses.unfitted):
            return np.zeros(len(responses.ids), bool)
        if missing in columns:
            raise InputError(f"{place}: {missing!r} is one question. Name a matrix, or several.")
        raise unknown("matrix or question", missing, columns, place)
    first, *others = (pd.Series(a.values, dtype=object).to_numpy()[a.positions] for a in map(responses.answers, names))
    return responses.answers(names[0]).answered & np.all([first == row for row in others], axis=0)
