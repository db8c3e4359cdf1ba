"""Telling a download's responses apart, and knowing them again in a later one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ...data.errors import InputError, name_key
from ...data.tables.times import time_readings
from ..platforms.export import Export, Tally
from ..questionnaire.decision import Decision
from ..questionnaire.rarity import COMMON
from ..questionnaire.screening import Screening
from ..questionnaire.spelling import fold
from .response_ids import answer_columns, made_ids

_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d\d?:\d\d")
_TRAILING_ZEROS = re.compile(r"^(-?\d+\.\d*?)0+$")
_LEAST_AGREEMENT, _NEARLY_ALL = 0.8, 0.9
_MOST_PAIRS = 1_000_000
_NO_DATE = pd.Timestamp("1980-01-01")
"""What LimeSurvey writes for every response of a survey that keeps no dates."""
_WIDEST_ZONE_GAP, _ZONE_STEP = pd.Timedelta(hours=14), pd.Timedelta(minutes=15)


@dataclass(frozen=True, eq=False)
class Identities:
    """The responses of one download. `earlier_ids` maps a response's id here to its id in the first download."""

    export: Export
    decisions: Mapping[str, Decision]
    earlier_ids: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def id_column(self) -> str | None:
        return next(iter(Screening(self.export, self.decisions).columns("response id")), None)

    @cached_property
    def own_ids(self) -> pd.Series:
        """The export's ids. Where it has none, a response's id is made from its answers."""
        cells, column = self.export.cells, self.id_column
        ids = cells.series(column) if column else pd.Series("", cells.rows, "str")
        if ids.str.fullmatch(r"\d[.,]\d+E\+\d+").any():
            raise InputError(f"{cells.source}: Excel has rounded the ids in {column!r}. Use the file as downloaded.")
        if not (unnamed := ids == "").any():
            return ids
        return ids.mask(unnamed, made_ids(self.export, self._answer_columns, unnamed))

    @cached_property
    def ids(self) -> pd.Series:
        return (
            self.own_ids.map(self.earlier_ids).fillna(self.own_ids).astype("str") if self.earlier_ids else self.own_ids
        )

    @cached_property
    def are_opaque(self) -> bool:
        """Whether the ids are Qualtrics' own: random, so neither guessable nor reused by another survey."""
        return bool(self.ids.str.fullmatch(r"R_\w{12,}").all())

    @cached_property
    def start_column(self) -> str | None:
        starts = Screening(self.export, self.decisions).columns("start time")
        return next(iter(starts), None) or self.export.named("RecordedDate", "Date submitted")

    @cached_property
    def start_readings(self) -> list[pd.Series]:
        readings = time_readings(self.export.cells.series(self.start_column)) if self.start_column else []
        return [times for times in readings if not times.eq(_NO_DATE).any()]

    @property
    def starts(self) -> pd.Series | None:
        """When each response began, if that can be read beyond doubt."""
        return self.start_readings[0] if len(self.start_readings) == 1 else None

    @cached_property
    def _answer_columns(self) -> list[str]:
        states = Screening(self.export, self.decisions).columns("status", "finished", "progress")
        return answer_columns(self.export, self.id_column, states)

    @cached_property
    def comparable(self) -> dict[str, str]:
        """The columns of answers that no spreadsheet respells as dates, by their names in any case or spacing."""
        undated = (name for name in self._answer_columns if not _DATE.match(next(iter(self.export.tally(name)), "")))
        return {name_key(name): name for name in undated}

    def tally(self, column: str) -> Tally:
        return self.export.tally(self.comparable[column])

    def hashes(self, column: str) -> np.ndarray:
        """A number for each row that is the same for the same answer, however it is spelt or joined, and 0 for none."""
        values, positions = self.export.cells.distinct(self.comparable[column])
        plain = (re.sub(r"[\W_]+", "", fold(_TRAILING_ZEROS.sub(r"\1", value))) for value in values)
        return np.array(list(map(hash, plain)), np.int64)[positions]


@dataclass(frozen=True, eq=False)
class Recognition:
    """`ids` has the earlier id of each row that matches an earlier response. Unless `certain`, it may be chance."""

    ids: pd.Series
    certain: bool


