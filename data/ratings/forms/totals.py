"""Rows and columns that a spreadsheet added to a matrix: the sum or the mean of the others."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...errors import InputError, listing

_PLAIN_NAME = re.compile(r"(?i)((grand|row|column)\W*)?(totals?|sum|average|avg|mean)\W*")
_TELLING_NAME = re.compile(
    r"(?i)^(all|)$|(?<![^\W_])(total[ei]?s?|totaal|sum|summ[ae]|somm[ae]|suma|gesamt\w*|average|avg|mean|mittel\w*"
    r"|durchschnitt|moyenne|media|promedio|итого|всего|среднее|合計|合计|总计|平均)(?![^\W_])"
)
_ENOUGH_EVIDENCE = 8
"""If this many different cells add up, it is not chance."""
_MOST_CROSSINGS = 2
"""A line of sums and one of means may cross it the other way, and there its cells need not add up."""
_FEW_LINES = 10
_SAMPLED_CELLS = 64

Derived = dict[int, str]
"""The position of each line (a row or a column) that is a "sum" or a "mean"."""


def without_totals(
    values: np.ndarray, users: Sequence[str], items: Sequence[str], place: Callable[[str, int], str], source: str
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The rows and the columns that hold ratings, and a note on each that is or could be a total.

    `place` words the "row" or "column" at a position.
    """
    kept, notes = [], []
    for axis, lines, names in (("row", values, users), ("column", values.T, items)):
        readings = sorted(_readings(lines), key=lambda found: -_named(found, names)) or _means_of_filled(lines)
        found = readings[0] if readings else {}
        facts = [f"{place(axis, i)} is the {kind} of the other {axis}s" for i, kind in found.items()]
        sure = _named(found, names) > 0 or (len(readings) == 1 and _beyond_chance(lines, found, names))
        if found and not sure and not _is_chance(lines, found, names):
            raise InputError(
                f"{source}: {' and '.join(facts)}, which may be chance. "
                "Delete a total or an average; if these are ratings, give --as-is, or `as_is` in study.toml."
            )
        notes += [f"{fact}, and was {'passed over' if sure else 'kept, as that looks like chance'}." for fact in facts]
        kept.append(np.delete(np.arange(len(lines)), list(found) if sure else []))
        suspects = kept[-1] if len(kept[-1]) <= _FEW_LINES else kept[-1][[0, -2, -1]]
        _refuse_stale([names[i] for i in map(int, suspects)], source)
        for i, first, last in _subtotals(lines, found):
            raise InputError(
                f"{source}: {place(axis, i)} is the sum of {place(axis, first)} to {place(axis, last)}. "
                "Delete a subtotal; if it holds ratings, give --as-is, or `as_is` in study.toml."
            )
    return kept[0], kept[1], notes


def _refuse_stale(names: Sequence[str], source: str) -> None:
    if stale := list(filter(_PLAIN_NAME.fullmatch, names)):
        raise InputError(
            f"{source}: {listing(stale)} is named as a total or an average, but is not that of the others. "
            "Delete it; if it holds ratings, give --as-is, or `as_is` in study.toml."
        )


def _readings(lines: np.ndarray) -> Iterator[Derived]:
    """Each way in which some lines are the sum or the mean of the rest, which are at least two."""
    whole = lines.sum(axis=0)
    sample = np.argsort(-whole)[:_SAMPLED_CELLS]
    sampled = lines.T[sample]
    for kinds in (("sum", "mean"), ("sum",), ("mean",)):
        if (others := len(lines) - len(kinds)) < 2 or not whole.any():
            continue
        # The sum of all lines is the others' sum times (1 + the shares of the derived lines).
        shares = {kind: 1 if kind == "sum" else 1 / others for kind in kinds}
        expected = whole[sample] / (1 + sum(shares.values()))
        nearest = {_nearest(sampled, share * expected): kind for kind, share in shares.items()}
        rest = whole - lines[list(nearest)].sum(axis=0)
        if len(nearest) == len(kinds) and all(_agrees(lines, i, shares[kind] * rest) for i, kind in nearest.items()):
            yield nearest


def _means_of_filled(lines: np.ndarray) -> list[Derived]:
    """A spreadsheet's AVERAGE leaves out blank cells. Counting that line in does not move the mean."""
    filled, whole = np.count_nonzero(lines, axis=0), lines.sum(axis=0)
    if not ((filled > 0) & (filled < len(lines))).any():
        return []
    means, sample = whole / filled.clip(1), np.argsort(-whole)[:_SAMPLED_CELLS]
    line = lines[i := _nearest(lines.T[sample], means[sample])]
    agrees = np.abs(line - means) <= _rounding(line) + 1e-9 * means
    if np.count_nonzero(~agrees) > _MOST_CROSSINGS:
        return []
    is_telling = np.count_nonzero(agrees & (lines.max(axis=0) > means + 1e-9)) >= _ENOUGH_EVIDENCE
    return [{i: "mean"}] if is_telling else []


