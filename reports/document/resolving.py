"""The last step before rendering: numbers get their names, exhibits their labels, and text loses its controls."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ...data.errors import slug
from .blocks import Figure, Part, exhibits_of
from .numbers import Format, Number, Range
from .prose import Reference
from .tables import Table

_Node = TypeVar("_Node")
_LEAVES = frozenset([str, Number, Range, Format, float, int, bool])
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def rewritten(node: _Node, change: Callable[[Any], Any]) -> _Node:
    """A copy of any piece of a document, with `change` applied to everything in it, innermost first."""
    if type(node) in _LEAVES:
        return change(node)
    inner: Any = node
    if isinstance(node, np.ndarray | pd.Series | pd.Index | np.generic):
        plain: Any = node.tolist()
        return rewritten(plain, change)
    if isinstance(node, Mapping):
        inner = {rewritten(key, change): rewritten(value, change) for key, value in node.items()}
    elif isinstance(node, Sequence) and not isinstance(node, str):
        inner = tuple(rewritten(item, change) for item in node)
    elif dataclasses.is_dataclass(node) and not isinstance(node, type):
        inner = type(node)(**{name: rewritten(value, change) for name, value in vars(node).items()})
    return change(inner)


def printable(node: object) -> object:
    """No format can hold a control character, so each shows as the replacement mark."""
    return _UNPRINTABLE.sub("\ufffd", node) if isinstance(node, str) else node


def with_named_numbers(part: Part, values: dict[str, Number]) -> Part:
    """Give each number of the prose its full name, unique to its value, and enter it in `values`."""

    def name(node: object) -> object:
        if not isinstance(node, Number) or not node.name:
            return node
        stem = f"{part.key}.{slug(node.name)}"
        names = itertools.chain([stem], (f"{stem}_{repeat}" for repeat in itertools.count(2)))
        candidates = (dataclasses.replace(node, name=name) for name in names)
        return next(number for number in candidates if values.setdefault(number.name, number) == number)

    return rewritten(part, name)


def with_labels(parts: Sequence[Part]) -> tuple[Part, ...]:
    """Number the exhibits that have no number of their own (Table S1, Figure E2), and fill in the references."""
    labels: dict[str, str] = {}
    numbered = [_numbered(part, labels) for part in parts]

    def refer(node: object) -> object:
        if isinstance(node, Reference):
            return Reference(node.key, labels[node.key]) if node.key in labels else "not shown here"
        return node

    return tuple(rewritten(numbered, refer))


def _numbered(part: Part, labels: dict[str, str]) -> Part:
    numbers, taken = {}, set(labels.values())
    counts = {Table: itertools.count(1), Figure: itertools.count(1)}
    for exhibit in sorted(exhibits_of([part]), key=lambda exhibit: getattr(exhibit, "workbook_only", False)):
        own = (f"{part.key[0].upper()}{count}" for count in counts[type(exhibit)])
        candidates = (
            dataclasses.replace(exhibit, number=n) for n in itertools.chain(filter(None, [exhibit.number]), own)
        )
        chosen = next(candidate for candidate in candidates if candidate.label not in taken)
        labels[exhibit.key], numbers[exhibit.key] = chosen.label, chosen.number
        taken.add(chosen.label)

    def number(node: object) -> object:
        return dataclasses.replace(node, number=numbers[node.key]) if isinstance(node, Table | Figure) else node

    return rewritten(part, number)
