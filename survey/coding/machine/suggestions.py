"""Suggested codes for the answers that nobody has coded, with an honest measure of how good they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import numpy as np
import pandas as pd

from ....data.errors import InputError, install_advice, name_key, unknown
from ....data.files import StrPath, locked
from ....data.results import Progress, Result, no_progress
from ....data.study import StudySource, own_study
from ....data.study.outputs import guard_output, headed
from ....data.tables import Cells, TableSource
from ...codebook import Code, Codebook, read_codebook, split_names
from ...csv_files import read_csv, write_output
from ...settings.coding import DEFAULT_ENCODER
from ..results.machine_quality import imported_quality, quality_of
from ..store.coded import CodedWave, WaveSource, open_coding
from ..store.scores import read_imported, write_scores
from .code_cells import NONE
from .code_tables import Blank, read_machine_codes
from .importing import by_doubt, import_codes

if TYPE_CHECKING:
    from .features import Encode


@dataclass(frozen=True, eq=False)
class Suggestions(Result):
    """`suggestions` has the uncoded answers, those most worth a person's time first.

    Its `codes` are joined by `|`, and `doubt` is the number of them expected to be wrong or missing.
    `quality` has each code's precision, recall and F1 on the coded answers, by ten-fold cross-validation.
    For imported codes it is measured on the blind sample, and also has who they were `made_by` and the share of the
    answers that they are `missing`. `notes` say what was not read of their table.
    """

    suggestions: pd.DataFrame
    quality: pd.DataFrame
    generated: bool = False
    notes: tuple[str, ...] = ()


def suggest_codes(
    answers: TableSource,
    codebook: TableSource | Codebook,
    out: StrPath | None = None,
    *,
    encoder: StrPath | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Suggestions:
    """Suggest codes for the uncoded answers in a table, learning from the coded ones. Needs the `suggest` extra.

    Args:
        answers: A table's path or a DataFrame, with the columns `id`, `text` and `codes`. Codes are joined by `|`.
            "none" says that none applies, and an empty cell that the answer is not coded yet.
        codebook: A `Codebook`, or a table that `read_codebook` takes.
        out: A CSV file to write each suggestion's `id` and `codes` to.
        encoder, progress: See `altruism.survey`.
        seed: The seed of the cross-validation.

    Returns:
        A `Suggestions`, with the `suggestions` and their `quality` on the coded answers.

    Example:
        >>> texts = ["I shared a fundraiser", "I skip election news", "I boosted an appeal for donations"]
        >>> answers = pd.DataFrame({"id": [1, 2, 3], "text": texts, "codes": ["charity", "politics", ""]})
        >>> found = suggest_codes(answers, read_codebook())  # doctest: +SKIP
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
    return Suggestions(result, quality_of(marks, chosen))


