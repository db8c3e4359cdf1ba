"""One variable from several, each with its own rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....data.errors import InputError
from ...answer_list import shared_list
from ...kinds import Kind
from .variates import NO_ANSWER, Variate


def unanswered(like: Variate, size: int) -> Variate:
    blank = NO_ANSWER if like.has_one_choice else np.nan if like.kind.is_number else False
    evidence = None if like.evidence is None else np.zeros((size, 1), like.evidence.dtype)
    return replace(like, values=np.full((size, *like.values.shape[1:]), blank), evidence=evidence)


def joined(parts: Sequence[Variate]) -> Variate:
    """One variable over several waves, with the choices of them all. What one wave may show, all may."""
    last = parts[-1]
    if any(part.kind.is_number for part in parts):
        if not all(part.is_numeric or not part.answered.any() for part in parts):
            raise InputError(f"{last.name!r} is not of one kind in all waves. Give it a `kind` in study.toml.")
        waiting = next((part for part in parts if part.answer_list and part.answer_list.is_draft), None)
        values = np.concatenate([part.values if part.kind.is_number else part.numbers for part in parts])
        number = Variate(last.name, last.text, Kind.NUMBER, values, (), (waiting or last).answer_list)
        return replace(number, is_held_back=any(part.is_held_back for part in parts))
    if any(part.kind.has_ticks for part in parts):
        parts = [replace(part, kind=Kind.MULTIPLE, values=part.ticks, answer_list=None) for part in parts]
    fullest = max(reversed(parts), key=lambda part: len(part.choices))
    choices = tuple(dict.fromkeys(choice for part in (fullest, *parts) for choice in part.choices))
    evidence = [part.evidence for part in parts if part.evidence is not None]
    return replace(
        fullest,
        values=np.concatenate([part.among(choices).values for part in parts]),
        choices=choices,
        answer_list=shared_list([part.answer_list for part in parts if part.answered.any()]),
        evidence=np.concatenate(evidence) if len(evidence) == len(parts) else None,
        withheld=frozenset(choices).difference(*(set(part.choices) - part.withheld for part in parts)),
    )
