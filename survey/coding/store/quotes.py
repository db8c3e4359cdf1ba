"""The answers that the analyst picked for the report, in the respondents' own words."""

import re
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress

import pandas as pd
import tomlkit
from tomlkit.items import Table

from ....data.errors import InputError
from ....data.files import locked, write_bytes
from ....data.study import Study, study_text
from ...intake.wave import Wave
from ...settings.coding import QuoteSettings
from .coded import CodedWave


def picked_quotes(coded: CodedWave, waves: Callable[[], Sequence[Wave]]) -> pd.DataFrame:
    """The quotes from this wave. One from another wave, or from a respondent since excluded, is left out."""
    rows = []
    for number, quote in enumerate(coded.settings.quote, 1):
        place = f"{coded.study.file}, survey.coding.quote[{number}]"
        if quote.respondent in coded.wave.respondents:
            rows.append(quoted(coded, quote, place))
        elif not any(quote.respondent in wave.response_ids.index for wave in waves()):
            raise InputError(f"{place}: no respondent is called {quote.respondent!r}. Copy the id from a workbook.")
    return pd.DataFrame(rows, columns=["respondent", "question", "code", "text"], dtype="str")


def add_quote(coded: CodedWave, quote: QuoteSettings) -> None:
    """List a quote in the study file, keeping its comments and layout."""
    quoted(coded, quote, "The quote")
    values = quote.model_dump(exclude_defaults=True)
    with locked(coded.study.folder):
        text = study_text(coded.study.file)
        expected = [*_listed(tomllib.loads(text)), values]
        _rewrite(coded.study, f"{text.rstrip()}\n\n[[survey.coding.quote]]\n{tomlkit.dumps(values)}", expected)


def remove_quote(study: Study, quote: QuoteSettings) -> None:
    with locked(study.folder):
        remove_quotes(study, lambda other: other == quote)


def remove_quotes(study: Study, is_unwanted: Callable[[QuoteSettings], bool]) -> bool:
    """Whether there were any. The caller holds the study's lock."""
    document = tomlkit.parse(study_text(study.file))
    listed = _listed(document.unwrap())
    if places := [place for place, values in enumerate(listed) if is_unwanted(QuoteSettings(**values))]:
        for place in reversed(places):
            # A blank line stays, so that git merges two clones' removals of neighbouring quotes.
            for following in _listed(document)[place + 1 : place + 2]:
                if isinstance(following, Table):
                    following.trivia.indent += "\n"
            del _listed(document)[place], listed[place]
        _rewrite(study, tomlkit.dumps(document), listed)
    return bool(places)


def move_quotes(study: Study, code_for: Callable[[QuoteSettings], str]) -> None:
    """Put each quote under the code that is given for it. The caller holds the study's lock."""
    document = tomlkit.parse(text := study_text(study.file))
    expected = _listed(document.unwrap())
    for table, values in zip(_listed(document), expected, strict=True):
        if (code := code_for(quote := QuoteSettings(**values))) != quote.code:
            table["code"] = values["code"] = code
    if tomlkit.dumps(document) != text:
        _rewrite(study, tomlkit.dumps(document), expected)


def _listed(settings: dict) -> list[dict]:
    return settings.get("survey", {}).get("coding", {}).get("quote", [])


def _rewrite(study: Study, text: str, expected: list[dict]) -> None:
    with suppress(tomllib.TOMLDecodeError):
        if _listed(tomllib.loads(text)) == expected:
            write_bytes(study.file, text.encode())
            return
    raise InputError(f"{study.file}: write each quote there as a [[survey.coding.quote]] table, and try again.")


def quoted(coded: CodedWave, quote: QuoteSettings, place: str) -> tuple[str, str, str, str]:
    """A quote's respondent, question, theme and text. Once its question has marks, they decide if the theme stands."""
    question = coded.wave.question(quote.question).name
    wave = coded.wave
    if question in wave.texts:
        answer = wave.texts.at[quote.respondent, question]
    else:
        given = wave.true_answers[question]
        answer = given.values[given.positions[wave.respondents == quote.respondent].item()]
    if not isinstance(answer, str):
        raise InputError(f"{place}: {quote.respondent} wrote no answer to {question!r}.")
    rest = " ".join(answer.split())
    for words in re.split(r"\[?(?:\.\.\.|…)\]?", quote.excerpt):
        if words := " ".join(words.split()):
            _, found, rest = rest.partition(words)
            if not found:
                raise InputError(f"{place}: the answer does not say {words!r} there. Copy its words exactly.")
    code = coded.codebook.find(quote.code, place).name if quote.code else ""
    if code and (coded.marks["question"] == question).any() and not coded.has(quote.respondent, question, code):
        code = ""
    return quote.respondent, question, code, quote.excerpt or answer
