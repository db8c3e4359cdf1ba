"""Running typst, which sets the PDF report and turns each SVG figure into PDF and PNG."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import matplotlib
import typst

from .fonts import needs_other_fonts

_FIGURE_FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
_PIXELS_PER_INCH = 220
_ONE_PICTURE = '#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n#image("figure.svg")'


def typeset(
    source: str, pictures: Mapping[str, bytes], suffix: Literal["pdf", "png"] = "pdf", tagged: bool = True
) -> bytes:
    """Compile typst `source`, which may show the SVG `pictures` by their paths."""
    files = {"main.typ": source.encode(), **pictures}
    # Searching the machine's fonts is slow and makes the result depend on it, so only other scripts do.
    built_in = not any(needs_other_fonts(content.decode()) for content in files.values())
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "figures").mkdir()
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        result = typst.compile(
            Path(folder, "main.typ"),
            font_paths=[_FIGURE_FONTS],
            ignore_system_fonts=built_in,
            format=suffix,
            pdf_tags=tagged,
            ppi=_PIXELS_PER_INCH,
        )
    assert isinstance(result, bytes)  # a list only for several pages of PNG
    return result


def converted(svg: bytes, suffix: Literal["pdf", "png"]) -> bytes:
    """Far quicker than drawing the figure again, and it shapes scripts that matplotlib cannot."""
    return typeset(_ONE_PICTURE, {"figure.svg": svg}, suffix)
