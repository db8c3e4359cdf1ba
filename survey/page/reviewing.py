"""The views of everyone's coding: disagreements, themes and quotes.

They show others' marks only on the codes that she has marked blind herself, unless she asks to see `everything`.
"""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt

from ..coding.results.agreement import disagreements
from ..coding.results.themes import theme_shares
from ..coding.store.marks import ADJUDICATED
from ..coding.store.notes import read_notes
from ..coding.store.quotes import add_quote, remove_quote
from ..estimates.sources.waves import wave_variables
from ..settings.coding import QuoteSettings
from .aids import Unblinding
from .desk import Desk, OutOfDate

_SHOWN_AT_ONCE = 50


class Reviewing:
    """Each public method answers one request."""

    def __init__(self, desk: Desk, unblinded: Unblinding) -> None:
        self._desk, self._unblinded = desk, unblinded

    def disputes(self, everything: bool = False) -> dict:
        desk, coded = self._desk, self._desk.coding()
        found = disagreements(coded).query("final.isna()")
        rows = coded.answers.index.get_indexer(pd.MultiIndex.from_frame(found[["respondent", "question"]]))
        columns = coded.applies.columns.get_indexer(pd.Index(found["code"]))
        found = found.assign(row=rows, secret=self._are_secret(rows, columns))
        visible, notes = found[~found["secret"] | everything], read_notes(desk.folder)
        shown = visible.head(_SHOWN_AT_ONCE)
        self._unblinded.add(shown["row"][shown["secret"]].tolist())
        listed = [
            {**dispute, **self._desk.answers.shown(dispute["row"]), "notes": self._notes(notes, dispute["row"])}
            for dispute in shown[["row", "code", "marks", "review"]].to_dict("records")
        ]
        return {"disputes": listed, "open": len(found), "hidden": len(found) - len(visible)}

    def rule(self, row: NonNegativeInt, code: str, value: Literal[0, 1], settles: str) -> dict:
        """Settle the marks that the tab showed. If they have changed since, the ruling comes up for review."""
        desk = self._desk
        with desk.writing():
            column, marks = desk.column(code), desk.coding().marks
            ruling = desk.entry(row, column, value, "disputed")._replace(coder=ADJUDICATED, settles=settles)
            earlier = ruling._replace(value=None)
            for old in marks[(marks["row"] == row) & (marks["column"] == column)].to_dict("records"):
                if old["coder"] == ADJUDICATED and not old["review"]:
                    raise OutOfDate("This disagreement was settled elsewhere meanwhile.")
                if old["coder"] == ADJUDICATED and old["settles"]:
                    earlier = ruling._replace(value=int(old["value"]), settles=old["settles"])
            return {"step": desk.write([ruling], [earlier])}

    def themes(self) -> dict:
        coded = self._desk.coding()
        variables = wave_variables(coded)
        shares = theme_shares(coded, variables.all_themes, variables.design.weights_if_any).drop(columns="coders")
        own = shares[shares["question"].isin(self._desk.questions)]
        return {"themes": own.to_dict("records"), "weighted": variables.design.is_weighted}

    def theme(self, question: str, code: str, start: NonNegativeInt = 0, everything: bool = False) -> dict:
        """The answers whose final code is 1, with the excerpts that the report quotes."""
        coded, column = self._desk.coding(), self._desk.column(code)
        rows = np.flatnonzero((coded.final[code] == 1).to_numpy() & coded.asked(question))
        secret = set(rows[self._are_secret(rows, np.full(len(rows), column))].tolist())
        visible = [row for row in rows.tolist() if everything or row not in secret]
        shown = visible[start : start + _SHOWN_AT_ONCE]
        self._unblinded.add(secret.intersection(shown))
        listed = [
            {**self._desk.answers.shown(row), "quotes": [q.excerpt for q in self._quotes(row, code)]} for row in shown
        ]
        return {"answers": listed, "visible": len(visible), "hidden": len(rows) - len(visible)}

    def quote(self, row: NonNegativeInt, code: str, excerpt: str = "") -> dict:
        answers = self._desk.answers
        quote = QuoteSettings(
            respondent=answers.respondents[row], question=answers.questions[row], code=code, excerpt=excerpt
        )
        if quote not in self._quotes(row, code):
            add_quote(self._desk.layout, quote)
        return {}

    def unquote(self, row: NonNegativeInt, code: str) -> dict:
        for quote in self._quotes(row, code):
            remove_quote(self._desk.study, quote)
        return {}

    def _quotes(self, row: int, code: str) -> list[QuoteSettings]:
        coded, answers = self._desk.layout, self._desk.answers
        return [
            quote
            for quote in coded.settings.quote
            if quote.respondent == answers.respondents[row]
            and coded.wave.present_name(quote.question) == answers.questions[row]
            and coded.codebook.get(quote.code) is coded.codebook.get(code)
        ]

    def _are_secret(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Whether someone else has marked each of these cells, and she has not done so blind."""
        desk, marks = self._desk, self._desk.coding().marks
        theirs, by_others = marks[marks["coder"] != desk.coder], np.zeros_like(desk.applies)
        by_others[theirs["row"], theirs["column"]] = True
        return by_others[rows, columns] & np.isnan(desk.own(rows, blind=True)[np.arange(len(rows)), columns])

    def _notes(self, notes: dict, row: int) -> list[str]:
        answer = self._desk.answers.responses[row], self._desk.answers.questions[row]
        return [f"{key[2]}: {note}" for key, note in notes.items() if key[:2] == answer]
