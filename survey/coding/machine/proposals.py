"""A draft codebook for answers that have none, made on this machine."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ....data.errors import InputError
from ....data.files import StrPath, locked
from ....data.results import Progress, Result, no_progress
from ....data.study import CODEBOOK_FILE, StudySource, own_study
from ....data.study.outputs import guard_output
from ....data.tables import TableSource
from ...codebook import MACHINE_MADE, PROPOSALS_FILE, Code, Codebook, code_key, read_codebook, write_codebook
from ...csv_files import read_csv, write_csv, write_output
from ...intake.redaction import redacted
from ...questionnaire.rarity import COMMON
from ...settings.coding import DEFAULT_ENCODER
from ..store.coded import CodedWave, WaveSource
from ..store.selection import open_questions
from .code_cells import NONE
from .suggestions import check_out, load_encoder, read_texts, study_encoder

if TYPE_CHECKING:
    from .features import Encode

MOST_THEMES = 100
_ANSWERS_A_THEME = 6
"""With fewer, most themes would be too small to keep."""
_LABEL_WORDS, _DESCRIPTION_WORDS, _TYPICAL_ANSWERS = 3, 6, 3


@dataclass(frozen=True, eq=False)
class Proposal(Result):
    """Machine-made `themes`, largest first: `code`, `label`, the number of `answers`, their `share`, `typical` ones.

    `assigned` has each answer's `id` and `codes`. `codebook` holds the themes as `proposed`, with no answer's text.
    """

    themes: pd.DataFrame
    assigned: pd.DataFrame = field(repr=False)
    codebook: Codebook = field(repr=False)
    generated: bool = False


def propose_codes(
    answers: TableSource,
    out: StrPath | None = None,
    *,
    themes: int = 30,
    assigned: StrPath | None = None,
    encoder: StrPath | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Proposal:
    """Draft a codebook for a table of answers, by grouping them into themes. Needs the `suggest` extra.

    Args:
        answers: A table's path or a DataFrame, with the columns `id` and `text`.
        out: A CSV file to write the codebook to.
        themes: The most themes to propose.
        assigned: A CSV file to write each answer's `id` and `codes` to.
        encoder, progress: See `altruism.survey`.
        seed: The seed of the grouping.

    Returns:
        A `Proposal`, with the `themes` and the codes `assigned` to each answer.

    Example:
        >>> texts = load_wave().texts["others_avoid_example"].dropna()
        >>> answers = pd.DataFrame({"id": texts.index, "text": texts.to_numpy()})
        >>> proposal = propose_codes(answers, "codebook.csv", themes=3)  # doctest: +SKIP
    """
    _check(themes, out, assigned, answers)
    table = read_texts(answers)
    ids = table.series("id").tolist()
    given = pd.DataFrame({"id": ids, "person": ids, "text": redacted(table.series("text").tolist())}, dtype="str")
    encode = load_encoder(encoder or DEFAULT_ENCODER, progress)
    drafts, strengths = _drafts(given, themes, encode, seed, Codebook(table.source))
    return _delivered(given, drafts, strengths, out, assigned)


def propose_wave(
    study: StudySource,
    out: StrPath | None = None,
    *,
    wave: WaveSource = None,
    questions: Sequence[str] = (),
    themes: int = 30,
    assigned: StrPath | None = None,
    encoder: StrPath | None = None,
    progress: Progress = no_progress,
) -> Proposal:
    """Draft themes for a wave's text answers. Needs the `suggest` extra.

    The drafts replace earlier drafts for these questions in the study's codebook, whose codes stay as they are.
    `accept_themes` turns drafts into codes.

    Args:
        study, wave, encoder, progress: See `altruism.survey`.
        out: A CSV file to write the drafts to, in place of the study's codebook.
        questions: The questions whose answers are grouped. By default, all that are being coded.
        themes: The most themes to propose.
        assigned: A CSV file to write each answer's `id` and `codes` to. An `id` is a pseudonym, followed by the
            question if there are several.

    Returns:
        A `Proposal`, with the `themes` and the codes `assigned` to each answer.

    Example:
        >>> proposal = propose_wave(init_study("study"), themes=3)  # doctest: +SKIP
    """
    coded, questions = open_questions(study, wave, questions)
    if out is not None and Path(out).resolve() == (coded.study.folder / CODEBOOK_FILE).resolve():
        out = None
    if out is None:
        own_study(coded.study)
    _check(themes, out, assigned)
    given = coded.answers[coded.answers.index.isin(questions, "question")].reset_index()
    given["person"] = given["respondent"]
    given["id"] = given["respondent"] + (" " + given["question"] if len(questions) > 1 else "")
    others = tuple(draft for draft in coded.codebook.proposed if set(draft.questions).isdisjoint(questions))
    encode = load_encoder(encoder or study_encoder(coded), progress)
    drafts, strengths = _drafts(given, themes, encode, coded.study.seed, replace(coded.codebook, proposed=others))
    drafts = [replace(draft, questions=tuple(questions)) for draft in drafts]
    if out is None:
        _store(coded, given, strengths, (*others, *drafts))
    return replace(_delivered(given, drafts, strengths, out, assigned), generated=coded.wave.generated)


def proposed_rows(coded: CodedWave) -> dict[str, np.ndarray]:
    """The rows of the answers in each theme that was proposed, the most typical first."""
    if not (file := coded.wave.folder / PROPOSALS_FILE).exists():
        return {}
    members = read_csv(file, {"response": (), "question": (), "theme": ()}).frame()
    members = members.assign(row=coded.rows_in(members)).query("row >= 0")
    return {str(theme): rows.to_numpy() for theme, rows in members.groupby("theme")["row"]}


def _check(themes: int, out: StrPath | None, assigned: StrPath | None, *inputs: object) -> None:
    if not 1 <= themes <= MOST_THEMES:
        raise InputError(f"Ask for 1 to {MOST_THEMES} themes, not {themes}.")
    if assigned is not None:
        check_out(Path(assigned), out, *inputs)
    if out is not None and Path(out).suffix.lower() != ".csv":
        raise InputError(f"{out}: a codebook is written as CSV. End the name in .csv.")
    if out is not None:
        guard_output(out, lambda path: not read_codebook(path).codes)


def _drafts(
    answers: pd.DataFrame, themes: int, encode: "Encode", seed: int, beside: Codebook
) -> tuple[list[Code], pd.DataFrame]:
    """Themes with names that the codebook `beside` does not have, and each answer's strength in each."""
    from .features import features_of
    from .grouping import theme_strengths
    from .telling_words import telling_words

    written = answers[answers["text"] != ""]
    texts = written["text"].tolist()
    themes = min(themes, max(len(texts) // _ANSWERS_A_THEME, 2))
    strengths = theme_strengths(features_of(texts, [], encode), themes, seed) if texts else np.zeros((0, 0))
    sizes = (strengths > 0).sum(axis=0)
    kept = [theme for theme in np.argsort(-sizes, kind="stable") if sizes[theme] >= COMMON]
    if not kept:
        raise InputError(f"No theme is shared by {COMMON} of these {len(texts):,} answers. Write the codes by hand.")
    wording = telling_words(texts, written["person"].tolist(), strengths[:, kept], _DESCRIPTION_WORDS)
    taken = {NONE}.union(*(member.keys for code in (*beside, *beside.proposed) for member in code.family))
    drafts = []
    for words, size in zip(wording, sizes[kept], strict=True):
        name = _unused("_".join(words[:2]) or "theme", taken)
        taken.add(code_key(name))
        label = ", ".join(words[:_LABEL_WORDS]).capitalize() or name
        description = f"Is about: {', '.join(words)}." if words else ""
        drafts.append(Code(name, label, description, proposed=f"{MACHINE_MADE} from {size} answers"))
    by_name = pd.DataFrame(strengths[:, kept], written.index, [draft.name for draft in drafts])
    return drafts, by_name.reindex(answers.index, fill_value=0)


def _unused(name: str, taken: set[str]) -> str:
    names = [name, *(f"{name}_{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in names if code_key(name) not in taken)


def _members(strengths: pd.Series) -> pd.Index:
    return strengths[strengths > 0].sort_values(ascending=False, kind="stable").index


def _store(coded: CodedWave, answers: pd.DataFrame, strengths: pd.DataFrame, drafts: tuple[Code, ...]) -> None:
    members = [
        answers.loc[_members(strengths[name]), ["response", "question"]].assign(theme=name)
        for name in map(str, strengths)
    ]
    with locked(coded.study.folder):
        if (file := coded.wave.folder / PROPOSALS_FILE).exists():
            earlier = read_csv(file, {"theme": ()}).frame()
            members.append(earlier[~earlier["theme"].isin(strengths.columns)])
        write_csv(file, pd.concat(members))
        write_codebook(coded.study, replace(read_codebook(coded.study), proposed=drafts))


def _delivered(
    answers: pd.DataFrame, drafts: list[Code], strengths: pd.DataFrame, out: StrPath | None, assigned: StrPath | None
) -> Proposal:
    codebook, names = Codebook(str(out or "the proposal"), proposed=tuple(drafts)), strengths.columns.to_numpy()
    codes = answers[["id"]].assign(codes=["|".join(names[row]) or NONE for row in strengths.to_numpy() > 0])
    members = [answers["text"][_members(strengths[name])] for name in names]
    themes = codebook.tidy()[["code", "label"]].assign(
        answers=list(map(len, members)),
        share=[len(texts) / (answers["text"] != "").sum() for texts in members],
        typical=pd.Series([tuple(texts[~texts.str.lower().duplicated()].head(_TYPICAL_ANSWERS)) for texts in members]),
    )
    if out is not None:
        write_output(Path(out), codebook.tidy())
    if assigned is not None:
        write_output(Path(assigned), codes)
    return Proposal(themes, codes, codebook)
