"""Random samples of answers, and telling afterwards which coded answers make one.

A seed puts all answers in a fixed random order, and a sample is the start of that order. So two coders get
the same sample, a sample can grow, and an answer that was skipped or came in later shows as a gap in it.
"""

import hashlib
import re

import numpy as np
import pandas as pd

from .coded import CodedWave


def picked_at_random(seed: int) -> str:
    """What the column `picked` of `codes.csv` says of a mark from this seed's sample."""
    return f"random {seed}"


def lottery(answers: pd.DataFrame, seed: int) -> np.ndarray:
    """A random number for each answer, which depends on no other answer and on no library's version."""
    questions = answers.index.get_level_values("question").tolist()
    tickets = (f"{seed}\n{q}\n{r}".encode() for q, r in zip(questions, answers["response"].tolist(), strict=True))
    return np.frombuffer(b"".join(hashlib.sha256(ticket).digest()[:8] for ticket in tickets), ">u8").astype(np.uint64)


def random_sample(coded: CodedWave) -> pd.DataFrame:
    """Whether each answer lies in a random sample that was coded for each code.

    A sample reaches as far as its last mark. A bare `random` is a sample that the analyst drew herself.
    """
    sampled = np.zeros(coded.applies.shape, dtype=bool)
    questions = coded.answers.index.get_level_values("question")
    for picked, marks in coded.marks.groupby("picked"):
        if str(picked).lower() == "random":
            sampled[marks["row"], marks["column"]] = True
        elif seed := re.fullmatch(r"random (\d+)", str(picked).lower()):
            tickets = lottery(coded.answers, int(seed[1]))
            reach = marks.assign(ticket=tickets[marks["row"]]).groupby(["question", "column"])["ticket"].max()
            for question, column, last in reach.reset_index().itertuples(index=False):
                sampled[:, column] |= (questions == question) & (tickets <= last)
    return pd.DataFrame(sampled, coded.applies.index, coded.applies.columns)
