"""Reading Qualtrics' status columns: test, spam, unfinished, bot or repeat. Each cell comes in lower case."""

import re

from ..columns import Use
from ..plain import Signal

LEAST_HUMAN_SCORE, FRAUD_SCORE, DUPLICATE_SCORE = 0.5, 30, 75
"""The limits that Qualtrics gives for its scores."""
_REAL = re.compile(r"0|4|16|32|36|48|ip address|imported|offline|ex|ex offline|normal|")
_NOT_REAL = re.compile(r"1|2|8|9|12|17|40|.*(preview|test|spam|synthetic).*")
# Excel writes booleans in its own language.
_TRUE = {"1", "true", "yes", "y", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"}
_FALSE = {"0", "false", "no", "n", "falsch", "faux", "falso", "onwaar"}


def _score(cell: str) -> float:
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", cell) else float("nan")


SIGNALS: dict[Use, Signal] = {
    "status": Signal(_NOT_REAL.fullmatch, lambda cell: _REAL.fullmatch(cell) or _NOT_REAL.fullmatch(cell)),
    "channel": Signal(lambda cell: cell in ("preview", "test")),
    "finished": Signal(lambda cell: cell in _FALSE, lambda cell: cell in {*_TRUE, *_FALSE, ""}),
    "progress": Signal(lambda cell: cell.rstrip("%") not in ("100", "")),
    "early end": Signal(lambda cell: re.search(r"[^\W\d]", cell) and cell not in ("na", "complete")),
    "human score": Signal(lambda cell: _score(cell) < LEAST_HUMAN_SCORE),
    "fraud score": Signal(lambda cell: _score(cell) >= FRAUD_SCORE),
    "duplicate flag": Signal(lambda cell: cell in _TRUE),
    "duplicate score": Signal(lambda cell: _score(cell) >= DUPLICATE_SCORE),
}


def looks_like(state: Use, cell: str) -> bool:
    """Whether Qualtrics could have written this as a response's status, finished or progress."""
    return bool(re.fullmatch(r"(\d{1,3}%?)?", cell) if state == "progress" else SIGNALS[state].is_known(cell))
