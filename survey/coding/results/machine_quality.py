"""How well machine-made codes match the coders', and the report's text on imported ones."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ....data.document import COUNT, PERCENT, Block, Reference, Table, numbers, prose, series, texts
from ..store.coded import CodedWave
from ..store.sampling import random_sample
from ..store.scores import ImportedCodes, read_imported

GIVEN_FROM = 0.5
"""An imported probability of at least this gives the answer the code."""

_TABLE = "machine_codes"
_THEME = ["question", "code"]
_IMPORTED = [*_THEME, "made_by", "coded", "with_code", "precision", "recall", "f1"]


def quality_of(marks: pd.DataFrame, chosen: np.ndarray) -> pd.DataFrame:
    """Each code's precision, recall and F1, where `marks` has 1 or 0."""
    ones, hits, calls = marks.sum(), (marks * chosen).sum(), (marks.notna() & chosen).sum()
    quality = {"coded": marks.count(), "with_code": ones.astype(int), "precision": hits / calls, "recall": hits / ones}
    return (
        pd.DataFrame(quality).assign(f1=(2 * hits / (ones + calls)).where(ones > 0)).rename_axis("code").reset_index()
    )


def blind_sample(coded: CodedWave) -> pd.DataFrame:
    """The final codes that were made blind, on a random sample or on all of a question's answers. Others are NaN."""
    marks = coded.blind[0].mask(coded.aided)
    is_complete = (~(coded.uncoded | coded.aided)).groupby(level="question").transform("all")
    return marks.where(random_sample(coded) | is_complete)


def imported_quality(coded: CodedWave, imported: ImportedCodes) -> pd.DataFrame:
    """A row for each imported code of each question, with its maker and the share of the answers that it is missing."""
    marks, missing, rows = blind_sample(coded).where(imported.scores.notna()), imported.missing, []
    for question, maker in imported.made_by.items():
        asked = coded.asked(question)
        scores = imported.scores[asked].dropna(axis="columns", how="all")
        quality = quality_of(marks.loc[asked, scores.columns], scores.to_numpy() >= GIVEN_FROM)
        lacking = missing.loc[asked, scores.columns].max().to_numpy()
        rows.append(quality.assign(questions=question, made_by=maker, missing=lacking))
    return pd.concat(rows, ignore_index=True)


def imported_behind(coded: CodedWave, prevalence: pd.DataFrame) -> pd.DataFrame:
    """The maker and quality of each imported code that a share in `prevalence` rests on."""
    corrected = prevalence.loc[prevalence["method"] == "sample and suggestions", _THEME]
    if corrected.empty or not (imported := read_imported(coded)).made_by:
        return pd.DataFrame(columns=_IMPORTED)
    quality = imported_quality(coded, imported).rename(columns={"questions": "question"})
    return corrected.merge(quality, on=_THEME)[_IMPORTED]


def imported_blocks(imported: pd.DataFrame, prevalence: pd.DataFrame, wording: Mapping[str, str]) -> list[Block]:
    """Who made the `imported` codes and how good they are, for the themes whose shares `prevalence` shows."""
    if imported.empty or (rows := prevalence.dropna(subset=["count", "share"]).merge(imported, on=_THEME)).empty:
        return []
    sources = (
        f"{maker} for {series(f'“{wording[question]}”' for question in own['question'].unique())}"
        for maker, own in rows.groupby("made_by", sort=False)
    )
    text = prose(
        "The shares draw on model-labelled codes that were imported from {sources}. These count as no coder's marks. "
        "The random sample, which was coded blind to them, corrects their errors and measures their quality ({table}).",
        sources=series(sources),
        table=Reference(_TABLE),
    )
    columns = (
        *([texts("Question", rows["question"].map(wording))] if rows["question"].nunique() > 1 else []),
        texts("Theme", rows["label"]),
        numbers("Compared", rows["coded"], COUNT),
        numbers("With theme", rows["with_code"], COUNT),
        numbers("Precision", rows["precision"], PERCENT),
        numbers("Recall", rows["recall"], PERCENT),
    )
    note = prose(
        "Base: sampled answers that both the coders and the machine coded. Precision is the share of the machine's "
        "codes that the coders gave too, and recall the share of the coders' codes that the machine gave too."
    )
    return [text, Table(_TABLE, "Model-labelled codes against the blind sample (unweighted)", columns, note)]
