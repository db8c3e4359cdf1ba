"""A table of someone else's machine codes, in any usual layout, as a score for each answer and code."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ....data.errors import InputError, find_name, listing, name_key, slug
from ....data.tables import Cells, TableSource, read_table
from ..store.coded import CodedWave
from .code_cells import NONE, CodeNames, chances_in

Blank = Literal["none", "uncoded"]

_ID = {"response": ("response id", "respondent id", "respondent", "pseudonym", "id")}
_QUESTION = {"question": ("question id",)}
_NAME_COLUMNS = ("codes?", "themes?", "categor(y|ies)", "topics?", "labels?", "suggested")
"""Headers over the names of codes, also as in `llm_codes` and `code_2`. The first that a table has is read."""
_VALUE_COLUMNS = ("value", "probability", "prob", "score", "applies", "present")
_CHANCE_AFFIX = re.compile(r"^(score of|score|probability|prob|p)[ _]|[ _](score|probability|prob)$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class MachineCodes:
    """`scores` are laid out as final codes are, with NaN where the table is silent. `notes` say what was not read."""

    source: str
    scores: pd.DataFrame
    notes: tuple[str, ...]


def read_machine_codes(
    coded: CodedWave, source: TableSource, question: str = "", blank: Blank | None = None, sheet: str | None = None
) -> MachineCodes:
    """Read a column for each code, a column of codes' names, or a row for each answer and code."""
    whole, names = read_table(source, _ID, _QUESTION, sheet=sheet), CodeNames(coded.codebook)
    if not len(whole.rows):
        raise InputError(f"{whole.source}: has a header and no rows. Save the machine's codes again.")
    whole.require_filled("response")
    responses = _responses(coded, whole)
    table, question = whole.take(responses.notna().to_numpy()), question and _question(coded, question, "")
    filled = [header for header in table.columns if any(table.distinct(header)[0])]
    by_code, listing_codes = _code_columns(coded, table, names), _name_columns(table.source, filled, names)
    if set(by_code).isdisjoint(filled):  # as in a coder's workbook to which the machine added a column
        by_code = {}
    _require_one_layout(coded, table, list(by_code), listing_codes)
    if by_code:
        said, read = _from_columns(table, by_code, blank), list(by_code)
    else:
        value = next((name for word in _VALUE_COLUMNS for name in table.columns if name_key(name) == word), None)
        said, read = _from_names(table, names, listing_codes, value, blank), [*listing_codes, value]
    said = said.assign(response=responses[said["line"]].array, question=_questions(coded, table, said, question))
    said = said[said["question"] == question] if question else said
    scores = _laid_out(coded, table, said)
    if listing_codes:
        _refuse_rival_lists(table, said)
        scores = _with_unlisted(coded, table, said, scores, blank, has_values=read[-1] is not None)
    if (scores := scores.where(coded.applies)).isna().all(axis=None):
        raise InputError(
            f"{table.source}: has no code for any answer to {listing([question] if question else coded.scheme)}."
        )
    return MachineCodes(table.source, scores, _notes(whole, responses, read))


def _responses(coded: CodedWave, table: Cells) -> pd.Series:
    """Each row's response id, or NaN for one that is not analysed. A row may give the id or the pseudonym."""
    ids = coded.response_of(coded.wave.respondents.to_series())
    known = dict(zip(ids.index, ids, strict=True)) | dict(zip(ids, ids, strict=True))
    if (responses := table.series("response").map(known)).isna().all():
        raise InputError(
            f"{table.source}: none of its ids is a response of wave {coded.wave.name!r}. Give each row the download's "
            f"response id or the pseudonym, such as {ids.index[0]!r}, or name another wave with --wave."
        )
    return responses


def _code_columns(coded: CodedWave, table: Cells, names: CodeNames) -> dict[str, tuple[str, str]]:
    """The columns that are named for a code, each with its code and the question that it names, if any."""
    exported = {name_key(f"{q}_{code}"): (q, code) for q, codes in coded.scheme.items() for code in codes}

    def meant(header: str) -> tuple[str, str] | None:
        code = names.get(header, table.source)
        return ("", code) if code else exported.get(name_key(header))

    headers = [header for header in table.columns if header not in (*_ID, *_QUESTION)]
    plain = {header: cell for header in headers if (cell := meant(header))}
    # Beside a column of 1 and 0, a second may be the machine's confidence in either.
    affixed = {header: meant(_CHANCE_AFFIX.sub("", header)) for header in headers if header not in plain}
    return plain | {header: cell for header, cell in affixed.items() if cell and cell not in plain.values()}


