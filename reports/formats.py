"""The formats of a report, and the files that each consists of."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor

from ..data.document import Document
from ..data.errors import find_name
from .render.layout import printed

FORMATS = ("html", "xlsx", "pdf", "docx", "tex", "md", "figures")

_OTHER_NAMES = {"excel": "xlsx", "word": "docx", "latex": "tex", "markdown": "md"}
_EMBEDDED = {"html": "svg", "pdf": "svg", "docx": "png"}
_LINKING = {"tex", "md", "figures"}


def chosen_formats(names: Iterable[str] | str | None) -> list[str]:
    """The formats that these names mean, all by default. A name can be several, joined by commas."""
    words = [word for name in ([names] if isinstance(names, str) else names or FORMATS) for word in name.split(",")]
    known = {name: name for name in FORMATS} | _OTHER_NAMES
    chosen = {known[find_name("format", word, known)] for word in words}
    return [name for name in FORMATS if name in chosen or (name == "figures" and chosen & _LINKING)]


def render(document: Document, formats: Iterable[str]) -> dict[str, bytes]:
    """Every file of these formats, by its path in the report folder."""
    formats = list(formats)
    suffixes = {"svg", "pdf", "png"} if "figures" in formats else {_EMBEDDED[n] for n in formats if n in _EMBEDDED}
    pictures = _pictures(document, suffixes) if suffixes else {}
    files = dict(pictures) if "figures" in formats else {}
    on_pages = printed(document)
    for name in formats:
        if name != "figures":
            files[f"report.{name}"] = _render_one(name, document if name == "xlsx" else on_pages, pictures)
    return files


def _pictures(document: Document, suffixes: set[str]) -> dict[str, bytes]:
    """Each figure is drawn once, and converted on another core while the next is drawn."""
    from .render.pictures import draw_svg
    from .render.typesetting import converted

    drawn, converting = {}, {}
    with ThreadPoolExecutor(1) as pool:
        for figure in document.figures:
            drawn[f"{figure.stem}.svg"] = svg = draw_svg(figure)
            converting |= {
                f"{figure.stem}.{s}": pool.submit(converted, svg, s) for s in ("pdf", "png") if s in suffixes
            }
    return drawn | {name: work.result() for name, work in converting.items()}


def _render_one(name: str, document: Document, pictures: Mapping[str, bytes]) -> bytes:
    """Render one format. Its libraries are imported only now."""
    match name:
        case "html":
            from .render.html import render_html

            return render_html(document, pictures)
        case "xlsx":
            from .render.excel import render_excel

            return render_excel(document)
        case "pdf":
            from .render.pdf import render_pdf

            return render_pdf(document, pictures)
        case "docx":
            from .render.word import render_word

            return render_word(document, pictures)
        case "tex":
            from .render.latex import render_latex

            return render_latex(document)
        case _:
            from .render.markdown import render_markdown

            return render_markdown(document)
