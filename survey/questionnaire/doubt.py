"""Two readings of a column that give different counts, and the settings that choose between them."""

from typing import Literal, NamedTuple

from msgspec import Struct


class _Wording(NamedTuple):
    problem: str
    setting: str
    option: str


_KIND = 'set its kind ("multiple", "single" or "number") or its choices'
_WORDINGS = {
    "number or ticks": _Wording("{!r} may be one number or two ticked choices", _KIND, "--single or --multiple"),
    "choice or ticks": _Wording("{!r} may be one choice or several", _KIND, "--single or --multiple"),
    "answer or code": _Wording(
        "{} may be an answer, or the code for seen but not answered",
        'set unanswered = ["{}"] or unanswered = []',
        "--unanswered={} or --unanswered none",
    ),
    "decimals or thousands": _Wording(
        "the dot in {} may stand before decimals or between thousands",
        'set decimal_mark = "." for decimals, or decimal_mark = "," for thousands',
        "",
    ),
    "point or aside": _Wording(
        "{!r} does not fit the scores that are recorded for this question",
        "map it to a known answer in its `relabel`. If it is a new answer, declare the list below, with it among the "
        "`points` or as `unscored`",
        "",
    ),
}


class Doubt(Struct, frozen=True):
    """The readings that the `cell` lies `between`."""

    between: Literal["number or ticks", "choice or ticks", "answer or code", "decimals or thousands", "point or aside"]
    cell: str

    def __str__(self) -> str:
        return _WORDINGS[self.between].problem.format(self.cell)

    @property
    def setting(self) -> str:
        """What settles it in a study."""
        return _WORDINGS[self.between].setting.format(self.cell)

    @property
    def option(self) -> str:
        """What settles it for a file alone."""
        return _WORDINGS[self.between].option.format(self.cell)