def _name_columns(source: str, headers: list[str], names: CodeNames) -> list[str]:
    headers = [header for header in headers if not names.get(header, source)]
    for word in _NAME_COLUMNS:
        found = [(header, re.fullmatch(rf"(\w+_)?{word}(?:_?\d+)?", slug(header))) for header in headers]
        if makers := {header: match[1] for header, match in found if match}:
            if len(set(makers.values())) > 1:
                raise InputError(f"{source}: the machine's codes could be in {listing(makers)}. Keep one of them.")
            return list(makers)
    return []


def _require_one_layout(coded: CodedWave, table: Cells, by_code: list[str], listing_codes: list[str]) -> None:
    if by_code and listing_codes:
        raise InputError(
            f"{table.source}: has codes both in {listing(listing_codes)} and in the columns {listing(by_code)}. "
            "Keep one or the other."
        )
    if not by_code and not listing_codes:
        raise InputError(
            f"{table.source}: has nothing in a column 'codes', or in one that is named for a code "
            f"({listing(coded.codebook.names)}). Rename the ones that hold codes among {listing(table.columns)}."
        )


def _from_columns(table: Cells, columns: dict[str, tuple[str, str]], blank: Blank | None) -> pd.DataFrame:
    """What each cell says: its `line`, `column`, `question`, `code` and `value`."""
    said = pd.concat(
        (
            pd.DataFrame({"line": table.rows, "column": header, "value": chances_in(table, header)}).assign(
                question=question, code=code
            )
            for header, (question, code) in columns.items()
        ),
        ignore_index=True,
    )
    return _with_blanks_settled(table, said, blank)


def _from_names(
    table: Cells, names: CodeNames, columns: list[str], value: str | None, blank: Blank | None
) -> pd.DataFrame:
    """As `_from_columns`. The code "" stands for an answer that has none."""
    listed = []
    for column in columns:
        cells = table.series(column)
        codes = {cell: names.listed_in(cell, table.place(row, column)) for row, cell in cells.drop_duplicates().items()}
        listed.append([codes[cell] for cell in cells.tolist()])
    values, said = chances_in(table, value) if value else np.ones(len(table.rows)), []
    for line, chance, *cells in zip(table.rows, values, *listed, strict=True):
        filled = [cell for cell in cells if cell is not None]
        given = [(line, value, code, chance) for code in sorted(set().union(*filled))]
        said += given or [(line, columns[0], "", 0 if filled else np.nan)]
    return _with_blanks_settled(table, pd.DataFrame(said, columns=["line", "column", "code", "value"]), blank).assign(
        question=""
    )


def _with_blanks_settled(table: Cells, said: pd.DataFrame, blank: Blank | None) -> pd.DataFrame:
    """A blank is "not coded" in a table that has another way to say "no". In any other it could be either."""
    blanks = said[said["value"].isna()]
    if blank is None and len(blanks) and not (said["value"] < 1).any():
        raise _unclear_blank(f"{table.place(*blanks[['line', 'column']].iloc[0])}: is blank")
    return said.fillna({"value": 0}) if blank == NONE else said


def _unclear_blank(what: str) -> InputError:
    return InputError(
        f"{what}, which could mean that the machine gave no code or that it skipped the answer. "
        "Say which with `--blank none` or `--blank uncoded`."
    )


def _question(coded: CodedWave, name: str, place: str) -> str:
    worded = [each for each in coded.scheme if name_key(coded.wave.questions[each].text) == name_key(name)]
    if len(worded) == 1 and name not in coded.scheme:
        return worded[0]
    return find_name("coded question", coded.wave.present_name(name), coded.scheme, place)


def _questions(coded: CodedWave, table: Cells, said: pd.DataFrame, named: str) -> pd.Series:
    """Each cell's question: its header's, its row's, the one that was `named`, or the only one that its codes fit."""
    is_open = said["question"] == ""
    if not is_open.any():
        return said["question"]
    if "question" in table.columns:
        table.require_filled("question")
        cells = table.series("question")
        meant = {
            cell: _question(coded, cell, table.place(row, "question")) for row, cell in cells.drop_duplicates().items()
        }
        return said["question"].mask(is_open, cells.map(meant)[said["line"]].to_numpy())
    codes = set(said["code"][is_open]) & set(coded.applies.columns)
    fitting = [name for name, own in coded.scheme.items() if codes <= set(own)]
    if not named and len(fitting) != 1:
        raise InputError(
            f"{table.source}: does not say which question was coded. Name one of {listing(fitting or coded.scheme)} "
            "with --question, or add a column 'question'."
        )
    return said["question"].mask(is_open, named or fitting[0])


