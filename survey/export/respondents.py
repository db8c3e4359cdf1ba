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
from ...data.study import StudySource
from ...data.tables import distinct_names
from ..coding.coded import CodedWave, codes_by_respondent
from ..estimates.variables import Variables, load_variables
from ..estimates.variates import variate_of
from ..intake.wave import OTHER_ANSWERS, Wave, held_back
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


def respondent_data(study: StudySource = None, wave: str | None = None, *, wide: bool = False) -> RespondentData:
    """Every wave's analysed respondents, or one wave's, under their pseudonyms.

    A question with several answers becomes a 0/1 column for each choice, as does each code; a blank there
    means not answered or not coded. A panel has a row for each person and wave, or if `wide` one for each person.
    """
    loaded = load_variables(study, wave)[-1 if wave else 0 :]
    waves = [each.wave for each in loaded]
    if wide and waves[-1].persons is None:
        raise InputError("A wide export has a row for each person of a panel. Set `panel = true` under [survey].")
    generated = any(wave.generated for wave in waves)
    variables: dict[str, Variable] = {}
    frames = []
    for each in loaded:
        columns = {}
        for variable, values in [
            *_about(each, generated),
            *_answers(each.wave, each.weight_column),
            *_codes(each.coding),
        ]:
            while variable.name in columns:
                variable = dataclasses.replace(variable, name=f"{variable.name}_")
            variables[variable.name] = variables.get(variable.name, variable).joined(variable)
            columns[variable.name] = values
        frames.append(pd.DataFrame(columns, index=each.wave.answers.index))
    if wide:
        data, variables = _side_by_side(dict(zip((each.name for each in waves), frames, strict=True)), variables)
    else:
        data = pd.concat(frames, ignore_index=True)
    dictionary = pd.DataFrame(
        [(v.name, v.label, v.kind, " | ".join(v.choices)) for v in variables.values()],
        columns=["variable", "label", "type", "values"],
    )
    withheld = tuple(dict.fromkeys(column for each in waves for column in each.withheld))
    lacking = held_back(
        {name: state for each in waves for name, state in each.released.items() if state != "yes"}, withheld
    )
    return RespondentData(data, dictionary, withheld, generated, tuple(variables.values()), lacking)


def _side_by_side(
    waves: dict[str, pd.DataFrame], variables: dict[str, Variable]
) -> tuple[pd.DataFrame, dict[str, Variable]]:
    """A row for each person, with each wave's columns under names that end in the wave's."""
    described, frames = {"person": variables["person"]}, []
    for wave, frame in waves.items():
        frame = frame.set_index("person").drop(columns="wave")
        names = distinct_names([*described, *(f"{name}_{slug(wave)}" for name in frame.columns)])[len(described) :]
        for name, old in zip(names, map(variables.__getitem__, frame.columns), strict=True):
            described[name] = dataclasses.replace(old, name=name, label=f"{old.label} (wave {wave})")
        frames.append(frame.set_axis(names, axis="columns"))
    return pd.concat(frames, axis="columns").copy().reset_index(), described


def _about(variables: Variables, generated: bool) -> Iterator[tuple[Variable, object]]:
    wave = variables.wave
    if wave.persons is not None:
        yield Variable("person", "Panel key, the same in every wave", "text"), wave.persons
    yield Variable("respondent", "Pseudonym", "text"), wave.answers.index
    yield Variable("wave", "Wave", "choice", (wave.name,)), wave.name
    if generated:
        source = "generated sample data" if wave.generated else "real"
        yield Variable("source", "Where the row comes from", "choice", (source,)), source
    yield Variable("seconds", "Completion time in seconds", "number"), wave.seconds
    if variables.weighting:
        label = "Weight, as supplied" if variables.weight_column else "Raking weight, 1 on average in each wave"
        yield Variable("weight", label, "number"), variables.weighting.weights


def _answers(wave: Wave, weight_column: str) -> Iterator[tuple[Variable, object]]:
    for name, question in wave.questions.items():
        if wave.released[name] == "summaries" or name == weight_column:
            continue
        if name in wave.texts and OTHER_ANSWERS in question.choices:
            yield Variable(name, question.text, "text"), wave.texts[name]
        elif question.kind == "multiple":
            boxes = variate_of(dataclasses.replace(question, apart=()), wave.answers[name])
            for choice in boxes.choices:
                yield (
                    Variable(f"{name}_{slug(choice)}", f"{question.text} - {choice}", "0/1"),
                    pd.array(boxes.gave(choice), "Int8"),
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