def _subtotals(lines: np.ndarray, totals: Derived) -> Iterator[tuple[int, int, int]]:
    """Each line that beyond chance is the sum of a run of lines just before or after it, with the run's ends."""
    for i, start, end in _runs_that_may_add_up(lines):
        run = np.vstack([lines[i], lines[start:end]])
        adds_up = i not in totals and np.allclose(run[0], run[1:].sum(axis=0))
        if adds_up and _evidence(run, {0: "mean"}) >= _ENOUGH_EVIDENCE:
            yield i, start, end - 1


def _runs_that_may_add_up(lines: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """Mixing each line into one number turns the search for a run into one for a difference of running sums."""
    mixed = np.abs(lines @ np.random.default_rng(0).random(lines.shape[1]))
    running, places = np.append(0, mixed.cumsum()), np.arange(len(lines))
    slack = 1e-12 * running[-1]
    for near, wanted in ((places, running[:-1] - mixed), (places + 1, running[1:] + mixed)):
        far = np.searchsorted(running, wanted - slack).clip(max=len(lines))
        is_found = (np.abs(running[far] - wanted) <= slack) & (np.abs(far - near) > 1) & (mixed > 0)
        for i in np.flatnonzero(is_found).tolist():
            yield i, int(min(near[i], far[i])), int(max(near[i], far[i]))


def _nearest(sampled: np.ndarray, expected: np.ndarray) -> int:
    """`sampled` has a column for each line. The last of equally near lines is taken, as totals mostly come last."""
    distances = np.zeros(sampled.shape[1])
    for cells, value in zip(sampled, expected, strict=True):
        distances += np.abs(cells - value)
    return len(distances) - 1 - int(distances[::-1].argmin())


def _agrees(lines: np.ndarray, i: int, expected: np.ndarray) -> bool:
    """Whether line `i` has the expected values, within rounding. Cells shared with a line of means may differ more."""
    gaps = np.abs(lines[i] - expected) - 1e-9 * expected
    off = np.flatnonzero(gaps > _rounding(lines[i]))
    crossings = min(_MOST_CROSSINGS, len(expected) - 2)
    return len(off) <= max(crossings, 0) and all(gaps[j] <= len(lines) * _rounding(lines[:, j], 2) for j in off)


def _rounding(line: np.ndarray, least_decimals: int = 1) -> float:
    """Half a unit of the last decimal. Whole numbers are taken as exact, or small ratings would match any mean."""
    decimals = next((d for d in range(9) if (line.round(d) == line).all()), 9)
    return 0.5 * 10.0**-decimals if decimals >= least_decimals else 0


def _named(found: Derived, names: Sequence[str]) -> int:
    return sum(bool(_TELLING_NAME.search(names[i])) for i in found)


def _beyond_chance(lines: np.ndarray, found: Derived, names: Sequence[str]) -> bool:
    return _evidence(lines, found) >= _ENOUGH_EVIDENCE and not _numbered_like_others(found, names)


def _evidence(lines: np.ndarray, found: Derived) -> int:
    """How many different cells add up. A sum counts for more the more lines it has, as chance is then less likely."""
    others = np.delete(lines[:, :1000], list(found), axis=0)
    telling = others[:, (np.count_nonzero(others, axis=0) > 1) & (np.ptp(others, axis=0) > 0)]
    unlike = len({(cells / cells.sum()).round(6).tobytes() for cells in telling.T})
    return unlike * (len(others) - 1 if "sum" in found.values() else 1)


def _is_chance(lines: np.ndarray, found: Derived, names: Sequence[str]) -> bool:
    """Whether few cells add up and the line looks like data: it equals another, is numbered, or is in the middle."""
    twinned = all((lines == lines[i]).all(axis=1).sum() > 1 for i in found)
    inside = len(lines) > _FEW_LINES and all(1 < i < len(lines) - 2 for i in found)
    return _evidence(lines, found) < _ENOUGH_EVIDENCE and (twinned or inside or _numbered_like_others(found, names))


def _numbered_like_others(found: Derived, names: Sequence[str]) -> bool:
    numbered = [bool(re.search(r"\d", name)) for name in names]
    return all(numbered[i] for i in found) and 2 * sum(numbered) > len(names)
