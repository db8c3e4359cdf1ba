"""Several ticked choices in one cell, where the marks that join them can also stand inside a choice."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise

from ..platforms.export import Tally
from .doubt import Doubt
from .numbers import is_number
from .spelling import fold

JOINERS = {
    # Qualtrics puts no space after its commas. One between digits may belong to 0,5 or $1,000.
    ",": r"(?<!\d),(?=\S)|,(?=[^\s\d])",
    ";": r" ?; ?",
    "|": r" ?\| ?",
    ", ": r", ",
}
ANY_JOINER = "any"
_PATTERNS = {**JOINERS, "digits": ",", ANY_JOINER: r" ?[,;|] ?"}
_MOST_PIECES = 60
CELLS_WEIGHED = 2_000
_FRACTIONS = {"5", "25", "75"}
_TELLING_CELLS = 4


@dataclass(frozen=True)
class Joining:
    """How cells join their ticks, and the choices that stay `whole`. With a `doubt`, they may join none."""

    joiner: str
    whole: tuple[str, ...] = ()
    doubt: Doubt | None = None


def split(cell: str, joiner: str, known: Collection[str]) -> tuple[str, ...]:
    """Cut a cell at its joiners, except inside the `known` choices, which are given folded.

    >>> split("Yes, often,$1,000", ANY_JOINER, ["yes", "yes, often", "$1,000"])
    ('Yes, often', '$1,000')
    """
    cuts = [*((found.start(), found.end()) for found in re.finditer(_PATTERNS[joiner], cell)), (len(cell), len(cell))]
    if len(cuts) > _MOST_PIECES and not known:
        return tuple(filter(None, re.split(_PATTERNS[joiner], cell)))
    # From the right: for each place to start, the way to cut the rest that leaves the least text unknown.
    best: dict[int, tuple[int, int, int]] = {len(cell): (0, 0, 0)}
    starts = [0, *(after for _, after in cuts[:-1])]
    for first, start in reversed(list(enumerate(starts))):
        options = [(best[cuts[first][1]][0] + cuts[first][0] - start, *cuts[first])]
        options += [
            (best[after][0], end, after)
            for end, after in cuts[first : first + _MOST_PIECES]
            if fold(cell[start:end]) in known
        ]
        best[start] = min(options, key=lambda option: (option[0], -option[1])) if start < len(cell) else (0, 0, 0)
    pieces, start = [], 0
    while start < len(cell):
        _, end, after = best[start]
        pieces.append(cell[start:end])
        start = after
    return tuple(filter(None, pieces))


def known_joining(cells: Iterable[str], known: Collection[str]) -> bool:
    """Whether any cell is made of several known choices."""
    joined = (cell for cell in cells if re.search("[,;|]", cell) and fold(cell) not in known)
    return any(all(fold(piece) in known for piece in split(cell, ANY_JOINER, known)) for cell in joined)


def find_joining(tally: Tally, joiners: Collection[str], closed: bool = False, certain: bool = False) -> Joining | None:
    """How these cells join ticks, or None if each is one answer.

    `joiners` are the platform's. `closed` says that people picked from a list, and `certain` that they could tick
    several choices.
    """
    cells = list(tally)
    if all(re.fullmatch(r"-?\d+(,-?\d+)*", cell) for cell in cells):
        return Joining("digits") if certain else _joined_codes(cells, closed)
    if all(map(is_number, cells)):
        return None
    if closed and (joining := _closed_joining(tally)):
        return joining
    doubtful = None
    for joiner in JOINERS if certain else joiners:
        joining = _joining_by(joiner, cells, tally, certain)
        if joining and not joining.doubt:
            return joining
        doubtful = doubtful or joining
    return doubtful or (_forced_joining(tally) if certain else None)


def _closed_joining(cells: Collection[str]) -> Joining | None:
    """A bare comma joins. One between digits does too, where it stands between two answers that occur elsewhere."""
    pieces = {piece for cell in cells for piece in re.split(JOINERS[","], cell)}
    halves = ((piece, cut.start()) for piece in pieces for cut in re.finditer(r"(?<=\d),(?=\d)", piece))
    joined = {piece for piece, at in halves if piece[:at] in pieces or piece[at + 1 :] in pieces}
    if not joined:
        return Joining(",") if pieces != set(cells) else None
    known = set(map(fold, pieces - joined))
    whole = {part for piece in pieces for part in split(piece, "digits", known) if "," in part}
    return Joining("digits", tuple(sorted(whole)))


def _forced_joining(cells: Collection[str]) -> Joining:
    return Joining(max(JOINERS, key=lambda joiner: sum(bool(re.search(JOINERS[joiner], cell)) for cell in cells)))


def _joined_codes(cells: list[str], are_choices: bool) -> Joining | None:
    """Tell the ticks 1,5 from one and a half."""
    splits = [cell.split(",") for cell in cells]
    pairs = {pair for pieces in splits for pair in pairwise(pieces)}
    if not pairs:
        return None
    standing, tails = {pieces[0] for pieces in splits}, {second for _, second in pairs}
    # Boxes come in one order and are ticked once, and their codes have no leading zeros.
    if any((second, first) in pairs or re.match(r"0\d", second) for first, second in pairs):
        return None
    if all(len(tail) == 3 for tail in tails) and tails.isdisjoint(standing):  # thousands
        return None
    are_fractions = tails <= _FRACTIONS and not (are_choices and tails & standing)
    if not all(map(is_number, cells)) or (are_choices and not are_fractions):
        return Joining("digits")
    ascending = all(int(first) < int(second) for first, second in pairs)
    if not ascending or (are_fractions and ("0" in standing or not are_choices)):
        return None
    if len(pairs) >= _TELLING_CELLS:
        return Joining("digits") if tails <= standing else None
    return Joining("digits", doubt=Doubt("number or ticks", ",".join(min(pairs))))


def _joining_by(joiner: str, cells: list[str], tally: Tally, certain: bool) -> Joining | None:
    pattern = re.compile(JOINERS[joiner])
    if not any(map(pattern.search, cells)):
        return None
    raw = {cell: tuple(filter(None, pattern.split(cell))) or (cell,) for cell in cells}
    if all(len(pieces) == 1 for pieces in raw.values()):  # Microsoft Forms ends every choice with a semicolon
        return Joining(joiner) if all(cell.endswith(joiner) for cell in cells) else None
    if len({frozenset(pieces) for pieces in raw.values()}) == 1 and not certain:  # an order of the same things
        return None
    splits = _rejoined(raw) if joiner == ", " else raw
    joined = {cell: pieces for cell, pieces in splits.items() if len(pieces) > 1}
    if not joined or not (certain or _recur(splits, joined, tally)):
        return None
    whole = tuple(sorted({piece for pieces in splits.values() for piece in pieces if pattern.search(piece)}))
    firsts = {pieces[0] for pieces in splits.values()}
    if certain or joiner != ", " or any(piece in firsts for pieces in joined.values() for piece in pieces[1:]):
        return Joining(joiner, whole)
    # No later piece ever starts a cell. That fits one choice ("Yes, often"), and also a box never ticked alone.
    if all(piece[0].islower() for pieces in joined.values() for piece in pieces[1:]) and _one_head(joined.values()):
        return None
    return Joining(joiner, whole, Doubt("choice or ticks", next(iter(joined))))


def _one_head(joined: Iterable[tuple[str, ...]]) -> bool:
    """Whether each later piece always follows the same one."""
    pairs = {pair for pieces in joined for pair in pairwise(pieces)}
    return len({second for _, second in pairs}) == len(pairs)


def _recur(splits: dict[str, tuple[str, ...]], joined: dict[str, tuple[str, ...]], tally: Tally) -> bool:
    """Whether most pieces that people gave turn up in several combinations, as choices do and clauses do not."""
    combinations = Counter(piece for pieces in splits.values() for piece in set(pieces))
    # Where several people gave one combination, those cells tell more than a stray typed one.
    repeated = [cell for cell in joined if tally[cell] > 1]
    given = [(piece, tally[cell]) for cell in repeated or joined for piece in joined[cell]]
    recurring, total = sum(count for piece, count in given if combinations[piece] > 1), sum(n for _, n in given)
    return 2 * recurring > total or (2 * recurring == total and bool(repeated))


def _rejoined(splits: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Restore commas inside choices. A comma separates only if a choice can end before it or start after it."""
    starts, ends = {pieces[0] for pieces in splits.values()}, {pieces[-1] for pieces in splits.values()}
    pairs = {pair for pieces in splits.values() for pair in pairwise(pieces)}
    cuts: set[tuple[str, str]] = set()
    while found := {(first, second) for first, second in pairs - cuts if first in ends or second in starts}:
        cuts |= found
        ends |= {first for first, _ in found}
        starts |= {second for _, second in found}

    def rejoin(pieces: tuple[str, ...]) -> tuple[str, ...]:
        choices = [pieces[0]]
        for pair in pairwise(pieces):
            choices[-1:] = [choices[-1], pair[1]] if pair in cuts else [f"{choices[-1]}, {pair[1]}"]
        return tuple(choices)

    return {cell: rejoin(pieces) for cell, pieces in splits.items()}