def recognise(before: Identities, now: Identities) -> Recognition:
    """The responses of an earlier download among those of another."""
    if before.are_opaque:
        return Recognition(now.own_ids[now.own_ids.isin(before.ids)], certain=True)
    shared = [column for column in before.comparable if column in now.comparable]
    found = _recognise_by(shared, before, now)
    if len(found.ids) == len(before.ids):
        return found
    respelt = [column for column in shared if _may_be_respelt(before.tally(column), now.tally(column))]
    is_timed = before.start_readings and now.start_readings
    if not respelt or not (is_timed or 2 * len(respelt) <= len(shared)):
        return found
    # The other columns must leave no doubt, and each old spelling must have one new one.
    again = _recognise_by([column for column in shared if column not in respelt], before, now)
    if not (again.certain and len(again.ids) > max(len(found.ids), _NEARLY_ALL * len(before.ids))):
        return found
    places = {name: place for place, name in enumerate(before.ids)}
    old, new = [places[name] for name in again.ids], now.ids.index.get_indexer(again.ids.index)
    spellings = (pd.Series(now.hashes(column)[new]).groupby(before.hashes(column)[old]) for column in respelt)
    return again if all(own.nunique().max() == 1 for own in spellings) else found


def _may_be_respelt(before: Tally, now: Tally) -> bool:
    """Whether answers that many share have gone, as when a spreadsheet turns Yes into TRUE or 1-2 into 2-Jan."""
    return any(count >= COMMON and answer not in now for answer, count in before.items())


def _recognise_by(shared: list[str], before: Identities, now: Identities) -> Recognition:
    by_id = bool(before.id_column and now.id_column)
    old, new = (side.own_ids.to_numpy() if by_id else _digests(side, shared) for side in (before, now))
    if pairs := list(_clock_pairs(before, now)):
        timed = (_timed_matches(old, new, first, second) for first, second in pairs)
        matches, first, second = max(timed, key=lambda found: (found[0] >= 0).sum())
        if not by_id and (matches >= 0).mean() > 0.5:
            matches = _with_edited(before, now, matches, first, second, shared)
        certain = True
    else:
        matches = _matches([old], [new])
        if by_id:
            matches[_agreement(before, now, matches, shared) < _LEAST_AGREEMENT] = -1
        found = matches >= 0
        # A new wave can hold the same few answers as the last, but not in the same order.
        unmistakable = by_id or len(set(old)) > _NEARLY_ALL * len(old) > 10 or _starts_or_ends_with(new, old)
        certain = bool(unmistakable and found.sum() >= _NEARLY_ALL * len(old))
    found = matches >= 0
    return Recognition(pd.Series(before.ids.to_numpy()[matches[found]], now.ids.index[found], "str"), certain)


