"""Replacing a table that has no figures with a sentence that says why."""

from collections.abc import Sequence
from itertools import zip_longest

from ....data.document import COUNT, Block, Figure, Number, Paragraph, Range, Reference, Table, plural, prose, some_of
from ....data.document.numbers import MISSING
from ....survey.questionnaire.rarity import HIDDEN

_MOST_NAMED = 5


def without_blank_tables(blocks: Sequence[Block]) -> list[Block]:
    """The blocks without tables that have no figures, and without the text and charts that belong to those."""
    if not (keys := {table.key for table in _blank(blocks)}):
        return list(blocks)
    kept = [block for block, following in zip_longest(blocks, blocks[1:]) if not _rests_on(block, following, keys)]
    return [*kept, *why_left_out(blocks)]


def why_left_out(blocks: Sequence[Block]) -> list[Paragraph]:
    on_page = [table for table in _blank(blocks) if not table.workbook_only]
    hidden = [table.caption for table in on_page if HIDDEN in str(table.note)]
    empty = [table.caption for table in on_page if table.caption not in hidden]
    reasons = {
        "to protect a group of fewer than five people": hidden,
        "as too few people answered, or their answers do not vary": empty,
    }
    return [_left_out(captions, reason) for reason, captions in reasons.items() if captions]


def _blank(blocks: Sequence[Block]) -> list[Table]:
    return [block for block in blocks if isinstance(block, Table) and _is_blank(block)]


def _is_blank(table: Table) -> bool:
    """Whether it has places for estimates, and nothing in them."""
    estimates = (cell for column in table.columns for cell in column.cells if _is_estimate(cell))
    first = next(estimates, "")
    return str(first) == MISSING and all(str(cell) == MISSING for cell in estimates)


def _is_estimate(node: object) -> bool:
    """Whether it is an estimate. A count of people is not."""
    return isinstance(node, Range) or (isinstance(node, Number) and node.format != COUNT)


def _rests_on(block: Block, following: Block | None, keys: set[str]) -> bool:
    match block:
        case Table():
            return block.key in keys
        case Figure():
            return bool(cited := _cited(block.note)) and cited <= keys
        case Paragraph() if not any(_is_estimate(each) and str(each) != MISSING for each in block.inlines):
            is_above = isinstance(following, Table) and following.key in keys
            return _cited(block) <= keys and (is_above or bool(_cited(block)))
        case _:
            return False


def _cited(text: Paragraph) -> set[str]:
    return {inline.key for inline in text.inlines if isinstance(inline, Reference)}


def _left_out(captions: Sequence[str], reason: str) -> Paragraph:
    named = [caption if "“" in caption else f"“{caption}”" for caption in captions]
    return prose(
        "{tables} left out, {reason}: {captions}.",
        tables=plural(len(named), "One table is", "These tables are"),
        reason=reason,
        captions=some_of(named, _MOST_NAMED),
    )
