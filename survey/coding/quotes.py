"""The answers that the analyst picked for the report, in the respondents' own words."""

import re
from collections.abc import Callable, Sequence

import pandas as pd

from ...data.errors import InputError
from ..intake.wave import Wave
from ..settings.coding import QuoteSettings
from .coded import CodedWave


def picked_quotes(coded: CodedWave, waves: Callable[[], Sequence[Wave]]) -> pd.DataFrame:
    """The quotes from this wave. One from another wave, or from a respondent since excluded, is left out."""
    rows = []
    for number, quote in enumerate(coded.settings.quote, 1):
        place = f"{coded.study.file}, survey.coding.quote[{number}]"
        if quote.respondent in coded.wave.answers.index:
            rows.append(_quoted(coded, quote, place))
        elif not any(quote.respondent in wave.response_ids.index for wave in waves()):
            raise InputError(f"{place}: no respondent is called {quote.respondent!r}. Copy the id from a workbook.")
    return pd.DataFrame(rows, columns=["respondent", "question", "code", "text"], dtype="str")


def _quoted(coded: CodedWave, quote: QuoteSettings, place: str) -> tuple[str, str, str, str]:
    question = coded.wave.question(quote.question).name
    answer = (coded.wave.texts if question in coded.wave.texts else coded.wave.answers).at[quote.respondent, question]
    if not isinstance(answer, str):
        raise InputError(f"{place}: {quote.respondent} wrote no answer to {question!r}.")
    rest = " ".join(answer.split())
    for words in re.split(r"\[?(?:\.\.\.|…)\]?", quote.excerpt):
        if words := " ".join(words.split()):
            _, found, rest = rest.partition(words)
            if not found:
                raise InputError(f"{place}: the answer does not say {words!r} there. Copy its words exactly.")
    code = coded.codebook.find(quote.code, place).name if quote.code else ""
    return quote.respondent, question, code, quote.excerpt or answer