def _laid_out(coded: CodedWave, table: Cells, said: pd.DataFrame) -> pd.DataFrame:
    """Each answer's values. Where several names in one row are now one merged code, the highest counts."""
    cell = ["response", "question", "code"]
    values = said.dropna(subset="value").groupby([*cell, "line"], as_index=False, sort=False).agg({"value": "max"})
    first = values.groupby(cell)[["line", "value"]].transform("first")
    merged = [code.name for code in coded.codebook if code.parts]
    if (differs := (values["value"] != first["value"]) & ~values["code"].isin(merged)).any():
        again, earlier = values[differs].iloc[0], first["line"][differs].iloc[0]
        raise InputError(
            f"{table.place(again['line'])}: gives {again['code']!r} another value than row "
            f"{earlier} does for the same answer. Keep one of them."
        )
    rows, columns = coded.rows_in(values), coded.applies.columns.get_indexer(pd.Index(values["code"]))
    scores, is_known = np.full(coded.applies.shape, np.nan), (rows >= 0) & (columns >= 0)
    np.fmax.at(scores, (rows[is_known], columns[is_known]), values["value"].to_numpy()[is_known])
    return pd.DataFrame(scores, coded.applies.index, coded.applies.columns)


def _refuse_rival_lists(table: Cells, said: pd.DataFrame) -> None:
    """An answer's rows add up where each names one code. Two whole lists, as from two runs of a model, do not."""
    said, answer = said.dropna(subset="value"), ["response", "question"]
    lists = said.assign(code=said["code"] + "|").groupby([*answer, "line"], as_index=False).agg({"code": "sum"})
    if not (lists["code"].str.count(r"\|") > 1).any():
        lists["code"] = lists["code"] == "|"  # whether the row says "none"
    first = lists.groupby(answer)[["line", "code"]].transform("first")
    if (differs := lists["code"] != first["code"]).any():
        again, earlier = lists[differs].iloc[0], first["line"][differs].iloc[0]
        raise InputError(
            f"{table.place(again['line'])}: lists other codes than row {earlier} does for the "
            "same answer. Keep one of them."
        )


def _with_unlisted(
    coded: CodedWave, table: Cells, said: pd.DataFrame, scores: pd.DataFrame, blank: Blank | None, has_values: bool
) -> pd.DataFrame:
    """An answer that is listed does not have the codes that it is not listed with.

    With a row for each code that applies, an answer that has none may have no row at all.
    """
    answers = np.arange(len(scores))
    is_listed = np.isin(answers, coded.rows_in(said.dropna(subset="value")))
    is_absent = ~np.isin(answers, coded.rows_in(said)) & scores.index.isin(said["question"].unique(), "question")
    is_long = said.drop_duplicates(["response", "question", "line"]).duplicated(["response", "question"]).any()
    says_no = ((said["code"] == "") & said["value"].notna()).any() or (said["value"] < 0.5).any()
    if is_long and is_absent.any() and not says_no:
        if blank is None:
            raise _unclear_blank(f"{table.source}: has no row for {is_absent.sum():,} of the answers")
        is_listed |= is_absent & (blank == NONE)
    is_open = scores.isna().to_numpy() & is_listed[:, None]
    if has_values:  # a code that never comes up was not asked about, and a blank value says nothing
        is_open &= scores.columns.isin(said["code"])
        is_open &= _laid_out(coded, table, said[said["value"].isna()].assign(value=1.0)).isna().to_numpy()
    return scores.mask(is_open, 0)


def _notes(table: Cells, responses: pd.Series, read: list) -> tuple[str, ...]:
    notes = []
    if len(skipped := responses.index[responses.isna()]):
        notes.append(
            f"Rows left out, as their ids are excluded or unknown: {len(skipped):,}, the first in row {skipped[0]}."
        )
    if unread := [header for header in table.columns if header not in (*_ID, *_QUESTION, *read)]:
        notes.append(f"Columns that were not read: {listing(unread)}.")
    return tuple(notes)
