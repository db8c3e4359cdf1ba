"""A LaTeX section to `\\input`, with booktabs tables and a macro for each number in the prose."""

import hashlib
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from ...data.document import (
    Block,
    Bullets,
    Cell,
    Column,
    Document,
    Figure,
    Number,
    Paragraph,
    Quote,
    Reference,
    Section,
    Span,
    Table,
)
from ...data.document.prose import Inline
from .latex_text import CHARACTER_MACRO, escaped, macro_names

_HEADINGS = ("section", "subsection", "subsubsection", "paragraph")
_ROWS_IN_A_FLOAT = 24
_LONGEST_UNWRAPPED = 30
_OPENING = r"""% Needs \usepackage{booktabs,graphicx}. With pdfLaTeX, add \usepackage[T1]{fontenc}.
% If figures/ is not beside the main file, first say where: \newcommand{\altruismfolder}{report/}
\providecommand{\altruismfolder}{}
\providecommand{\altruismfit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}"""


def render_latex(document: Document) -> bytes:
    macros = macro_names(document.values)
    definitions = "\n".join(rf"\def\{macros[name]}{{{escaped(str(value))}}}" for name, value in document.values.items())
    notice = rf"\noindent\fbox{{\parbox{{0.97\linewidth}}{{\textbf{{{escaped(document.notice)}}}}}}}"
    body = _LatexWriter(macros).blocks(document.body, 1)
    heading = [rf"\section{{{escaped(document.title)}}}", *([notice] if document.notice else [])]
    return ("\n\n".join([_OPENING + CHARACTER_MACRO, definitions, *heading, *body]) + "\n").encode()


def _label(key: str) -> str:
    """LaTeX numbers the floats itself, to fit the paper that they go into."""
    plain = key.isascii() and key.replace("_", "").isalnum()
    return f"altruism:{key.replace('_', '-') if plain else hashlib.sha256(key.encode()).hexdigest()[:8]}"


class _LatexWriter:
    def __init__(self, macros: dict[str, str]) -> None:
        self.macros = macros

    def blocks(self, blocks: Sequence[Block], level: int) -> Iterator[str]:
        for block in blocks:
            match block:
                case Section():
                    yield rf"\{_HEADINGS[min(level, 3)]}{{{escaped(block.title)}}}"
                    yield from self.blocks(block.blocks, level + 1)
                case Paragraph(about_labels=False):
                    yield self.paragraph(block)
                case Bullets():
                    items = (rf"\item {self.paragraph(item)}" for item in block.items)
                    yield _environment("enumerate" if block.ordered else "itemize", *items)
                case Quote():
                    yield _environment(
                        "quote",
                        rf"\emph{{{escaped(block.text)}}}\par",
                        rf"{{\footnotesize {escaped(block.attribution)}}}",
                    )
                case Table():
                    yield from self.table(block)
                case Figure():
                    size = r"width=\linewidth,height=0.8\textheight,keepaspectratio"
                    picture = rf"\includegraphics[{size}]{{\altruismfolder {block.stem}.pdf}}"
                    yield _environment("figure", "[!htbp]", r"\centering", picture, _caption(block), self.note(block))

    def table(self, table: Table) -> Iterator[str]:
        """A float cannot break across pages, so a long table continues in further ones."""
        layout = "{" + "".join(map(_column_type, table.columns)) + "}"
        header, rows, wrapping = _row(map(_heading, table.columns)), table.rows, list(map(_wraps, table.columns))
        for start in range(0, max(1, len(rows)), _ROWS_IN_A_FLOAT):
            lines = (_row(_cells(wrapping, row)) for row in rows[start : start + _ROWS_IN_A_FLOAT])
            tabular = _environment("tabular", layout, r"\toprule", header, r"\midrule", *lines, r"\bottomrule")
            yield _environment(
                "table",
                "[!htbp]",
                rf"Table~\ref{{{_label(table.key)}}}, continued\par\smallskip"
                if start
                else _caption(table) + r"\smallskip",
                rf"\centering\small\altruismfit{{{tabular}}}",
                self.note(table) if start + _ROWS_IN_A_FLOAT >= len(rows) else "",
            )

    def note(self, exhibit: Table | Figure) -> str:
        return rf"\par\smallskip{{\raggedright\footnotesize {self.paragraph(exhibit.note)}\par}}"

    def paragraph(self, paragraph: Paragraph) -> str:
        return "".join(map(self.inline, paragraph.inlines))

    def inline(self, inline: Inline) -> str:
        match inline:
            case Number(name=name) if name in self.macros:
                return rf"\{self.macros[name]}{{}}"
            case Reference():
                return rf"{inline.label.split()[0]}~\ref{{{_label(inline.key)}}}"
            case Span():
                text = self.inline(inline.content)
                for command, wanted in (("texttt", inline.code), ("emph", inline.italic), ("textbf", inline.bold)):
                    text = rf"\{command}{{{text}}}" if wanted else text
                return rf"{text} (\texttt{{{escaped(inline.link)}}})" if inline.link not in ("", str(inline)) else text
            case _:
                return escaped(str(inline))


def _wraps(column: Column) -> bool:
    return any(len(str(cell)) > _LONGEST_UNWRAPPED for cell in column.cells) and not column.numeric


def _column_type(column: Column) -> str:
    return "r" if column.numeric else f"p{{{column.width / 2:.0f}em}}" if _wraps(column) else "l"


def _heading(column: Column) -> str:
    lines = textwrap.wrap(column.header, max(8, round(column.width)), break_long_words=False)
    stacked = r" \\ ".join(map(escaped, lines))
    return (
        rf"\begin{{tabular}}[b]{{@{{}}{'r' if column.numeric else 'l'}@{{}}}}{stacked}\end{{tabular}}"
        if len(lines) > 1
        else stacked
    )


def _cells(wrapping: Sequence[bool], row: Sequence[Cell]) -> Iterator[str]:
    for wraps, cell in zip(wrapping, row, strict=True):
        yield r"\raggedright " * wraps + escaped(str(cell))


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \tabularnewline"


def _caption(exhibit: Table | Figure) -> str:
    return rf"\caption{{{escaped(exhibit.caption)}}}\label{{{_label(exhibit.key)}}}"


def _environment(name: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{{name}}}", *filter(None, lines), rf"\end{{{name}}}"])
