"""A DataFrame's variables. Each column's dtype decides its kind."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ....data.errors import InputError, listing
from ....data.tables import cell_text
from ...answer_list import MOST_POINTS, AnswerList, Basis, is_numeral, usual_scores
from ...kinds import Kind
from ...platforms.export import open_export
from ...question import Question
from ...questionnaire.catalogue import is_aside, is_unsure
from ...questionnaire.classifying import decide
from ...questionnaire.decision import Declared
from ...questionnaire.ordering import in_order, in_order_of
from ..variables.design import design_of
from ..variables.variates import NO_ANSWER, Advice, Variate, variate_of
from .tables import TableVariables

_ENOUGH = 1000
"""More people who give one answer add no evidence on its scale."""
_ADVICE = Advice(
    "Make the column numeric, or an ordered categorical from low to high.",
    'Cut it into bands with `pandas.cut`, or use `astype("category")`.',
)


@dataclass(frozen=True, eq=False, kw_only=True)
class FrameVariables(TableVariables):
    frame: pd.DataFrame

    def countable(self) -> list[str]:
        return [name for name, column in self.frame.items() if column.dtype.kind != "M" and self._is_countable(name)]  # pyright: ignore[reportArgumentType, reportReturnType]

    def _levels(self, name: str) -> Variate:
        """Dates give groups under their own names, and not as numbers of days."""
        if self.frame[name].dtype.kind != "M":
            return super()._levels(name)
        dates = _choices(self.frame[name].astype("str").astype("category"))
        return dates if self.rows is None else dates.take(self.rows)

    def _ids(self, name: str) -> np.ndarray:
        """Waves that were read differently may have one id as a number and as text."""
        column = self.frame[name]
        return pd.factorize(
            column.map(lambda id: cell_text(id).strip() or None, "ignore") if column.dtype == object else column
        )[0]

    def _read(self, name: str) -> Variate:
        column = self.frame[name]
        column = column.infer_objects().convert_dtypes() if column.dtype == object else column
        if column.dtype.kind == "b":
            variate = Variate(name, name, Kind.SINGLE, column.to_numpy(int, na_value=NO_ANSWER), ("False", "True"))
        elif column.dtype.kind in "iufMm":
            variate = Variate(name, name, Kind.NUMBER, _numbers(column))
            variate = variate if column.dtype.kind == "M" else variate.as_levels(MOST_POINTS)
        else:
            variate = _choices(column.map(_hashable) if column.dtype == object else column)
        is_listed = column.dtype == "category" or variate.points or variate.yes
        return replace(self._screened(variate, set(variate.choices if is_listed else ())), advice=_ADVICE)


def frame_variables(frame: pd.DataFrame, is_confidential: bool) -> FrameVariables:
    """A named index is a variable like any column."""
    index = frame.index
    frame = frame.reset_index([name for name in frame.index.names if name is not None and name not in frame])
    frame = frame.set_axis(names := list(map(str, frame.columns)), axis="columns")
    if frame.columns.has_duplicates:
        raise InputError(
            f"The DataFrame has several columns named {listing(frame.columns[frame.columns.duplicated()])}."
        )
    wordings, design = dict(zip(names, names, strict=True)), design_of(len(frame))
    return FrameVariables(
        wordings=wordings,
        design=design,
        place="the DataFrame",
        is_confidential=is_confidential,
        frame=frame,
        index=index,
    )


def _numbers(column: pd.Series) -> np.ndarray:
    """Dates and durations count in days."""
    if column.dtype.kind in "Mm":
        column = column - pd.Timestamp(0, tz=column.dt.tz) if column.dtype.kind == "M" else column
        column = column.dt.total_seconds() / pd.Timedelta(days=1).total_seconds()
    if np.isinf(numbers := column.to_numpy(float, na_value=np.nan)).any():
        raise InputError(
            f"The DataFrame's column {column.name!r} holds an infinite number. Make it NaN, or correct it."
        )
    return numbers


def _hashable(cell: object) -> object:
    return tuple(map(str, cell)) if isinstance(cell, list | tuple | set | np.ndarray) else cell


def _choices(column: pd.Series) -> Variate:
    """Lists of labels are ticks. Any other cell is one choice."""
    name, is_categorical = str(column.name), column.dtype == "category"
    positions, distinct = (column.cat.codes.to_numpy(), column.cat.categories) if is_categorical else column.factorize()
    if any(isinstance(cell, tuple) for cell in distinct):
        cells = [cell if isinstance(cell, tuple) else (str(cell),) for cell in distinct]
        choices = tuple(in_order({tick for ticks in cells for tick in ticks}))
        return variate_of(Question(name, name, Kind.MULTIPLE, choices), cells, positions)
    labels = [cell_text(cell).strip() for cell in distinct]
    choices = tuple(dict.fromkeys(filter(None, labels)))
    if is_categorical:
        listed = _declared_list(choices) if column.cat.ordered else None
    else:
        listed = _known_list(choices, positions, labels)
        choices = in_order_of(listed, in_order(choices))
    kind, role = Kind.ORDINAL if listed else Kind.SINGLE, "codes" if is_categorical else ""
    return replace(variate_of(Question(name, name, kind, choices, answer_list=listed), labels, positions), role=role)


def _declared_list(choices: tuple[str, ...]) -> AnswerList:
    """An answer such as "Don't know" has no score. "Not sure" has one only as the middle of the scale."""
    points = tuple(c for c in choices if not is_aside(c) or (is_unsure(c) and c not in (choices[0], choices[-1])))
    points = points[:-1] if points and is_unsure(points[-1]) else points
    scores, unscored = usual_scores(points), tuple(choice for choice in choices if choice not in points)
    return AnswerList(Basis.DECLARED, points, scores, unscored, tuple(sorted(scores)))


def _known_list(choices: tuple[str, ...], positions: np.ndarray, labels: list[str]) -> AnswerList | None:
    """Words have scores where they would in a file: on a standard scale, or with their numbers."""
    if not 1 < len(choices) <= 2 * MOST_POINTS or all(map(is_numeral, choices)):
        return None
    counts = np.minimum(np.bincount(positions + 1)[1:], _ENOUGH)
    cells = pd.DataFrame({"answer": pd.array(labels, "str").repeat(counts)})
    listed = decide(open_export(cells).read(), ["answer"], {"answer": Declared("question")})["answer"].answer_list
    return listed if listed and listed.is_known and set(listed.answers) == set(choices) else None
