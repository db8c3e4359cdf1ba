"""Hiding groups of a few people, so that no sum or difference of the columns that are left gives them back."""

from collections.abc import Iterator

import numpy as np

from ...settings.banner import FEWEST_SHOWN
from .columns import Header
from .sample import BannerSample

_ROUNDING = 1e-6


def suppressed(sample: BannerSample, header: Header, in_base: np.ndarray, bases: np.ndarray) -> np.ndarray:
    """Which columns to hide in a table. `bases` count each column's rows among those `in_base`.

    A column's counts follow from those of others exactly when its members are a linear combination of theirs. For
    as long as that holds for a small group, we also hide the smallest column in the combination. This covers the
    total, nested groups beside their parts, and groups that overlap.
    """
    if sample.design.repeats_people:
        bases = sample.people_in(header.members & in_base[:, None])
    small = (bases > 0) & (bases < FEWEST_SHOWN)
    if small[0] or not small.any():
        return small | small[0]
    members = header.members & in_base[:, None]
    secrets = np.hstack(list(_few_people(sample, header, members, small)))
    columns = members.astype(float)
    gram, overlaps, sizes = columns.T @ columns, columns.T @ secrets, secrets.sum(axis=0)

    def recovered(hidden: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which protected sets can be worked out from the visible columns, and from which columns."""
        factors = np.linalg.pinv(gram * np.outer(~hidden, ~hidden), rcond=1e-11, hermitian=True) @ overlaps
        found = sizes - (factors * overlaps).sum(axis=0) < _ROUNDING
        return found, (np.abs(factors[:, found]) > _ROUNDING).any(axis=1) & ~hidden

    hidden, places = small, np.arange(len(small))
    while (now := recovered(hidden))[0].any():
        found, involved = now
        trials = [hidden | (places == place) for place in np.argsort(bases, kind="stable") if place and involved[place]]
        hidden = next((trial for trial in trials if recovered(trial)[0].sum() < found.sum()), trials[0])
    return hidden


def _few_people(sample: BannerSample, header: Header, members: np.ndarray, small: np.ndarray) -> Iterator[np.ndarray]:
    """The sets of people to protect: small groups, and small remainders once larger groups are subtracted."""
    yield members[:, small]
    wholes = np.column_stack([members, *(members[:, span.columns].any(axis=1) for span in header.spans)])
    for span in header.spans:
        groups, are_small = members[:, span.columns], small[span.columns]
        if are_small.any():
            left = wholes & ~groups[:, ~are_small].any(axis=1, keepdims=True)
            holds_small = left[groups[:, are_small].any(axis=1)].any(axis=0)
            yield left[:, holds_small & (sample.people_in(left) < FEWEST_SHOWN)]
