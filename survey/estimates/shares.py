"""The share of people who give each answer."""

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name
from ..intake.wave import Wave
from ..intervals import wilson
from ..question import Question


def picks(question: Question, values: pd.Series) -> pd.DataFrame:
    """A row for each person who answered and a column for each choice, True where she gave it."""
    if not question.has_choices:
        raise InputError(
            f"{question.name!r} is a {question.kind} question, so it has no choices to count. "
            'If it has, give it `kind = "single"` in study.toml.'
        )
    answered = values.dropna()
    given = answered.reset_index(drop=True).explode()
    matrix = np.zeros((len(answered), len(question.choices)), bool)
    matrix[given.index, pd.Index(question.choices).get_indexer(pd.Index(given))] = True
    return pd.DataFrame(matrix, index=answered.index, columns=list(question.choices))


def wave_picks(wave: Wave, name: str) -> pd.DataFrame:
    """The picks in a question's base: without choices that stand apart, and the people who gave nothing else."""
    question = wave.question(name)
    given = picks(question, wave.answers[question.name]).drop(columns=list(question.apart), errors="ignore")
    return given[given.any(axis="columns")]


def gave(wave: Wave, name: str, answer: str) -> pd.Series:
    """Whether each person who answered the question gave this answer."""
    given = wave_picks(wave, name)
    return given[find_name(f"answer to {name}", answer, given.columns, f"wave {wave.name!r}")]


def shares_of(counts: pd.Series, base: int) -> pd.DataFrame:
    low, high = wilson(counts, base)
    share = counts.to_numpy() / (base or np.nan)
    columns = {"answer": counts.index, "count": counts.to_numpy(), "base": base, "share": share}
    return pd.DataFrame({**columns, "low": low, "high": high})


def question_shares(wave: Wave, name: str, weights: pd.Series | None = None) -> pd.DataFrame:
    """A row for each choice. The base is those who answered; who skipped and who was not shown stand apart."""
    name = wave.question(name).name
    given, shown = wave_picks(wave, name), int(wave.shown[name].sum())
    answered = wave.answers[name].count()
    others = {"skipped": shown - answered, "not_shown": len(wave.answers) - shown, "apart": answered - len(given)}
    shares = shares_of(given.sum(), len(given)).assign(**others)
    shares.insert(0, "question", name)
    if weights is None:
        return shares
    weight = weights.loc[given.index].to_numpy()
    total = weight.sum() or np.nan
    share, effective = (weight @ given.to_numpy() / total).clip(0, 1), total**2 / ((weight**2).sum() or np.nan)
    low, high = wilson(share * effective, effective)
    return shares.assign(weighted_share=share, weighted_low=low, weighted_high=high, effective_base=effective)


def number_summary(wave: Wave, name: str) -> dict[str, object]:
    values = wave.answers[name].dropna().astype(float)
    spread = {
        "mean": values.mean(),
        "sd": values.std(),
        "min": values.min(),
        "median": values.median(),
        "max": values.max(),
    }
    return {"question": name, "base": len(values), **spread}
