"""The words that set a group of answers apart. Rare words are left out, as they could identify someone."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import rel_entr
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ...intake.redaction import REMOVED
from ...questionnaire.rarity import COMMON

_TOPICAL = {"nothing", "none", "call", "bill", "system", "fire", "interest", "amount", "detail", "alone", "empty"}
_EMPTY_WORDS = (ENGLISH_STOP_WORDS - _TOPICAL) | {"just", "did", "does", "got", "really", "im", "ive", "dont"}
_STEM = 4


def telling_words(texts: Sequence[str], people: Sequence[str], strengths: np.ndarray, most: int) -> list[list[str]]:
    """For each column of `strengths`, the words that its typical answers use more than the other answers do."""
    uses = _uses(texts, people)
    words, spellings = pd.factorize(uses["word"])
    overall = np.bincount(words) / len(texts)
    found = []
    for weights in (strengths**2).T:
        within = np.bincount(words, weights[uses["answer"]]) / weights.sum()
        # A word from a single answer says nothing about the rest of its theme.
        is_shared = np.bincount(words, weights[uses["answer"]] > 0) > 1
        scores = np.where(is_shared, rel_entr(within, overall), 0)
        ranked = [str(spellings[word]) for word in np.argsort(-scores, kind="stable")[: 3 * most] if scores[word] > 0]
        found.append(_one_of_each_stem(ranked)[:most])
    return found


def _uses(texts: Sequence[str], people: Sequence[str]) -> pd.DataFrame:
    """Each `word` that may be shown, once for each `answer` that has it."""
    plain = pa.array([text.replace(REMOVED, " ").replace("’", "'").lower() for text in texts], pa.large_string())
    split = pc.call_function("split_pattern_regex", [plain], pc.SplitPatternOptions(r"[^\pL\pM\pN']+"))
    words = pd.Series(split.to_pylist()).explode().astype("str").str.strip("'")
    uses = pd.DataFrame({"answer": words.index, "word": words.array, "person": np.asarray(people)[words.index]})
    uses = uses.drop_duplicates(["answer", "word"])
    is_common = uses.groupby("word")["person"].transform("nunique") >= COMMON
    is_empty = uses["word"].isin(_EMPTY_WORDS) | uses["word"].str.contains(r"^.?$|\d|'(?:[tsmd]|ve|re|ll)$")
    return uses[is_common & ~is_empty]


def _one_of_each_stem(words: list[str]) -> list[str]:
    first = {word[:_STEM]: word for word in reversed(words)}
    return [word for word in words if first[word[:_STEM]] == word]
