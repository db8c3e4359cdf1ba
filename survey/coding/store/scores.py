"""`suggestions.csv`: a wave's suggestions, kept apart from what people coded."""

import pandas as pd

from ...codebook import SUGGESTIONS_FILE
from ...csv_files import read_csv, write_csv
from .coded import CodedWave

_KEY = ["response", "question"]
_SCORE = "score of "


def write_scores(coded: CodedWave, suggested: pd.Series, scores: pd.DataFrame) -> None:
    """Store answers in the order of `suggested`, which puts those most worth reading first."""
    columns = [coded.answers["response"], suggested.rename("suggested"), scores.round(4).add_prefix(_SCORE)]
    table = pd.concat(columns, axis="columns").loc[suggested.index].reset_index("question")
    write_csv(coded.wave.folder / SUGGESTIONS_FILE, table[[*_KEY, *table.columns[2:]]])


def read_scores(coded: CodedWave) -> pd.DataFrame | None:
    """Each code's scores for the wave's answers, in the stored order. NaN is for a code that was not scored."""
    file = coded.wave.folder / SUGGESTIONS_FILE
    if not file.exists():
        return None
    table = read_csv(file, dict.fromkeys(_KEY, ()))
    codes = {name: coded.codebook.get(name.removeprefix(_SCORE)) for name in table.columns if name.startswith(_SCORE)}
    names = {column: code.name for column, code in codes.items() if code}
    rows = coded.rows_in(table.frame())
    scores = pd.DataFrame(table.numbers(list(names)) if names else None, pd.Index(rows), list(names.values()))
    scores = scores[(rows >= 0) & ~scores.index.duplicated()].T.groupby(level=0).max().T
    return scores.set_axis(coded.answers.index[scores.index]).reindex(columns=coded.applies.columns).astype(float)
