"""A table of dashes gives way to a sentence that says why it has no figures."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ....data.document import COUNT, Block, Figure, Number, Paragraph, Range, Reference, Table, prose, some_of
from ....data.document.numbers import MISSING
from ....survey.questionnaire.rarity import HIDDEN

_MOST_NAMED = 5


def without_blank_tables(blocks: Sequence[Block]) -> list[Block]:
    """What only introduces or draws such a table goes too."""
    if not (blank := [block for block in blocks if isinstance(block, Table) and _is_blank(block)]):
        return list(blocks)
    keys = {table.key for table in blank}
    kept = [block for block, following in zip_longest(blocks, blocks[1:]) if not _rests_on(block, following, keys)]
    on_page = [table for table in blank if not table.workbook_only]
    hidden = [table.caption for table in on_page if HIDDEN in str(table.note)]
    empty = [table.caption for table in on_page if table.caption not in hidden]
    return [
        *kept,
        *_left_out(hidden, "as the figures would tell of a group of fewer than five people"),
        *_left_out(empty, "as too few people answered, or their answers do not vary"),
    ]


def _is_blank(table: Table) -> bool:
    """Whether it has places for estimates, and nothing in them."""
    estimates = (cell for column in table.columns for cell in column.cells if _is_estimate(cell))
    first = next(estimates, "")
    return str(first) == MISSING and all(str(cell) == MISSING for cell in estimates)


def _is_estimate(node: object) -> bool:
    """A count of people is none."""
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


def _left_out(captions: Sequence[str], reason: str) -> Iterator[Paragraph]:
    named = [caption if "“" in caption else f"“{caption}”" for caption in captions]
    if captions:
        yield prose("There is no table of {captions}, {reason}.", captions=some_of(named, _MOST_NAMED), reason=reason)
