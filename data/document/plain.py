"""Blocks as plain text and frames of text, for a terminal."""

from collections.abc import Iterator, Sequence

import pandas as pd

from .blocks import Block, Part, Section, walk
from .prose import Paragraph
from .resolving import with_labels
from .tables import Table


def plain_blocks(blocks: Sequence[Block]) -> Iterator[tuple[str, pd.DataFrame | None, str]]:
    """Each heading or paragraph as text alone, and each table as its caption, its cells and its note."""
    (part,) = with_labels([Part("survey", "", blocks)])
    for block in walk(part.blocks):
        match block:
            case Section(title):
                yield f"{title}\n{'=' * len(title)}", None, ""
            case Paragraph():
                yield str(block), None, ""
            case Table(workbook_only=False):
                cells = pd.DataFrame([map(str, row) for row in block.rows], columns=[c.header for c in block.columns])
                yield f"{block.label}. {block.caption}", cells, str(block.note)
