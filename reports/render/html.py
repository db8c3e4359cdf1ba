"""One HTML file that asks nothing of the network."""

import base64
from pathlib import Path

import jinja2

from ...data.document import Document
from .pictures import Pictures


def render_html(document: Document, pictures: Pictures) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["kind"] = lambda node: type(node).__name__
    templates.filters["embedded"] = lambda path: (
        "data:image/svg+xml;base64," + base64.b64encode(pictures[path]).decode()
    )
    return templates.get_template("report.html").render(document=document).encode()
