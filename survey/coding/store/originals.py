"""Fingerprints of the answers' original texts, which show whether an answer changed after it was coded.

What a wave shows of an answer depends on which contact details this release removes. The original does not.
"""

import hashlib
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ....data.errors import name_key
from ...intake.responses import Responses

_PREFIX = "t"
"""Keeps a spreadsheet from taking a fingerprint for a number."""


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    """A short hash of each text, whatever its spacing."""
    plain = (unicodedata.normalize("NFC", "".join(text.split())) for text in texts)
    return np.array([_PREFIX + hashlib.blake2s(text.encode(), digest_size=5).hexdigest() for text in plain], object)


def original_texts(responses: Responses, answers: pd.DataFrame) -> pd.Series:
    """The text of each `response` and `question`, or NaN where the download has no such answer."""
    texts = pd.Series(np.nan, answers.index, "str")
    for question, asked in answers.groupby("question"):
        if name := _present_name(responses, str(question)):
            columns = responses.decision(name).parts or [responses.sources.columns[name]]
            first, *others = map(responses.export.cells.series, columns)
            written = sum(others, first).set_axis(responses.ids)
            texts.loc[asked.index] = written[~written.index.duplicated()].reindex(asked["response"]).array
    return texts


def original_fingerprints(responses: Responses, marks: pd.DataFrame) -> np.ndarray:
    """The fingerprint of each mark's answer, or "" where the download has no such answer."""
    key = ["response", "question"]
    answers = marks[key].drop_duplicates(ignore_index=True)
    texts = original_texts(responses, answers)
    answers["fingerprint"] = np.where(texts.isna(), "", fingerprints(texts.fillna("").tolist()))
    return marks[key].merge(answers, "left", key)["fingerprint"].to_numpy()


def tied(marks: pd.DataFrame, responses: Responses) -> pd.DataFrame:
    """The marks, with each empty fingerprint filled in from this download."""
    loose, marks = (marks["fingerprint"] == "").to_numpy(), marks.copy()
    marks.loc[loose, "fingerprint"] = original_fingerprints(responses, marks[loose])
    return marks


def outdated_by(marks: pd.DataFrame, before: Responses, later: Responses) -> np.ndarray:
    """Whether each mark was made on an answer in `before` whose text is different in the `later` download."""
    old, new = original_fingerprints(before, marks), original_fingerprints(later, marks)
    made_on = marks["fingerprint"].to_numpy()
    was_current = (old != "") & ((made_on == old) | (made_on == ""))
    return was_current & (old != new)


def _present_name(responses: Responses, question: str) -> str | None:
    columns = responses.sources.columns
    if question in columns:
        return question
    declared = {name: settings.column for name, settings in responses.settings.question.items()}
    spellings = {name: [name, column, *declared.get(name, ())] for name, column in columns.items()}
    return next((name for name in columns if name_key(question) in map(name_key, spellings[name])), None)
