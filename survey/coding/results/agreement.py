"""How well a wave's coders agree, and where they do not."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

from ....data.document import COUNT, PERCENT, Block, Table, decimals, numbers, prose, ranges, series, texts
from ....data.document.presented import Presented
from ....data.errors import InputError
from ....data.study import StudySource, names_a_study
from ..store.coded import CodedWave, WaveSource, cell_positions, marks_by_coder, open_coding
from ..store.marks import ADJUDICATED, AIDED
from ..store.rulings import in_words
from .mark_tables import read_mark_table
from .reliability import Reliability, reliability

COEFFICIENT = decimals(2)
_COLUMNS = ["question", "code", *(column.name for column in fields(Reliability)), "unresolved"]


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Presented):
    """`statistics` has a row for each question and code, from the coders' marks before adjudication.

    `disagreements` has a row for each answer and code on which they differ, with each coder's mark in `marks`.
    In a study it has the `final` code too, which is NaN while it is unresolved, and the rulings that are up for
    `review`, as a coder has revised a mark that they settled. `labels` has each code's and each question's wording.
    """

    wave: str
    rule: str
    statistics: pd.DataFrame
    disagreements: pd.DataFrame
    generated: bool = False
    labels: tuple[Mapping[str, str], Mapping[str, str]] = field(default=({}, {}))

    def tidy(self) -> pd.DataFrame:
        """A row for each code and each of agreement, kappa and alpha."""
        rows = [
            (name, row[name], row[f"{name}_low"], row[f"{name}_high"], row["answers"], row["question"], row["code"])
            for row in self.statistics.to_dict("records")
            for name in ("agreement", "kappa", "alpha")
        ]
        return pd.DataFrame(rows, columns=["term", "estimate", "low", "high", "n", "question", "code"])

    def blocks(self) -> list[Block]:
        rows, (codes, questions) = self.statistics[self.statistics["answers"] > 0], self.labels
        if rows.empty:
            return [prose("No answer has been coded by two coders yet.")]
        wording = {name: questions.get(name, name) for name in rows["question"]}
        return [agreement_table(rows.assign(label=rows["code"].replace(dict(codes))), wording)]


def agreement(
    study: StudySource | pd.DataFrame = None, wave: WaveSource = None, *, coders: Sequence[str] = (), **reading: Any
) -> Agreement:
    """Measure how well coders agree on each code.

    Args:
        study: A study, a table's path or a DataFrame. A table has a row for each answer and a column for each coder. Or
            it has a row for each mark, with the columns `response`, `coder`, `value` and perhaps `code`.
        wave: See `altruism.survey`.
        coders: The coders' columns, if the table has other columns too.
        reading: A file's `sheet` and `encoding`.

    Returns:
        An `Agreement`: percent agreement, Cohen's or Fleiss' kappa and Krippendorff's alpha, with 95% intervals.

    Example:
        >>> marks = pd.DataFrame({"AB": ["cost", "cost", "taste", "taste"], "CD": ["cost", "taste", "taste", "taste"]})
        >>> agreement(marks).tidy().query("term == 'kappa'")["estimate"].tolist()
        [0.5]
    """
    coders = [coders] if isinstance(coders, str) else list(map(str, coders))
    reading = {name: value for name, value in reading.items() if value}
    if not names_a_study(study):
        if wave:
            raise InputError("`wave` applies to a study, and not to a table. Leave it out.")
        return _in_table(read_mark_table(study, coders, **reading))  # pyright: ignore[reportArgumentType]
    if coders or reading:
        raise InputError(
            f"`{'coders' if coders else min(reading)}` applies to a table, and not to a study. Leave it out."
        )
    coded = open_coding(study, wave)  # pyright: ignore[reportArgumentType]
    labels = {code.name: code.label for code in coded.codebook}, {n: q.text for n, q in coded.wave.questions.items()}
    found = agreement_statistics(coded), disagreements(coded)
    return Agreement(coded.wave.name, coded.settings.rule, *found, coded.wave.generated, labels)


def _in_table(marks: pd.DataFrame) -> Agreement:
    differ, records = marks.nunique(axis="columns") > 1, []
    for (question, code), own in marks.groupby(["question", "code"], sort=False):
        categories = pd.factorize(own.to_numpy().ravel(), sort=True)[0].reshape(own.shape)
        found = reliability(np.where(categories < 0, np.nan, categories))
        records.append((question, code, *asdict(found).values(), differ[own.index].sum()))
    said = [
        ", ".join(f"{coder}: {mark}" for coder, mark in row.dropna().items()) for _, row in marks[differ].iterrows()
    ]
    return Agreement(
        "",
        "unanimous",
        pd.DataFrame(records, columns=_COLUMNS),
        marks.index[differ].to_frame(index=False).assign(marks=said),
    )


def agreement_table(compared: pd.DataFrame, wording: Mapping[str, str], how: str = "") -> Table:
    columns = [texts("Question", compared["question"].map(wording))] if compared["code"].duplicated().any() else []
    columns += [texts("Theme", compared["label"]), numbers("Answers", compared["answers"], COUNT)]
    columns.append(numbers("Agreement", compared["agreement"], PERCENT))
    for name in ("kappa", "alpha"):
        columns.append(numbers(name.capitalize(), compared[name], COEFFICIENT))
        columns.append(
            ranges(f"95% interval of {name}", compared[f"{name}_low"], compared[f"{name}_high"], COEFFICIENT)
        )
    kinds = {"Cohen": "Cohen's for two coders", "Fleiss": "Fleiss' for three coders or more"}
    note = prose(
        "Base: answers with two marks or more. Kappa is {kinds}; alpha is Krippendorff's. "
        "Intervals come from a Bayesian bootstrap.{undefined}",
        kinds=series(kinds[kind] for kind in sorted(set(compared["kappa_kind"]))),
        undefined=" Neither is defined where every mark is the same." if compared["alpha"].isna().any() else "",
    )
    return Table("theme_agreement", f"Agreement between coders, before adjudication{how}", tuple(columns), note)


def agreement_statistics(coded: CodedWave) -> pd.DataFrame:
    marks = marks_by_coder(coded.marks[(coded.marks["coder"] != ADJUDICATED) & ~coded.marks["picked"].isin(AIDED)])
    rows, columns = cell_positions(marks.index)
    values, records = marks.to_numpy(float), []
    for question, codes in coded.scheme.items():
        asked = coded.asked(question)
        for code in codes:
            mine = asked[rows] & (columns == coded.applies.columns.get_loc(code))
            unresolved = coded.unresolved[code][asked].sum()
            records.append((question, code, *asdict(reliability(values[mine], coded.study.seed)).values(), unresolved))
    return pd.DataFrame(records, columns=_COLUMNS)


def disagreements(coded: CodedWave) -> pd.DataFrame:
    marks = coded.by_coder.drop(columns=ADJUDICATED, errors="ignore")
    final = coded.final.to_numpy()[cell_positions(marks.index)]
    listed = (marks.max(axis="columns") > marks.min(axis="columns")).to_numpy() | np.isnan(final)
    marks = marks[listed]
    rows, columns = cell_positions(marks.index)
    review = coded.marks[coded.marks["review"]].set_index(["row", "column"])["value"].reindex(marks.index)
    answers = coded.answers.index[rows].to_frame(index=False)
    return answers.assign(
        code=coded.applies.columns[columns], marks=in_words(marks), final=final[listed], review=review.to_numpy()
    )
