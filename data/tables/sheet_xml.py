"""What calamine does not tell of a sheet, or only by parsing it twice: merged ranges, and formulas with no result.

Parsing a sheet in Python takes several times as long as calamine's whole reading. So its bytes are searched first, and
only a sheet that shows a sign of either is parsed.
"""

import io
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from xlsxwriter.utility import xl_cell_to_rowcol

_FORMULA_WITHOUT_VALUE = re.compile(
    # It starts with the letter, which is found much faster than the bracket that every tag has.
    rb"f(?<=[<:]f)(?:\s[^<>]*?)?(?:/>|>[^<]*</(?:\w+:)?f>)(?!\s*<(?:\w+:)?v>[^<])(?P<empty>\s*<(?:\w+:)?v\b)?"
)
_STAND_IN = b"</f><v>0</v>"
_MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_ODS_SIGNS = (rb"""number-rows-spanned=["'](?!1["'])""", rb""":formula=(?:"[^"]*"|'[^']*')[^<>]*(?:/>|>\s*</)""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True, order=True)
class Span:
    """The cells of one column from the `first` row to the `last`. Rows count from 1, and columns from 0."""

    first: int
    last: int
    column: int


@dataclass(frozen=True)
class Markup:
    """The first column of each `merged` range, and the cells whose formula is `uncalculated`."""

    merged: Sequence[Span] = ()
    uncalculated: Sequence[Span] = ()


def xlsx_markup(archive: ZipFile, sheet: str) -> Markup:
    xml = _xlsx_sheet(archive, sheet)
    cells_end = xml.rfind(b"sheetData")
    merged = [next(_spans(cells.decode())) for cells in _MERGED_RANGE.findall(xml, cells_end)]
    suspect = not all(map(_is_empty_text, _FORMULA_WITHOUT_VALUE.finditer(xml, 0, cells_end)))
    return Markup(merged, list(_xlsx_uncalculated(xml)) if suspect else ())


def _xlsx_sheet(archive: ZipFile, sheet: str) -> bytes:
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    book = next(name for name in parts if posixpath.basename(name) == "workbook.xml")
    folder = posixpath.dirname(book)
    workbook = archive.read(parts[book])
    entry = next(each for each in fromstring(workbook).iterfind("*/*") if each.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = fromstring(archive.read(parts[posixpath.join(folder, "_rels/workbook.xml.rels")]))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    # Some libraries write the path from the archive's root, but without the slash that says so.
    path = posixpath.join("/", folder, target.lower().removeprefix(f"{folder}/"))
    xml = archive.read(parts[posixpath.normpath(path)[1:]])
    return _without_stand_ins(xml) if b'fullCalcOnLoad="1"' in workbook else xml


def _without_stand_ins(xml: bytes) -> bytes:
    """XlsxWriter stores 0 for every formula, in a workbook that asks to be calculated when it is opened."""
    return xml.replace(_STAND_IN, b"</f>") if xml.count(_STAND_IN) == xml.count(b"</f>") else xml


def _spans(cells: str) -> Iterator[Span]:
    """The columns of a range such as `B2:C9`, or of one cell."""
    start, _, end = cells.partition(":")
    (top, left), (bottom, right) = xl_cell_to_rowcol(start), xl_cell_to_rowcol(end or start)
    return (Span(top + 1, bottom + 1, j) for j in range(min(left, right), max(left, right) + 1))


def _is_empty_text(formula: re.Match[bytes]) -> bool:
    """An empty value is a result only in a cell that is marked as text."""
    cell = formula.string.rfind(b"<", 0, formula.string.rfind(b"<", 0, formula.start()))
    return bool(formula["empty"]) and b't="str"' in formula.string[cell : formula.start()]


def _xlsx_uncalculated(xml: bytes) -> Iterator[Span]:
    number = 0
    for _, row in iterparse(io.BytesIO(xml)):
        if not row.tag.endswith("}row"):
            continue
        # A row or a cell that does not give its place follows the one before.
        number, column = int(row.get("r", number + 1)), -1
        namespace = row.tag.removesuffix("row")
        for cell in row if row.find(f"*/{namespace}f") is not None else ():
            column = xl_cell_to_rowcol(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
            if (formula := cell.find(f"{namespace}f")) is not None and not _has_result(cell, namespace):
                is_array = formula.get("t") == "array" and "ref" in formula.attrib
                yield from _spans(formula.attrib["ref"]) if is_array else [Span(number, number, column)]
        row.clear()


def _has_result(cell: Element, namespace: str) -> bool:
    value = cell.findtext(f"{namespace}v")
    return bool(value) or (value == "" and cell.get("t") == "str") or cell.find(f"{namespace}is") is not None


def ods_markup(archive: ZipFile, sheet: str) -> Markup:
    xml = archive.read("content.xml")
    merged, uncalculated = [], []
    for rows, columns, cell in _ods_cells(xml, sheet) if any(re.search(sign, xml) for sign in _ODS_SIGNS) else ():
        if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
            merged += [Span(rows[0], rows[0] + height - 1, j) for j in columns]
        if f"{_TABLE}formula" in cell.attrib and not _has_ods_result(cell):
            uncalculated += [Span(rows[0], rows[-1], j) for j in columns]
    return Markup(merged, uncalculated)


def _has_ods_result(cell: Element) -> bool:
    """A result of empty text is saved as an empty paragraph, with no value."""
    return len(cell) > 0 or any(name.endswith("value") for name in cell.attrib)


def _ods_cells(xml: bytes, sheet: str) -> Iterator[tuple[range, range, Element]]:
    """Each cell of a sheet, with the rows and columns over which it is repeated."""
    name, rows = None, range(1)
    for event, element in iterparse(io.BytesIO(xml), ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            name = element.get(f"{_TABLE}name")
        elif event == "end" and element.tag == f"{_TABLE}table-row":
            if name == sheet:
                rows, columns = _following(rows, element, "rows"), range(0)
                for cell in element:
                    columns = _following(columns, cell, "columns")
                    yield rows, columns, cell
            element.clear()


def _following(before: range, element: Element, unit: str) -> range:
    return range(before.stop, before.stop + int(element.get(f"{_TABLE}number-{unit}-repeated", 1)))
