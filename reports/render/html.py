"""One HTML file that asks nothing of the network."""

import base64
from pathlib import Path

import jinja2

from ...data.document import Document, Table
from .canvas import Pictures


def render_html(document: Document, pictures: Pictures) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["kind"] = lambda node: type(node).__name__
    templates.tests["labelled_twice"] = _is_labelled_twice
    templates.filters["embedded"] = lambda path: _embedded(pictures[path])
    return templates.get_template("report.html").render(document=document).encode()


def _is_labelled_twice(table: Table) -> bool:
    """Whether it takes two columns to tell a row, such as a question and an answer."""
    first = table.columns[0].texts
    return len(table.columns) > 2 and not table.columns[1].numeric and len(set(first) - {""}) < len(first)


def _embedded(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
