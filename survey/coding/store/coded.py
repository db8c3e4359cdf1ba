"""A wave's text answers, joined with the codebook and the marks made so far."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ....data.errors import InputError, find_name, listing, name_key
from ....data.study import Study, StudySource, open_study
from ...codebook import CODES_FILE, Code, Codebook, read_codebook
from ...intake.reading import read_downloads
from ...intake.responses import Responses
from ...intake.wave import Wave
from ...intake.waves import load_wave, load_waves
from ...settings import SurveySettings
from ...settings.coding import Coding
from .marks import ADJUDICATED, AIDED, VERSION, each_distinct, read_marks
from .merged_codes import marks_by_code
from .originals import fingerprints, original_fingerprints
from .rulings import settle

WaveSource = Wave | str | None


@dataclass(frozen=True, eq=False)
class CodedWave:
    """`scheme` gives each question that is coded the names of its codes; `stored` is all of `codes.csv`.

    Every table here but `stored` is about the wave's own answers, and indexed by pseudonym and question.
    """

    study: Study
    settings: Coding
    wave: Wave
    codebook: Codebook
    scheme: Mapping[str, Sequence[str]]
    stored: pd.DataFrame

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The `text` and `response` id of each answer, question by question."""
        asked = self.wave.texts[list(self.scheme)]
        columns, rows = np.nonzero(asked.notna().to_numpy().T)
        answers = pd.DataFrame(
            {
                "respondent": asked.index[rows],
                "question": asked.columns[columns],
                "text": asked.to_numpy()[rows, columns],
            },
            dtype="str",
        )
        answers["response"] = self.response_of(answers["respondent"])
        return answers.set_index(["respondent", "question"])

    def response_of(self, respondents: pd.Series) -> pd.Series:
        return self.wave.response_ids.reindex(respondents).astype("str").set_axis(respondents.index)

    @cached_property
    def applies(self) -> pd.DataFrame:
        """Whether each code in use is one of each answer's."""
        names = [name for name in self.codebook.names if any(name in codes for codes in self.scheme.values())]
        questions = self.answers.index.get_level_values("question")
        applies = {name: questions.isin([q for q, codes in self.scheme.items() if name in codes]) for name in names}
        return pd.DataFrame(applies, index=self.answers.index, dtype=bool).rename_axis(columns="code")

    @cached_property
    def responses(self) -> Responses:
        """The download, for comparing marks with the texts that they were made on."""
        return read_downloads(self.study, self.wave.name).responses[-1]

    @cached_property
    def current(self) -> pd.DataFrame:
        """The stored marks, except those made on a text that a later download has changed."""
        tied = self.stored[self.stored["fingerprint"] != ""]
        rows = self.rows_in(tied)
        tied, (marked, places) = tied[rows >= 0], np.unique(rows[rows >= 0], return_inverse=True)
        # Most answers are shown as they were typed, which spares reading the download again.
        shown = fingerprints(self.answers["text"].iloc[marked].tolist())[places]
        if (doubtful := tied[tied["fingerprint"] != shown]).empty:
            return self.stored
        changed = doubtful["fingerprint"] != original_fingerprints(self.responses, doubtful)
        return self.stored.drop(doubtful.index[changed])

    @cached_property
    def marks(self) -> pd.DataFrame:
        """The marks that count, with the `row` of their answer and the `column` of their code in `applies`."""
        return self._placed(marks_by_code(self.current, self.codebook, self.settings.rule, self.is_meant))

    @property
    def uncounted(self) -> int:
        """How many stored marks are not counted, as their answer or code is not analysed or their text changed."""
        names = {member.stored_as: code.name for code in self.codebook for member in code.family}
        deleted = self.current["code"].isin([part.stored_as for code in self.codebook.deleted for part in code.family])
        counted = self._placed(self.current.assign(code=self.current["code"].map(names)))
        return len(self.stored) - len(counted) - int(deleted.sum()) - len(self.left_by_merges)

    @cached_property
    def left_by_merges(self) -> pd.DataFrame:
        """The marks on merged codes whose merge has been undone."""
        known = {member.stored_as for code in (*self.codebook, *self.codebook.deleted) for member in code.family}
        return self.current[~self.current["code"].isin(known)]

    def _placed(self, marks: pd.DataFrame) -> pd.DataFrame:
        marks = marks.assign(row=self.rows_in(marks), column=self.applies.columns.get_indexer(pd.Index(marks["code"])))
        marks = marks[(marks["row"] >= 0) & (marks["column"] >= 0)]
        return marks[self.applies.to_numpy(bool)[marks["row"], marks["column"]]]

    def is_meant(self, code: Code, questions: pd.Series) -> pd.Series:
        return questions.isin(list(map(self.wave.present_name, code.questions))) | (not code.questions)

    @cached_property
    def by_coder(self) -> pd.DataFrame:
        """A column for each coder, and a row for each marked cell: a `row` and a `column` of `applies`."""
        return marks_by_coder(self.marks)

    @cached_property
    def _settled(self) -> pd.Series:
        return self._settle(self.by_coder)

    def _settle(self, by_coder: pd.DataFrame) -> pd.Series:
        """Final values. A ruling that needs review counts only if the coders now agree with it."""
        settled = settle(by_coder, self.settings.rule)
        cells = pd.MultiIndex.from_frame(self.marks.loc[self.marks["review"], ["row", "column"]])
        agreed = settle(by_coder.loc[cells].drop(columns=ADJUDICATED, errors="ignore"), self.settings.rule)
        settled.loc[cells] = agreed.where(agreed == settled.loc[cells])
        return settled

    @cached_property
    def final(self) -> pd.DataFrame:
        """1.0, 0.0, or NaN where a code is not marked, is unresolved or does not apply."""
        return self._spread(self._settled)

    @cached_property
    def unresolved(self) -> pd.DataFrame:
        return self._spread(self._settled.isna().astype(float)) == 1

    @cached_property
    def blind(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """`final` and `unresolved` for a sample, where marks made with machine help never dispute or outvote others."""
        marks = self.marks
        is_aided = marks["picked"].isin(AIDED) & (marks["coder"] != ADJUDICATED)
        is_outranked = is_aided & ~self.aided.to_numpy(bool)[marks["row"], marks["column"]]
        if not is_outranked.any():
            return self.final, self.unresolved
        settled = self._settle(marks_by_coder(marks[~is_outranked]))
        return self._spread(settled), self._spread(settled.isna().astype(float)) == 1

    def has(self, respondent: str, question: str, code: str) -> bool:
        """Whether this is an answer of the wave, and its final code is 1."""
        return code in self.final and self.final[code].get((respondent, self.wave.present_name(question))) == 1

    @cached_property
    def uncoded(self) -> pd.DataFrame:
        return self.applies & self.final.isna() & ~self.unresolved

    def known_coder(self, name: str) -> str:
        """The coder's name as `codes.csv` already spells it."""
        coders = [ADJUDICATED, *self.stored["coder"].unique()]
        return next((coder for coder in coders if name_key(coder) == name_key(name)), name.strip())

    @cached_property
    def aided(self) -> pd.DataFrame:
        """Where a code has marks, but only such as were made in bulk or beside a suggestion."""
        marks = self.marks[self.marks["coder"] != ADJUDICATED]
        aided = marks["picked"].isin(AIDED)
        return self._laid_out(marks[aided]).notna() & self._laid_out(marks[~aided]).isna()

    def marks_of(self, coder: str, aided: bool = True) -> pd.DataFrame:
        """Her marks, with or without the `aided` ones, and without rulings that are up for review."""
        marks = self.marks[(self.marks["coder"] == coder) & ~self.marks["review"]]
        return self._laid_out(marks if aided else marks[~marks["picked"].isin(AIDED)])

    def _laid_out(self, marks: pd.DataFrame) -> pd.DataFrame:
        return self._spread(marks.set_index(["row", "column"])["value"])

    def _spread(self, cells: pd.Series) -> pd.DataFrame:
        """Reshape values from the index of `by_coder` to the rows and columns of `applies`."""
        values = np.full(self.applies.shape, np.nan)
        values[cell_positions(cells.index)] = cells.to_numpy(float)
        return pd.DataFrame(values, self.applies.index, self.applies.columns)

    def rows_in(self, stored: pd.DataFrame) -> np.ndarray:
        """The position among `answers` of each `response` and `question`, or -1 for one that is not analysed."""
        key = ["response", "question"]
        ours = pd.MultiIndex.from_frame(self.answers.reset_index()[key])
        questions = each_distinct(stored["question"], self.wave.present_name)
        return ours.get_indexer(pd.MultiIndex.from_arrays([stored["response"], questions]))

    def asked(self, question: str) -> np.ndarray:
        return self.answers.index.get_level_values("question") == question

    def require_answers(self) -> None:
        """Stop before any coding starts from a codebook that misspells a question, or with nothing to read."""
        asked, present = self.wave.released, self.wave.present_name
        if elsewhere := [(code, q) for code in self.codebook for q in code.questions if present(q) not in asked]:
            known = all_questions(self.study)
            for code, question in elsewhere:
                find_name("question", question, known, f"{self.codebook.source}, code {code.name!r}")
        if self.answers.empty:
            typed = [
                name
                for name in asked
                if name not in self.wave.questions or not self.wave.questions[name].kind.can_be_counted
            ]
            raise InputError(
                f"Wave {self.wave.name!r} has no answer to a question that is being coded. Name one with --question, "
                f"or in the column 'questions' of {self.codebook.source}."
                + (f" People typed answers to {listing(typed)}." if typed else "")
            )


def marks_by_coder(marks: pd.DataFrame) -> pd.DataFrame:
    return marks.pivot(index=["row", "column"], columns="coder", values="value")


def cell_positions(cells: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the columns in an index like that of `CodedWave.by_coder`."""
    return cells.get_level_values("row").to_numpy(int), cells.get_level_values("column").to_numpy(int)


def all_questions(study: Study) -> list[str]:
    return list(dict.fromkeys(name for wave in load_waves(study) for name in wave.released))


def open_coding(source: StudySource, wave: WaveSource = None, questions: Collection[str] = ()) -> CodedWave:
    """A wave's coding. `questions` are being coded too, besides those that the codebook or any mark names."""
    study = open_study(source)
    if not isinstance(wave, Wave):
        wave = load_wave(study, wave, release=questions)
    elif not set(map(wave.present_name, questions)) <= set(wave.texts):
        wave = load_wave(study, wave.name, release=questions)
    return with_codeless_questions(coding_of(study, wave, read_codebook(study)))


def with_codeless_questions(coded: CodedWave) -> CodedWave:
    """Coders also get the questions that are being coded and have no code yet."""
    return replace(coded, scheme={name: coded.scheme.get(name, []) for name in map(str, coded.wave.texts)})


def coding_of(study: Study, wave: Wave, codebook: Codebook) -> CodedWave:
    settings = study.section("survey", SurveySettings).coding
    stored = read_marks(wave.folder, codebook)
    spellings = stored["question"].nunique()
    stored["question"] = each_distinct(stored["question"], wave.present_name)
    if stored["question"].nunique() < spellings:  # marks made since a question was renamed revise the earlier ones
        stored = stored.drop_duplicates(VERSION, keep="last")
    _refuse_stranded(stored, wave)
    return CodedWave(study, settings, wave, codebook, _scheme(wave, codebook), stored)


def _refuse_stranded(marks: pd.DataFrame, wave: Wave) -> None:
    """Refuse marks on a question that this wave does not have, as they would be silently ignored."""
    stranded = marks[~marks["question"].isin([*wave.questions, *wave.unavailable])]
    if len(stranded) and len(stranded := stranded[stranded["response"].isin(wave.response_ids)]):
        raise InputError(
            f"{wave.folder / CODES_FILE}: has marks for {stranded['question'].iloc[0]!r}, which is not a question of "
            "this wave. If you renamed the question, add its old name to its `column` in study.toml; "
            "if it is gone for good, delete those rows."
        )


def _scheme(wave: Wave, codebook: Codebook) -> dict[str, list[str]]:
    reach = {code.name: set(map(wave.present_name, code.questions)) or set(wave.texts) for code in codebook}
    scheme = {question: [code for code in reach if question in reach[code]] for question in map(str, wave.texts)}
    return {question: codes for question, codes in scheme.items() if codes}


def final_codes(study: StudySource = None, wave: WaveSource = None) -> pd.DataFrame:
    """Give each respondent's final codes. Suggestions are never among them.

    Args:
        study, wave: See `altruism.survey`.

    Returns:
        A DataFrame, indexed by pseudonym, with a column for each (question, code). A cell is 1.0 or 0.0, or NaN where
        nobody coded it or a disagreement is unresolved.

    Example:
        >>> final_codes()["others_interact_example"].sum().to_dict()
        {'creators': 16.0, 'charity': 6.0}
    """
    return codes_by_respondent(open_coding(study, wave))


def codes_by_respondent(coded: CodedWave) -> pd.DataFrame:
    columns = {
        (question, code): coded.final[code][coded.asked(question)].droplevel("question")
        for question, codes in coded.scheme.items()
        for code in codes
    }
    names = pd.MultiIndex.from_tuples(list(columns), names=["question", "code"])
    return pd.DataFrame(columns, index=coded.wave.respondents, columns=names, dtype=float)