def suggest_wave(
    study: StudySource,
    wave: WaveSource = None,
    *,
    encoder: StrPath | None = None,
    replace_imported: bool = False,
    machine_codes: TableSource | None = None,
    made_by: str = "",
    question: str = "",
    blank: Blank | None = None,
    sheet: str | None = None,
    independent: bool = False,
    progress: Progress = no_progress,
) -> Suggestions:
    """Suggest codes for a wave's uncoded answers by learning from its final codes, or import another tool's codes.

    Scores go to the wave's `suggestions.csv`, where `coding_sheet` and `themes` find them. Learning needs the `suggest`
    extra. Questions that have the same codes are learnt together.

    Args:
        study, wave, encoder, sheet, progress: See `altruism.survey`.
        replace_imported: Learn also for the questions that have imported codes, and replace those.
        machine_codes: A table to import in place of learning. It has response ids or pseudonyms, and a column for each
            code or one column of codes' names.
        made_by: What reports say made the imported codes. By default, they name the file.
        question: The question that the table codes, if it does not say so itself.
        blank: Whether an empty cell in the table means "none" or "uncoded".
        independent: Accept imported codes that equal the coders' on the whole sample. Otherwise they are refused as
            copies.

    Returns:
        A `Suggestions`, with the `suggestions` and their `quality` on the coded answers.

    Example:
        >>> found = suggest_wave(init_study("study"))  # doctest: +SKIP
    """
    study, notes = own_study(study), ()
    if machine_codes is None:
        if made_by or question or blank or sheet or independent:
            raise InputError("--made-by, --question, --blank, --sheet and --independent describe a file: add --from.")
        coded = _with_codes(open_coding(study, wave))
        parts = _learn(coded, encoder, replace_imported, progress)
    else:
        if encoder or replace_imported:
            raise InputError("--encoder and --replace-imported are for our own suggester. Leave them out with --from.")
        if blank not in (None, *get_args(Blank)):
            raise unknown("meaning of a blank", str(blank), get_args(Blank))
        with locked(study.folder):
            coded = _with_codes(open_coding(study, wave, [question] if question else []))
            codes = read_machine_codes(coded, machine_codes, question, blank, sheet)
            import_codes(coded, codes, made_by, independent)
        parts, notes = [], codes.notes
    if (imported := read_imported(coded)).made_by:
        is_waiting = coded.uncoded.any(axis="columns") & coded.answers.index.isin(list(imported.made_by), "question")
        scores = imported.scores.dropna(axis="columns", how="all")[is_waiting]
        parts.append((by_doubt(coded, scores), imported_quality(coded, imported)))
    ranked, quality = map(pd.concat, zip(*parts, strict=True))
    return Suggestions(ranked.reset_index(), quality.reset_index(drop=True), coded.wave.generated, notes)


def _with_codes(coded: CodedWave) -> CodedWave:
    """The coding of the questions that have codes."""
    if not coded.codebook.codes:
        raise InputError(
            f"{coded.codebook.source}: has no codes yet. `altruism survey propose` drafts some to accept, and "
            "`altruism survey code add` adds your own."
        )
    coded = replace(coded, scheme={question: codes for question, codes in coded.scheme.items() if codes})
    coded.require_answers()
    return coded


def _learn(
    coded: CodedWave, encoder: StrPath | None, replace_imported: bool, progress: Progress
) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    """Store our own suggestions. Gives the ranked uncoded answers with the quality, unless all are left to imports."""
    imported = {} if replace_imported else read_imported(coded).made_by
    ours = {name: codes for name, codes in coded.scheme.items() if name not in imported and coded.asked(name).any()}
    if not ours and encoder:
        raise InputError(f"Wave {coded.wave.name!r} has imported codes. To suggest anew, add --replace-imported.")
    if not ours or (imported and not encoder and missing_extra()):
        return []
    encode = load_encoder(encoder or study_encoder(coded), progress)
    results = []
    for names in dict.fromkeys(map(tuple, ours.values())):
        questions = [question for question, codes in ours.items() if tuple(codes) == names]
        asked = coded.answers.index.isin(questions, "question")
        marks, codes = coded.final.loc[asked, list(names)], list(map(coded.codebook.find, names))
        *tables, chosen = _suggest(coded.answers["text"][asked], marks, codes, encode, coded.study.seed)
        # Marks made while suggestions were shown would overstate their quality.
        quality = quality_of(marks.mask(coded.aided.loc[asked, list(names)]), chosen)
        results.append((*tables, quality.assign(questions="|".join(questions))))
    scores, suggested, quality = map(pd.concat, zip(*results, strict=True))
    suggested = suggested.join(coded.answers["text"])
    waiting = coded.uncoded.any(axis="columns").reindex(suggested.index)
    ranked = _most_worthwhile_first(suggested[waiting])
    with locked(coded.study.folder):
        write_scores(coded, pd.concat([ranked, suggested[~waiting]])["codes"], scores, replace_imported)
    return [(ranked[["codes", "doubt"]], quality)]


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


def _most_worthwhile_first(suggested: pd.DataFrame) -> pd.DataFrame:
    """By doubt, except that a repeat of an earlier text teaches nothing new and goes last."""
    ranked = suggested.sort_values("doubt", ascending=False, kind="stable")
    return ranked.iloc[np.argsort(ranked["text"].str.lower().duplicated().to_numpy(), kind="stable")]
