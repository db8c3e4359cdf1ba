"""The structure of a document: parts, sections and the blocks inside them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .charts import Chart
from .numbers import Number
from .prose import Paragraph
from .tables import Table


@dataclass(frozen=True)
class Figure:
    """Charts side by side, numbered as tables are. `alt` says in words what they show; `stamp` is drawn below.

    `picture_note` follows the `note` on a page, and explains what the workbook's chart does not draw.
    """

    key: str
    caption: str
    alt: str
    panels: tuple[Chart, ...]
    note: Paragraph = field(default_factory=Paragraph)
    number: str = ""
    stamp: str = ""
    picture_note: str = ""

    @property
    def label(self) -> str:
        return f"Figure {self.number}"

    @property
    def stem(self) -> str:
        """Its files' path in the report folder, without a suffix."""
        return f"figures/figure-{self.number}"


@dataclass(frozen=True)
class Bullets:
    items: tuple[Paragraph, ...]
    ordered: bool = False


@dataclass(frozen=True)
class Quote:
    """A respondent's own words."""

    text: str
    attribution: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence["Block"]


Block = Paragraph | Bullets | Quote | Table | Figure | Section


@dataclass(frozen=True)
class Part:
    """A top-level section. Its `key` prefixes the names of its numbers, and its `findings` open the report.

    A part that is real but shows some generated data says so in its `notice`. Its `appendix` closes the report.
    """

    key: str
    title: str
    blocks: Sequence[Block]
    findings: tuple[Paragraph, ...] = ()
    generated: bool = False
    notice: str = ""
    appendix: Sequence[Block] = ()


@dataclass(frozen=True)
class Document:
    """`values` holds every number of the prose by its full name, such as `survey.respondents`."""

    title: str
    authors: tuple[str, ...]
    parts: tuple[Part, ...]
    notice: str = ""
    values: Mapping[str, Number] = field(default_factory=dict)

    @property
    def exhibits(self) -> list[Table | Figure]:
        return exhibits_of(self.parts)

    @property
    def body(self) -> list[Section]:
        """The parts as sections, without the tables that only the workbook holds."""
        return [_on_the_page(Section(part.title, part.blocks)) for part in self.parts]

    @property
    def figures(self) -> list[Figure]:
        return [exhibit for exhibit in self.exhibits if isinstance(exhibit, Figure)]


def exhibits_of(parts: Iterable[Part]) -> list[Table | Figure]:
    blocks = (block for part in parts for block in walk([*part.blocks, *part.appendix]))
    return [block for block in blocks if isinstance(block, Table | Figure)]


def _on_the_page(section: Section) -> Section:
    shown = (block for block in section.blocks if not (isinstance(block, Table) and block.workbook_only))
    return Section(section.title, [_on_the_page(block) if isinstance(block, Section) else block for block in shown])


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block in reading order, those inside sections included."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
