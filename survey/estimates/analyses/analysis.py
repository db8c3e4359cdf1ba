"""The base class of analyses, and the step that hides small groups in their results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeVar

import pandas as pd

from ....data.document import Block, Column, Paragraph, Table, prose
from ....data.document.presented import Presented
from ...questionnaire.rarity import HIDDEN
from ..disclosure.people import ABOUT, People, disclosed
from ..estimators.inference import Row, holm
from ..sources.asked import Asked
from ..variables.variables import Variables

_Analysis = TypeVar("_Analysis", bound="Analysis")
Jobs = Iterable[Callable[[], "Analysis"]]
"""A function for each result, so that one which cannot be computed does not stop the others."""
_TIDY = ["term", "estimate", "se", "df", "p", "low", "high", "n"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Analysis(Presented):
    """A result. It stands in its `section` of the report, where it has a `position` among those of its kind.

    The kinds that name their `setting` follow each other as their settings do in the study file.
    """

    section: ClassVar[str]
    setting: ClassVar[str] = ""
    variables: Variables
    position: int = 1

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        """Those that a study's settings ask for. One that is only made by another analysis has none."""
        return ()

    def findings(self) -> list[Paragraph]:
        """What it adds to the opening of a report."""
        return []

    def undisclosed(self) -> dict[str, pd.DataFrame]:
        """Its frames that tell about people, and have yet to pass disclosure."""
        return {name: own for name, own in vars(self).items() if isinstance(own, pd.DataFrame) and ABOUT in own}

    def disclosed_as(self, frames: Iterator[pd.DataFrame]) -> Self:
        """The result with the next of these frames in place of each that is `undisclosed`."""
        return replace(self, **{name: next(frames) for name in self.undisclosed()})

    @property
    def generated(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.variables.generated

    @property
    def notes(self) -> Sequence[str]:
        return self.variables.notes

    @property
    def weighted(self) -> bool:
        return self.variables.design.is_weighted

    @property
    def subgroup(self) -> str:
        return self.variables.subgroup

    def numbered(self, key: str) -> str:
        """The key of an exhibit that each result of this kind has. The first one's has no number."""
        return key if self.position == 1 else f"{key}_{self.position}"

    def caption(self, text: str, uses_weights: bool = True) -> str:
        """Where there are weights, a caption says whether they were used."""
        return f"{text} ({'weighted' if uses_weights else 'unweighted'})" if self.weighted else text

    def table(
        self,
        key: str,
        caption: str,
        columns: Iterable[Column],
        note: Paragraph,
        hidden: Iterable[bool] = (),
        **more: Any,
    ) -> Table:
        caption = self.caption(caption, more.pop("uses_weights", True))
        return Table(key, caption, tuple(columns), note + prose(HIDDEN if any(hidden) else ""), **more)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Unavailable(Analysis):
    """A placeholder for a result of this `kind` that could not be computed, with the `problem`."""

    kind: type[Analysis]
    problem: str

    def tidy(self) -> pd.DataFrame:
        return pd.DataFrame(columns=_TIDY)

    def blocks(self) -> list[Block]:
        return [prose("One result cannot be computed, as {problem}.", problem=self.problem)]


def published(*results: _Analysis, as_report: bool = False) -> list[_Analysis]:
    """Hide small groups in results that will be read together. Every result must pass through this."""
    shown = iter(disclosed([frame for result in results for frame in result.undisclosed().values()], as_report))
    return [result.disclosed_as(shown) for result in results]


def frame_of(rows: Iterable[Row], columns: Sequence[str] = ()) -> pd.DataFrame:
    """The rows as a frame, which has these `columns` even if there are none."""
    return pd.DataFrame(rows) if (rows := list(rows)) else pd.DataFrame(columns=[*columns, ABOUT])


def with_people(rows: pd.DataFrame, people: Iterable[tuple[People, ...]]) -> pd.DataFrame:
    """Add to each row the people whose answers it rests on, so that disclosure can decide whether to hide it."""
    return rows.assign(**{ABOUT: pd.Series(list(people), rows.index, object)})


def with_holm(tests: pd.DataFrame) -> pd.DataFrame:
    """Adds `p_holm`: each p-value corrected for all of them."""
    return tests.assign(p_holm=holm(tests.get("p", [])))


def as_tidy(rows: pd.DataFrame, term: Iterable[str], estimate: str, n: str = "base") -> pd.DataFrame:
    """The usual columns first, as far as the rows have them, and then their own."""
    rows = rows.rename(columns={estimate: "estimate", n: "n"}).assign(term=list(term))
    return rows[list(dict.fromkeys([*(name for name in _TIDY if name in rows), *rows.columns]))]
