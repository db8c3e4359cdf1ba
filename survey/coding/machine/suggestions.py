"""Suggested codes for the answers that nobody has coded, with an honest measure of how good they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ....data.errors import InputError, install_advice, name_key
from ....data.files import StrPath
from ....data.results import Progress, Result, no_progress
from ....data.study import StudySource, own_study
from ....data.study.outputs import guard_output, headed
from ....data.tables import Cells, TableSource
from ...codebook import Code, Codebook, read_codebook, split_names
from ...csv_files import read_csv, write_output
from ...settings.coding import DEFAULT_ENCODER
from ..store.coded import CodedWave, WaveSource, open_coding
from ..store.scores import write_scores

if TYPE_CHECKING:
    from .features import Encode

NONE = "none"


@dataclass(frozen=True, eq=False)
class Suggestions(Result):
    """`suggestions` has the uncoded answers, those most worth a person's time first.

    Its `codes` are joined by `|`, and `doubt` is the number of them expected to be wrong or missing.
    `quality` has each code's precision, recall and F1 on the coded answers, by ten-fold cross-validation.
    """

    suggestions: pd.DataFrame
    quality: pd.DataFrame
    generated: bool = False


def suggest_codes(
    answers: TableSource,
    codebook: TableSource | Codebook,
    out: StrPath | None = None,
    *,
    encoder: StrPath | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Suggestions:
    """Suggest codes for a plain table of `id, text, codes`, and write `id, codes` to the CSV file `out`.

    Codes are joined by `|`; `none` says that none applies, and an empty cell that the answer is not coded yet.
    `encoder` is a name on Hugging Face or a folder. Needs the `suggest` extra.
    """
    if out is not None:
        check_out(Path(out), answers, codebook)
    codebook = codebook if isinstance(codebook, Codebook) else read_codebook(codebook)
    codebook = codebook if codebook.codes else Codebook(codebook.source, codebook.proposed)
    if not codebook.codes or codebook.get(NONE):
        raise InputError(f"{codebook.source}: needs at least one code, and none of them may be called {NONE!r}.")
    table = read_texts(answers)
    marks = _plain_marks(table, codebook)
    encode = load_encoder(encoder or DEFAULT_ENCODER, progress)
    _, suggested, chosen = _suggest(table.series("text"), marks, codebook.codes, encode, seed)
    suggested = suggested.join(table.frame()[["id", "text"]])[marks.isna().any(axis="columns")]
    result = _most_worthwhile_first(suggested)[["id", "codes", "doubt"]].reset_index(drop=True)
    if out is not None:
        write_output(Path(out), result[["id", "codes"]])
    return Suggestions(result, _quality(marks, chosen))


def suggest_wave(
    study: StudySource, wave: WaveSource = None, *, encoder: StrPath | None = None, progress: Progress = no_progress
) -> Suggestions:
    """Suggest codes for a wave's uncoded answers, learning from its final codes. Needs the `suggest` extra.

    Scores go to the wave's `suggestions.csv`, where `coding_sheet` and `themes` find them. Questions that
    have the same codes are learnt together.
    """
    coded = open_coding(own_study(study), wave)
    if not coded.codebook.codes:
        raise InputError(
            f"{coded.codebook.source}: has no codes yet. `altruism survey propose` drafts some to accept, and "
            "`altruism survey code add` adds your own."
        )
    coded = replace(coded, scheme={question: codes for question, codes in coded.scheme.items() if codes})
    coded.require_answers()
    encode = load_encoder(encoder or study_encoder(coded), progress)
    results = []
    for names in dict.fromkeys(map(tuple, coded.scheme.values())):
        questions = [question for question, codes in coded.scheme.items() if tuple(codes) == names]
        if (asked := coded.answers.index.isin(questions, "question")).any():
            marks, codes = coded.final.loc[asked, list(names)], list(map(coded.codebook.find, names))
            *tables, chosen = _suggest(coded.answers["text"][asked], marks, codes, encode, coded.study.seed)
            # Marks made while suggestions were shown would overstate their quality.
            quality = _quality(marks.mask(coded.aided.loc[asked, list(names)]), chosen)
            results.append((*tables, quality.assign(questions="|".join(questions))))
    scores, suggested, quality = map(pd.concat, zip(*results, strict=True))
    suggested = suggested.join(coded.answers["text"])
    waiting = coded.uncoded.any(axis="columns").reindex(suggested.index)
    ranked = _most_worthwhile_first(suggested[waiting])
    write_scores(coded, pd.concat([ranked, suggested[~waiting]])["codes"], scores)
    return Suggestions(ranked[["codes", "doubt"]].reset_index(), quality.reset_index(drop=True), coded.wave.generated)


def read_texts(source: TableSource) -> Cells:
    """A plain table of `id, text`, and perhaps `codes`."""
    table = read_csv(source, {"id": (), "text": ("answer", "comment")}, {"codes": ("code",)})
    table.require_filled("id")
    table.require_unique("id")
    return table


def check_out(out: Path, *inputs: object) -> None:
    if out.suffix.lower() != ".csv":
        raise InputError(f"{out}: suggestions are written as CSV. End the name in .csv.")
    guard_output(out, headed("id", "codes"), [given for given in inputs if isinstance(given, str | Path)])


def study_encoder(coded: CodedWave) -> StrPath:
    folder = coded.study.path(coded.settings.encoder)
    return folder if folder.is_dir() else coded.settings.encoder


def missing_extra() -> str:
    """What to install before codes can be suggested or proposed; "" if nothing is missing."""
    installed = all(map(find_spec, ("huggingface_hub", "onnxruntime", "sklearn", "tokenizers")))
    return "" if installed else install_advice("suggest")


def load_encoder(encoder: StrPath, progress: Progress) -> "Encode":
    if advice := missing_extra():
        raise InputError(advice)
    from .encoder import Encoder

    return partial(Encoder(encoder).encode, progress=progress)


def _plain_marks(table: Cells, codebook: Codebook) -> pd.DataFrame:
    cells = table.series("codes") if "codes" in table.columns else pd.Series("", table.rows)
    marks = {}
    for row, cell in cells.drop_duplicates().items():
        names, place = split_names(cell), table.place(row, "codes")
        given = {codebook.find(name, place).name for name in names if name_key(name) != NONE}
        if given and NONE in map(name_key, names):
            raise InputError(f"{place}: has both {NONE!r} and a code. Keep one or the other.")
        marks[cell] = [float(name in given) if names else np.nan for name in codebook.names]
    return pd.DataFrame([marks[cell] for cell in cells.tolist()], cells.index, codebook.names, dtype=float)


def _suggest(
    texts: pd.Series, marks: pd.DataFrame, codes: Sequence[Code], encode: "Encode", seed: int
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    """Every answer's scores, its suggested `codes` and `doubt`, and which codes the scores alone choose."""
    from .classifier import probabilities, thresholds
    from .features import features_of

    written, known = (texts != "").to_numpy(), marks.to_numpy()
    chances, cuts = np.zeros(marks.shape), np.ones(len(codes))
    if written.any():
        chances[written] = probabilities(features_of(texts[written].tolist(), codes, encode), known[written], seed)
        cuts = thresholds(chances[written], known[written])
    chosen, names = chances >= cuts, marks.columns.to_numpy()
    final = np.where(np.isnan(known), chosen, known == 1)
    doubt = (np.where(chosen, 1 - chances, chances) * np.isnan(known)).sum(axis=1)
    suggested = pd.DataFrame({"codes": ["|".join(names[row]) or NONE for row in final], "doubt": doubt}, marks.index)
    return pd.DataFrame(chances, marks.index, marks.columns), suggested, chosen


def _quality(marks: pd.DataFrame, chosen: np.ndarray) -> pd.DataFrame:
    ones, hits, calls = marks.sum(), (marks * chosen).sum(), (marks.notna() & chosen).sum()
    quality = {"coded": marks.count(), "with_code": ones.astype(int), "precision": hits / calls, "recall": hits / ones}
    return (
        pd.DataFrame(quality).assign(f1=(2 * hits / (ones + calls)).where(ones > 0)).rename_axis("code").reset_index()
    )


def _most_worthwhile_first(suggested: pd.DataFrame) -> pd.DataFrame:
    """By doubt, except that a repeat of an earlier text teaches nothing new and goes last."""
    ranked = suggested.sort_values("doubt", ascending=False, kind="stable")
    return ranked.iloc[np.argsort(ranked["text"].str.lower().duplicated().to_numpy(), kind="stable")]
