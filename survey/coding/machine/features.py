"""What the classifier sees of answers and codes: their meaning, their clauses' meaning, and their spelling."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from ...codebook import Code

Encode = Callable[[Sequence[str]], np.ndarray]

_CLAUSE_END = re.compile(r"[.!?;,]\s+|[\n。！？；，]+|\s+(?:and|but)\s+")
_MOST_CLAUSES = 200
_BRIEF_CHARACTERS = 160
"""Longer answers are encoded by clause only: as a whole they take the most time and add little."""
_SPELLING_WEIGHT = 2.0


@dataclass(frozen=True, eq=False)
class Features:
    """A row of `meaning` and of `spelling` for each of the `answers` answers, then one for each code.

    An answer's clauses are the rows of `clauses` that `parts` lists for it.
    """

    answers: int
    meaning: np.ndarray
    spelling: sparse.csr_array
    clauses: np.ndarray
    parts: sparse.csr_array
    log_length: np.ndarray

    def kernel(self, rows: np.ndarray) -> np.ndarray:
        meaning, spelling = self.meaning[rows], self.spelling[rows]
        return meaning @ meaning.T + (spelling @ spelling.T).toarray()

    def similarity(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Every answer's kernel with `rows`, times `weights`, without forming that kernel."""
        scores = self.meaning @ (self.meaning[rows].T @ weights) + self.spelling @ (self.spelling[rows].T @ weights)
        return scores[: self.answers]

    def best_clause(self, scores: np.ndarray) -> np.ndarray:
        """Each answer's highest score, given a row of scores for each row of `clauses`."""
        return np.maximum.reduceat(scores[self.parts.indices], self.parts.indptr[:-1])


def features_of(texts: Sequence[str], codes: Sequence[Code], encode: Encode) -> Features:
    lengths, split = np.array([len(text) for text in texts]), [_clauses(text) for text in texts]
    brief = [text for text in texts if len(text) <= _BRIEF_CHARACTERS]
    described = [f"{code.label}. {code.description}".replace("_", " ") for code in codes]
    views = [[code.label.replace("_", " ") for code in codes], [c.description or c.label for c in codes], described]
    clauses = dict.fromkeys(clause for answer in split for clause in answer)
    distinct = list(dict.fromkeys([*clauses, *brief, *(text for view in views for text in view)]))
    row = {text: position for position, text in enumerate(distinct)}
    indices, starts = [row[clause] for answer in split for clause in answer], np.cumsum([0, *map(len, split)])
    parts = sparse.csr_array((np.ones(len(indices), np.float32), indices, starts), (len(texts), len(clauses)))
    vectors = encode(distinct).astype(np.float32)
    # Subtract what all answers share, the survey's topic, and less of it when there are few answers.
    vectors -= unit(parts @ vectors[: len(clauses)]).sum(axis=0) / (len(texts) + 10)
    vectors = unit(vectors)
    answers = unit(parts @ vectors[: len(clauses)])
    answers[lengths <= _BRIEF_CHARACTERS] += vectors[[row[text] for text in brief]]
    meaning = unit(np.vstack([answers, sum(vectors[[row[text] for text in view]] for view in views)]))
    spelling = _spelling([*texts, *described])
    return Features(len(texts), meaning, spelling, vectors[: len(clauses)], parts, np.log1p(lengths))


def _spelling(texts: Sequence[str]) -> sparse.csr_array:
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True).fit_transform(texts)
    return cast(sparse.csr_array, grams).astype(np.float32) * _SPELLING_WEIGHT**0.5


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def _clauses(text: str) -> list[str]:
    """An answer often makes a point per clause, and a long one would be cut off at the encoder's limit."""
    return [clause for clause in _CLAUSE_END.split(text, _MOST_CLAUSES) if re.search(r"\w", clause)] or [text]
