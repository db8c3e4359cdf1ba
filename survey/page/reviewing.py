"""The views of everyone's coding: disagreements, themes and quotes.

They show others' marks only on the codes that she has marked blind herself, unless she asks to `reveal` the
others. That holds for the answers of that one reply, and is recorded.
"""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt

from ...data.errors import InputError
from ..coding.results.agreement import disagreements
from ..coding.results.machine_quality import imported_behind
from ..coding.results.themes import theme_shares
from ..coding.store.coded import marks_by_coder
from ..coding.store.marks import ADJUDICATED
from ..coding.store.notes import read_notes
from ..coding.store.quotes import add_quote, quoted, remove_quote
from ..coding.store.rulings import in_words
from ..estimates.sources.waves import wave_variables
from ..settings.coding import QuoteSettings
from .aids import Unblinding
from .desk import Desk
from .errors import OutOfDate

_SHOWN_AT_ONCE = 50
_ABOUT_THEME = ["question", "code", "label", "is_net"]


class Reviewing:
    """Each public method answers one request."""

    def __init__(self, desk: Desk, unblinded: Unblinding) -> None:
        self._desk, self._unblinded = desk, unblinded

    def disputes(self, reveal: bool = False) -> dict:
        desk, coded = self._desk, self._desk.coding()
        found = disagreements(coded).query("final.isna()")
        rows = coded.answers.index.get_indexer(pd.MultiIndex.from_frame(found[["respondent", "question"]]))
        columns = coded.applies.columns.get_indexer(pd.Index(found["code"]))
        is_secret = self._secret()[rows, columns]
        found = found.assign(row=rows, unblinded=is_secret)
        visible, notes = found[self._visible(rows, is_secret, reveal)], read_notes(desk.folder)
        shown = visible.sort_values("unblinded", ascending=False, kind="stable").head(_SHOWN_AT_ONCE)
        listed = [
            {**dispute, **self._desk.answers.shown(dispute["row"]), "notes": self._notes(notes, dispute["row"])}
            for dispute in shown[["row", "code", "marks", "review", "unblinded"]].to_dict("records")
        ]
        return {"disputes": listed, "open": len(found), "hidden": len(found) - len(visible)}

    def rule(self, row: NonNegativeInt, code: str, value: Literal[0, 1], settles: str) -> dict:
        """Settle the marks that the tab showed, if they still stand."""
        desk = self._desk
        with desk.writing():
            column, marks = desk.column(code), desk.coding().marks
            ruling = desk.entry(row, column, value, "disputed")._replace(coder=ADJUDICATED, settles=settles)
            earlier = ruling._replace(value=None)
            marks = marks[(marks["row"] == row) & (marks["column"] == column)]
            if in_words(marks_by_coder(marks[marks["coder"] != ADJUDICATED])) != [settles]:
                raise OutOfDate("A coder has changed her mark on this answer meanwhile. Check it and go on.")
            for old in marks[marks["coder"] == ADJUDICATED].to_dict("records"):
                if not old["review"] and old["value"] == value:  # its reply was lost
                    return {"step": desk.write([], []), "answers": 0}
                if not old["review"]:
                    raise OutOfDate("This disagreement was settled elsewhere meanwhile.")
                if old["settles"]:
                    earlier = ruling._replace(value=int(old["value"]), settles=old["settles"])
            return {"step": desk.write([ruling], [earlier])}

    def themes(self, counts: bool = False) -> dict:
        """A theme's figures could sway her while they hold others' marks on answers that she has yet to code."""
        coded, secret = self._desk.coding(), self._secret()
        variables = wave_variables(coded)
        shares = theme_shares(coded, variables.all_themes, variables.design.weights_if_any).drop(columns="coders")
        parts = {(theme.question, theme.code): theme.parts or [theme.code] for theme in variables.all_themes}
        rows = []
        for row in shares[shares["question"].isin(self._desk.questions)].to_dict("records"):
            columns = list(map(self._desk.column, parts[row["question"], row["code"]]))
            is_hidden = not counts and secret[:, columns][coded.asked(row["question"])].any()
            rows.append({name: row[name] for name in _ABOUT_THEME} | {"hidden": True} if is_hidden else row)
        makers = imported_behind(coded, shares).groupby("question")["made_by"].first().to_dict()
        return {"themes": rows, "weighted": variables.design.is_weighted, "makers": makers}

    def theme(self, question: str, code: str, start: NonNegativeInt = 0, reveal: bool = False) -> dict:
        """The answers whose final code is 1, with the excerpts that the report quotes."""
        coded, secret = self._desk.coding(), self._secret()[:, self._desk.column(code)]
        asked = coded.asked(question) & (question in self._desk.questions)
        rows = np.flatnonzero((coded.final[code] == 1).to_numpy() & asked)
        is_visible = self._visible(rows, secret[rows], reveal)
        visible = rows[is_visible].tolist()
        listed = [
            {
                **self._desk.answers.shown(row),
                "unblinded": bool(secret[row]),
                "quotes": [quote.excerpt for quote in self._quotes(row, code)],
            }
            for row in visible[start : start + _SHOWN_AT_ONCE]
        ]
        # How many are hidden would tell her the others' count, and so would that none is.
        is_hiding = not is_visible.all() or (secret[asked].any() and not (reveal or secret[visible].any()))
        return {"answers": listed, "visible": len(visible), "hidden": bool(is_hiding)}

    def quotes(self) -> dict:
        """The quotes from these questions in this wave, each with what is wrong with it, if anything."""
        coded, secret, listed, hidden = self._desk.coding(), self._secret(), [], 0
        for quote in coded.settings.quote:
            key, code = (quote.respondent, coded.wave.present_name(quote.question)), coded.codebook.get(quote.code)
            if key not in coded.answers.index or key[1] not in self._desk.questions:
                continue
            row = int(coded.answers.index.get_indexer(pd.MultiIndex.from_tuples([key]))[0])
            is_secret = code and code.name in self._desk.names and secret[row, self._desk.column(code.name)]
            if is_secret and row not in self._unblinded:
                hidden += 1
                continue
            shown = {"label": code.label if code else quote.code, "fault": self._fault(quote)}
            listed.append({**self._desk.answers.shown(row), **quote.model_dump(include={"code", "excerpt"}), **shown})
        return {"quotes": listed, "hidden": hidden}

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

    def _fault(self, quote: QuoteSettings) -> str:
        try:
            theme = quoted(self._desk.coding(), quote, "The report stops at this quote")[2]
        except InputError as error:
            return str(error)
        return (
            "Its answer does not have this theme now, so it is quoted under none." if quote.code and not theme else ""
        )

    def _secret(self) -> np.ndarray:
        """The cells that someone else has marked, and that she has not marked blind."""
        desk, marks = self._desk, self._desk.coding().marks
        theirs, by_others = marks[marks["coder"] != desk.coder], np.zeros_like(desk.applies)
        by_others[theirs["row"], theirs["column"]] = True
        rows = np.flatnonzero(by_others.any(axis=1))
        by_others[rows] &= np.isnan(desk.own(rows, blind=True))
        return by_others

    def _visible(self, rows: np.ndarray, is_secret: np.ndarray, reveal: bool) -> np.ndarray:
        """Which of these answers she may see, after a page more of the secret ones if she asks to `reveal` them."""
        if reveal:
            self._unblinded.add(rows[is_secret & ~self._unblinded.among(rows)][:_SHOWN_AT_ONCE].tolist())
        return ~is_secret | self._unblinded.among(rows)

    def _notes(self, notes: dict, row: int) -> list[str]:
        answer = self._desk.answers.responses[row], self._desk.answers.questions[row]
        return [f"{key[2]}: {note}" for key, note in notes.items() if key[:2] == answer]
