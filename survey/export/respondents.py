"""Respondent-level data for other tools: answers, codes and weights, with a dictionary and no identifiers."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from ...data.errors import InputError, find_name
from ...data.files import StrPath, write_bytes
from ...data.files.workbooks import new_workbook, write_frame
from ...data.results import SAMPLE_NOTICE, Result
from ...data.study import StudySource
from ...data.study.outputs import headed, writing_outputs
from ...data.tables import open_tables
from ..estimates.sources.waves import load_variables
from ..intake.pseudonyms import PSEUDONYM
from .collecting import collected
from .dataset import Dataset
from .delimited import csv_bytes
from .documentation import codebook_of, dictionary_of, with_note
from .held_back import held_back_from, withheld_from
from .parquet import write_parquet
from .spss import write_sav
from .stata import stata_names, write_dta
from .variable import Variable

_USUAL_VALUES = {".xlsx": "labels", ".csv": "labels", ".parquet": "labels", ".sav": "codes", ".dta": "codes"}


@dataclass(frozen=True, eq=False)
class RespondentData(Result):
    """`data` has a row for each analysed respondent, and `dictionary` a row for each of its columns.

    `held_back` says in a line what the data lacks, and `withheld` lists the identifying columns among that.
    """

    data: pd.DataFrame
    dictionary: pd.DataFrame
    withheld: tuple[str, ...]
    generated: bool
    dataset: Dataset = field(repr=False)
    held_back: str = ""

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(self.dataset.variables.values())

    @cached_property
    def codebook(self) -> pd.DataFrame:
        """To deposit with the data: each variable's wording and base, and each answer's code and frequency."""
        return codebook_of(self.dataset.for_codes())

    def write(self, path: StrPath, values: str | None = None) -> list[Path]:
        """Write .xlsx, .csv, .parquet, .sav or .dta, with choices as their "labels" or their "codes" for `values`.

        SPSS and Stata get codes by default. A .csv or .dta has `NAME-dictionary.csv` beside it. Returns the files.
        """
        path, suffix = Path(path), Path(path).suffix.lower()
        if suffix not in _USUAL_VALUES:
            raise InputError(f"{path}: name a file that ends in .xlsx, .csv, .parquet, .sav or .dta.")
        as_codes = find_name("kind of values", values or _USUAL_VALUES[suffix], ["codes", "labels"]) == "codes"
        beside = [dictionary_beside(path)] if suffix in (".csv", ".dta") else []
        dataset = self.dataset.for_codes() if as_codes else self.dataset
        dictionary = dictionary_of(dataset)
        label = SAMPLE_NOTICE if self.generated else ""
        with writing_outputs({path: _is_export} | dict.fromkeys(beside, headed("variable", "label", "type", "values"))):
            match suffix:
                case ".xlsx":
                    with new_workbook(path) as book:
                        name = "Generated sample data" if self.generated else "Respondents"
                        write_frame(book, name, dataset.coded() if as_codes else self.data)
                        write_frame(book, "Dictionary", with_note(dictionary, self.held_back))
                        write_frame(book, "Codebook", self.codebook)
                case ".csv":
                    write_bytes(path, csv_bytes(dataset.coded() if as_codes else self.data))
                case ".parquet":
                    write_parquet(path, dataset, as_codes, self._note)
                case ".sav":
                    write_sav(path, dataset if as_codes else dataset.as_texts(), label, self.held_back)
                case ".dta":
                    write_dta(path, dataset if as_codes else dataset.as_texts(), label or self.held_back)
                    dictionary = dictionary.assign(stata_name=stata_names(list(dataset.variables)))
            for file in beside:
                write_bytes(file, csv_bytes(with_note(dictionary, self.held_back)))
        return [path, *beside]

    def write_codebook(self, path: StrPath) -> Path:
        """Write the `codebook` alone, as .xlsx or .csv."""
        path, codebook = Path(path), with_note(self.codebook, self._note)
        with writing_outputs({path: headed("variable", "label", "type", "measure")}):
            match path.suffix.lower():
                case ".xlsx":
                    with new_workbook(path) as book:
                        write_frame(book, "Codebook", codebook)
                case ".csv":
                    write_bytes(path, csv_bytes(codebook))
                case _:
                    raise InputError(f"{path}: name a codebook that ends in .xlsx or .csv.")
        return path

    @property
    def _note(self) -> str:
        return f"{SAMPLE_NOTICE if self.generated else ''} {self.held_back}".strip()


def _is_export(path: Path) -> bool:
    """Whether we wrote this file. A download may have a column "respondent" too, but not our pseudonyms."""
    name, *values = (row[0] for row in open_tables(path)[0].top.values())
    return name in ("respondent", "person") and all(map(PSEUDONYM.fullmatch, values))


def dictionary_beside(path: Path) -> Path:
    return path.with_name(f"{path.stem}-dictionary.csv")


def respondent_data(
    study: StudySource = None, wave: str | None = None, *, wide: bool = False, long: str = ""
) -> RespondentData:
    """Collect the answers, codes and weights of the analysed respondents, under their pseudonyms.

    A question with several answers becomes a 0/1 column for each choice, as does each code. A blank there means not
    answered or not coded.

    Args:
        study: See `altruism.survey`.
        wave: The name of one wave. By default, all waves.
        wide: In a panel, give a row for each person, in place of one for each person and wave.
        long: The name of some repeated measures of the study. Each of their occasions gets a row.

    Returns:
        A `RespondentData`, with the `data` and a `dictionary` of its columns.

    Example:
        >>> respondent_data().data["own_aware"].value_counts().to_dict()
        {'Yes': 92, 'No': 6, 'Unsure': 2}
    """
    if wide and long:
        raise InputError("An export is wide or long, and not both.")
    loaded = load_variables(study, wave)[-1 if wave else 0 :]
    waves = [each.wave for each in loaded]
    if wide and waves[-1].persons is None:
        raise InputError("A wide export has a row for each person of a panel. Set `panel = true` under [survey].")
    dataset, generated = collected(loaded, wide, long), any(wave.generated for wave in waves)
    return RespondentData(
        dataset.data, dictionary_of(dataset), withheld_from(waves), generated, dataset, held_back_from(waves)
    )
