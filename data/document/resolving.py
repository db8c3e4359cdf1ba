"""The last step before rendering: name the numbers, label the tables and figures, and replace control characters."""

import dataclasses
import itertools
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..errors import slug
from .blocks import Figure, Part, exhibits_of
from .numbers import Format, Number, Range
from .prose import Reference
from .tables import Column, Table

_Node = TypeVar("_Node")
_LEAVES = frozenset([str, Number, Range, Format, float, int, bool])
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def rewritten(node: _Node, change: Callable[[Any], Any], *, cells: bool = True) -> _Node:
    """A copy of any piece of a document, with `change` applied to everything in it, innermost first.

    Without `cells`, the columns of tables, which are most of a document, are left as they are.
    """

    def visit(node: Any) -> Any:
        if type(node) in _LEAVES:
            return change(node)
        if isinstance(node, Column):
            return Column(change(node.header), tuple(map(change, node.cells))) if cells else node
        if dataclasses.is_dataclass(node) and not isinstance(node, type):
            node = type(node)(**{name: visit(value) for name, value in vars(node).items()})
        elif isinstance(node, Sequence) and not isinstance(node, str):
            node = tuple(map(visit, node))
        elif isinstance(node, Mapping):
            node = {visit(key): visit(value) for key, value in node.items()}
        elif isinstance(node, np.ndarray | pd.Series | pd.Index | np.generic):
            return visit(node.tolist())
        return change(node)

    return visit(node)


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
        candidates = (Number(node.value, node.format, name) for name in names)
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

    return tuple(rewritten(numbered, refer, cells=False))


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

    return rewritten(part, number, cells=False)
