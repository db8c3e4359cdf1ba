"""A result that shows itself as its blocks, which are the same in a terminal, a notebook and a report."""

import html
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..errors import InputError
from ..results import SAMPLE_LABEL, SAMPLE_NOTICE
from .blocks import Block, Figure, walk
from .plain import plain_blocks

_DRAW = "altruism.reports.render.pictures:plot"
"""Only `reports` draws, and it imports this package. So it is found by name, as pandas finds its plotting backend."""


class Presented(ABC):
    """It prints and displays as the report's sentences and tables. `tidy()` has their numbers."""

    generated: bool

    @abstractmethod
    def tidy(self) -> pd.DataFrame:
        """A row for each estimate. Where they apply, the columns start `term, estimate, se, df, p, low, high, n`."""

    @abstractmethod
    def blocks(self) -> list[Block]:
        """Its sentences, tables and figures."""

    @property
    def notes(self) -> Sequence[str]:
        """What the analyst should know of how its data was read."""
        return ()

    def figure(self) -> Figure | None:
        return next((block for block in walk(self.blocks()) if isinstance(block, Figure)), None)

    def plot(self) -> Any:
        """Its figure as a matplotlib figure, drawn as in a report."""
        if (figure := self.figure()) is None:
            raise InputError(f"This {type(self).__name__} has no figure.")
        return pkgutil.resolve_name(_DRAW)(figure, SAMPLE_LABEL if self.generated else "")

    def __repr__(self) -> str:
        parts = [SAMPLE_NOTICE] if self.generated else []
        for text, cells, note in plain_blocks(self.blocks()):
            parts.append(text if cells is None else f"{text}\n{cells.to_string(index=False)}\n{note}")
        return "\n\n".join([*parts, *self.notes])

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{SAMPLE_NOTICE}</strong></p>"] if self.generated else []
        for text, cells, note in plain_blocks(self.blocks()):
            if cells is None:
                parts.append(f"<p>{html.escape(text)}</p>")
            else:
                table = cells.to_html(index=False, border=0)
                parts.append(
                    f"<p><strong>{html.escape(text)}</strong></p>{table}<p><small>{html.escape(note)}</small></p>"
                )
        parts += (f"<p><em>{html.escape(note)}</em></p>" for note in self.notes)
        # The classes keep a notebook from reading dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