def _timed_matches(
    old: np.ndarray, new: np.ndarray, first: np.ndarray, second: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The matches, and the times that gave them: to the second, or to the minute where Excel dropped the seconds."""
    exact, rough = _matches([old, first], [new, second]), _matches([old, first // 60], [new, second // 60])
    has_seconds = (first % 60).any() and 2 * np.sum(exact >= 0) > np.sum(rough >= 0)
    return (exact, first, second) if has_seconds else (rough, first // 60, second // 60)


def _with_edited(
    before: Identities, now: Identities, matches: np.ndarray, first: np.ndarray, second: np.ndarray, columns: list[str]
) -> np.ndarray:
    """The matches, and one for each row that was edited since, where only one of the rows left over can be it.

    That row has its time and nearly its answers, or else its place between two known rows: Google Forms gives an
    edited response a new time, and leaves it where it was.
    """
    old, new = np.setdiff1d(np.arange(len(first)), matches), np.flatnonzero(matches < 0)
    if len(old) * len(new) > _MOST_PAIRS:
        return matches
    known = pd.Series(matches).where(matches >= 0)
    above, below = known.ffill().to_numpy()[new], known.bfill().to_numpy()[new]
    is_between = (np.minimum(above, below) < old[:, None]) & (old[:, None] < np.maximum(above, below))
    is_between &= np.abs(above - below) <= len(old) + 1  # else the rows were sorted anew
    is_alike, is_then = _are_alike(before, old, now, new, columns), first[old, None] == second[new]
    matches = matches.copy()
    for fits in (is_then & is_alike, is_between & is_alike, is_between & is_then, is_between):
        fits = fits & ~np.isin(old, matches)[:, None] & (matches[new] < 0)
        ours, theirs = np.nonzero(fits & (fits.sum(axis=0) == 1) & (fits.sum(axis=1, keepdims=True) == 1))
        matches[new[theirs]] = old[ours]
    return matches


def resembled(before: Identities, rows: np.ndarray, now: Identities, found: Recognition) -> np.ndarray:
    """For these earlier rows, whether a row that was not recognised has nearly their answers. Ids leave no doubt."""
    if (before.id_column and now.id_column) or not len(rows):
        return np.zeros(len(rows), bool)
    shared = [column for column in before.comparable if column in now.comparable]
    new = np.flatnonzero(~now.ids.index.isin(found.ids.index))
    return _are_alike(before, rows, now, new, shared).sum(axis=1) > 0


def _are_alike(before: Identities, old: np.ndarray, now: Identities, new: np.ndarray, columns: list[str]) -> np.ndarray:
    """For each of these earlier rows and each of these later ones, whether nearly all the answers are the same."""
    same, given = np.zeros((2, len(old), len(new)))
    for column in columns if same.size else ():
        ours, theirs = before.hashes(column)[old, None], now.hashes(column)[new]
        same += (ours == theirs) & (ours != 0)
        given += (ours != 0) | (theirs != 0)
    return same >= _LEAST_AGREEMENT * given.clip(1)


def ids_to_keep(before: Identities, now: Identities, recognised: pd.Series) -> dict[str, str]:
    """The `earlier_ids` of a later download: known responses keep their ids, and no new response reuses one."""
    kept = dict(zip(now.own_ids[recognised.index], recognised, strict=True))
    newcomers = now.own_ids.drop(recognised.index)
    taken = {*before.ids, *now.own_ids}
    for own in [] if before.are_opaque else newcomers[newcomers.isin(before.ids) & ~newcomers.isin(kept)]:
        kept[own] = own
        while kept[own] in taken:
            kept[own] += "+"
        taken.add(kept[own])
    return {own: earlier for own, earlier in kept.items() if own != earlier}


def _digests(identities: Identities, columns: list[str]) -> np.ndarray:
    digests = np.zeros(len(identities.ids), np.int64)
    for column in columns:
        digests = digests * 1_000_003 + identities.hashes(column)
    return digests


def _clock_pairs(before: Identities, now: Identities) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The two downloads' start times in seconds, in each possible date order."""
    for first in before.start_readings:
        for second in now.start_readings:
            if first.notna().any() and second.notna().any():
                gap = second.min().floor("min") - first.min().floor("min")
                in_other_zone = gap and abs(gap) <= _WIDEST_ZONE_GAP and not gap % _ZONE_STEP
                for shifted in [second, second - gap] if in_other_zone else [second]:
                    yield (
                        first.to_numpy("datetime64[s]").view(np.int64),
                        shifted.to_numpy("datetime64[s]").view(np.int64),
                    )


def _matches(old: list[np.ndarray], new: list[np.ndarray]) -> np.ndarray:
    """For each new row, the position of the old row with the same keys, or -1.

    Equal rows pair off in order, or from the other end if the download is turned round.
    """

    def numbered(keys: list[np.ndarray]) -> pd.MultiIndex:
        return pd.MultiIndex.from_arrays([*keys, pd.Series(keys[0]).groupby(keys).cumcount()])

    matches = (known := numbered(old)).get_indexer(numbered(new))
    if np.sign(np.diff(matches[matches >= 0])).sum() < 0:
        return known.get_indexer(numbered([keys[::-1] for keys in new]))[::-1].copy()
    return matches


def _agreement(before: Identities, now: Identities, matches: np.ndarray, columns: list[str]) -> np.ndarray:
    """For each new row, the share of its match's answers that it has too. Ids like 1, 2, 3 alone prove nothing."""
    agreeing = np.ones(len(matches))  # the id
    for column in columns if len(before.ids) else ():
        old = before.hashes(column)[matches]
        agreeing += (old == now.hashes(column)) | (old == 0)
    return agreeing / (1 + len(columns))


def _starts_or_ends_with(new: np.ndarray, old: np.ndarray) -> bool:
    return np.array_equal(new[: len(old)], old) or np.array_equal(new[-len(old) :], old)
