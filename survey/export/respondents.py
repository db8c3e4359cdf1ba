"""Respondent-level data for other tools: answers, codes and weights, with a dictionary and no identifiers."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from ...data.errors import InputError, slug
from ...data.files import StrPath, write_bytes
from ...data.files.formulas import FORMULA_START
from ...data.files.workbooks import new_workbook, write_frame
from ...data.results import SAMPLE_NOTICE, Result
from ...data.study import StudySource, open_study
from ..codebook import read_codebook
from ..coding.coded import CodedWave, codes_by_respondent, coding_of
from ..estimates.raking import Raking, rake
from ..estimates.shares import picks
from ..intake.wave import OTHER_ANSWERS, Wave, held_back
from ..intake.waves import load_wave, load_waves
from ..settings import SurveySettings
from ..settings.estimates import WeightSettings
from .spss import write_sav
from .variable import Variable


@dataclass(frozen=True, eq=False)
class RespondentData(Result):
    """`data` has a row for each analysed respondent, and `dictionary` a row for each of its columns.

    `held_back` says in a line what the data lacks, and `withheld` lists the identifying columns among that.
    """

    data: pd.DataFrame
    dictionary: pd.DataFrame
    withheld: tuple[str, ...]
    generated: bool
    variables: tuple[Variable, ...] = field(repr=False)
    held_back: str = ""

    def write(self, path: StrPath) -> list[Path]:
        """Write .xlsx, .sav, or .csv with `NAME-dictionary.csv` beside it. Returns the files written."""
        path = Path(path)
        match path.suffix.lower():
            case ".xlsx":
                self._write_workbook(path)
            case ".sav":
                write_sav(path, self.data, self.variables, SAMPLE_NOTICE if self.generated else "", self.held_back)
            case ".csv":
                beside = path.with_stem(f"{path.stem}-dictionary")
                write_bytes(path, _csv(self.data))
                write_bytes(beside, _csv(self._noted_dictionary))
                return [path, beside]
            case _:
                raise InputError(f"{path}: name a file that ends in .xlsx, .csv or .sav.")
        return [path]

    @property
    def _noted_dictionary(self) -> pd.DataFrame:
        note = pd.DataFrame({"variable": ["(note)"], "label": [self.held_back]})
        return pd.concat([self.dictionary, note], ignore_index=True).fillna("") if self.held_back else self.dictionary

    def _write_workbook(self, path: Path) -> None:
        with new_workbook(path) as book:
            write_frame(book, "Generated sample data" if self.generated else "Respondents", self.data)
            write_frame(book, "Dictionary", self._noted_dictionary)


def respondent_data(study: StudySource = None, wave: str | None = None) -> RespondentData:
    """Every wave's analysed respondents, or one wave's, under their pseudonyms.

    A question with several answers becomes a 0/1 column for each choice, as does each code; a blank there
    means not answered or not coded.
    """
    study = open_study(study)
    waves = [load_wave(study, wave)] if wave else load_waves(study)
    generated = any(wave.generated for wave in waves)
    codebook, weights = read_codebook(study), study.section("survey", SurveySettings).weights
    variables: dict[str, Variable] = {}
    frames = []
    for each in waves:
        columns = {}
        for variable, values in [
            *_about(each, weights, generated),
            *_answers(each),
            *_codes(coding_of(study, each, codebook)),
        ]:
            while variable.name in columns:
                variable = dataclasses.replace(variable, name=f"{variable.name}_")
            variables[variable.name] = variables.get(variable.name, variable).joined(variable)
            columns[variable.name] = values
        frames.append(pd.DataFrame(columns, index=each.answers.index))
    dictionary = pd.DataFrame(
        [(v.name, v.label, v.kind, " | ".join(v.choices)) for v in variables.values()],
        columns=["variable", "label", "type", "values"],
    )
    withheld = tuple(dict.fromkeys(column for each in waves for column in each.withheld))
    lacking = held_back(
        {name: state for each in waves for name, state in each.released.items() if state != "yes"}, withheld
    )
    data = pd.concat(frames, ignore_index=True)
    return RespondentData(data, dictionary, withheld, generated, tuple(variables.values()), lacking)


def _about(wave: Wave, margins: WeightSettings | None, generated: bool) -> Iterator[tuple[Variable, object]]:
    yield Variable("respondent", "Pseudonym", "text"), wave.answers.index
    yield Variable("wave", "Wave", "choice", (wave.name,)), wave.name
    if generated:
        source = "generated sample data" if wave.generated else "real"
        yield Variable("source", "Where the row comes from", "choice", (source,)), source
    yield Variable("seconds", "Completion time in seconds", "number"), wave.seconds
    if margins and isinstance(raking := rake(wave, margins), Raking):
        yield Variable("weight", "Raking weight, 1 on average in each wave", "number"), raking.weights


def _answers(wave: Wave) -> Iterator[tuple[Variable, object]]:
    for name, question in wave.questions.items():
        if wave.released[name] == "summaries":
            continue
        if name in wave.texts and OTHER_ANSWERS in question.choices:
            yield Variable(name, question.text, "text"), wave.texts[name]
        elif question.kind == "multiple":
            for choice, ticks in picks(question, wave.answers[name]).items():
                yield (
                    Variable(f"{name}_{slug(str(choice))}", f"{question.text} - {choice}", "0/1"),
                    ticks.astype("Int8"),
                )
        else:
            kind = "number" if question.kind == "number" else "text" if question.kind == "text" else "choice"
            ordered = question.kind in ("ordinal", "rank")
            yield Variable(name, question.text, kind, question.choices, question.codes, ordered), wave.answers[name]
        # A blank alone cannot tell a skipped question from one that was never shown.
        if (wave.shown[name] != wave.answers[name].notna()).any() and not wave.shown[name].all():
            yield Variable(f"{name}_shown", f"Was shown: {question.text}", "0/1"), wave.shown[name].astype("Int8")


def _codes(coded: CodedWave) -> Iterator[tuple[Variable, object]]:
    codes = codes_by_respondent(coded)
    for question, code in codes.columns.tolist():
        label = f"Code: {coded.codebook.find(code).label} ({coded.wave.questions[question].text})"
        yield Variable(f"{question}_{code}", label, "0/1"), codes[question, code].astype("Int8")


def _csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs for accents, and an apostrophe before what it would run as a formula."""
    header = _defused(pd.Series(frame.columns)).tolist()
    defused = frame.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else _defused(column))
    return defused.to_csv(index=False, header=header, lineterminator="\n").encode("utf-8-sig")


def _defused(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    return text.mask(text.str.match(FORMULA_START), "'" + text)
