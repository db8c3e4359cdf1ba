"""From a document to its files, with the figures drawn on other cores where there are any."""

import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import repeat

from ..data.document import Document, Figure
from ..data.processes import usable_cores, worker_pool
from .render.canvas import PAGE, PHONE, Canvas, Pictures
from .render.layout import printed

_EMBEDDED = {"html": "svg", "pdf": "svg", "docx": "png"}
_PICTURED, _PLAIN = {*_EMBEDDED, "figures"}, ("xlsx", "tex", "md")
_MOST_DRAWERS = 3


@contextmanager
def drawing_pool(formats: Iterable[str], workers: int | None) -> Iterator[Executor | None]:
    """Other processes that load the drawing libraries while this one computes. None where they would save no time."""
    spare = min(usable_cores(workers) - 1, _MOST_DRAWERS)
    if not spare or _PICTURED.isdisjoint(formats) or "matplotlib.figure" in sys.modules:
        yield None
        return
    with worker_pool(spare, _load_drawing) as pool:
        for _ in range(spare):
            pool.submit(int)  # a worker starts with its first task
        yield pool


def render(document: Document, formats: Iterable[str], drawers: Executor | None = None) -> dict[str, bytes]:
    """Every file of these formats, by its path in the report folder.

    Each figure is drawn once, by the `drawers` or else here, and converted on another thread while the next is drawn.
    """
    formats, on_pages = list(formats), printed(document)
    suffixes = {"svg", "pdf", "png"} if "figures" in formats else {_EMBEDDED[n] for n in formats if n in _EMBEDDED}
    figures, draw = document.figures if suffixes else [], drawers.map if drawers else map
    for_pages = draw(_draw, figures, repeat(PAGE))
    for_phones = draw(_draw, figures if "html" in formats else [], repeat(PHONE))
    # The formats that embed no picture come first, as the drawers are still at work.
    files = {
        name: _render_one(name, document if name == "xlsx" else on_pages, {}) for name in _PLAIN if name in formats
    }
    pictures = _with_conversions(zip(figures, for_pages, strict=True), suffixes) if figures else {}
    files |= {name: _render_one(name, on_pages, pictures) for name in ("pdf", "docx") if name in formats}
    if "html" in formats:
        narrow = {f"{figure.stem}-phone.svg": svg for figure, svg in zip(figures, for_phones, strict=True)}
        files["html"] = _render_one("html", on_pages, pictures | narrow)
    return (pictures if "figures" in formats else {}) | {f"report.{n}": files[n] for n in formats if n in files}


def _load_drawing() -> None:
    from .render import pictures, statistical  # noqa: F401


def _draw(figure: Figure, canvas: Canvas) -> bytes:
    from .render.pictures import draw_svg

    return draw_svg(figure, canvas)


def _with_conversions(drawings: Iterable[tuple[Figure, bytes]], suffixes: set[str]) -> dict[str, bytes]:
    from .render.typesetting import converted

    drawn, converting = {}, {}
    with ThreadPoolExecutor(1) as pool:
        for figure, svg in drawings:
            drawn[f"{figure.stem}.svg"] = svg
            converting |= {
                f"{figure.stem}.{s}": pool.submit(converted, svg, s) for s in ("pdf", "png") if s in suffixes
            }
    return drawn | {name: work.result() for name, work in converting.items()}


def _render_one(name: str, document: Document, pictures: Pictures) -> bytes:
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
