"""Which format a file has, told by its content and never by its name."""

import mmap
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from ..errors import InputError
from ..files.encodings import codec_name
from ..files.text import TextFile
from ..files.unpacking import ZIP, unpacked_bytes, unpacked_chunks
from .delimited import open_delimited
from .parquet import open_parquet
from .table_file import TableFile

_PARQUET, _OLD_OFFICE = b"PAR1", b"\xd0\xcf\x11\xe0"
_LABELLED = {"SPSS": rb"\$FL[23]@", "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"}
_NO_TABLES = {
    "a PDF document": rb"%PDF-",
    "a Word document": rb"\{\\rtf|PK\x03\x04.*word/(_rels/)?document|\xd0\xcf\x11\xe0.{508}\xec\xa5",
    "a PowerPoint presentation": rb"PK\x03\x04.*ppt/(_rels|slides)/",
    "an OpenDocument text": rb"PK\x03\x04.{26}mimetypeapplication/vnd.oasis.opendocument.text",
    "a Numbers document": rb"PK\x03\x04.*Index/Document.iwa",
    "an R data file (.rds or .RData)": rb"RD[XA][23]\n|X\n\0\0\0",
    "a SAS data set": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}",
    "an SQLite database": rb"SQLite format 3\0",
    "a Feather file": rb"ARROW1\0|FEA1\0",
    "a NumPy, HDF5 or pickle file": rb"\x93NUMPY|\x89HDF|\x80[\x04\x05]\x95",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a 7-Zip or RAR archive": rb"7z\xbc\xaf|Rar!\x1a",
    "a tar archive": rb".{257}ustar[\0 ][0 ][0\0]",
    "a web page or XML": rb"(?i)\s*<(!doctype html|html|\?xml)",
}


def tables_in(path: Path, sheet: str | None, encoding: str | None) -> Sequence[TableFile]:
    """The one table of a file, or a workbook's sheets. A format's library loads only for a file that needs it."""
    source, start = str(path), next(unpacked_chunks(path), b"")
    if what := _recognised(start, _NO_TABLES):
        raise InputError(f"{path}: is {what}, which cannot be read. Save the table as CSV or .xlsx.")
    if start.startswith((ZIP, _OLD_OFFICE)):
        from .sheets import open_sheets

        return open_sheets(unpacked_bytes(path), source, sheet)
    if program := _recognised(start, _LABELLED):
        from .labelled import open_labelled

        return [open_labelled(program, unpacked_bytes(path), source, encoding and codec_name(encoding, path))]
    if start.startswith(_PARQUET):
        return [open_parquet(_seekable(path), source)]
    text = TextFile(path, encoding)
    if re.match(rb"\s*(\{|\[\s*(\{|$))", next((block for block in text.blocks() if block.strip()), b"")):
        from .json_lines import open_json_lines

        return [open_json_lines(text)]
    return [open_delimited(text)]


def _recognised(start: bytes, signatures: dict[str, bytes]) -> str | None:
    return next((name for name, signature in signatures.items() if re.match(signature, start, re.DOTALL)), None)


def _seekable(path: Path) -> Path | pa.Buffer:
    """Parquet is read from its end, so a packed file is unpacked to disk first."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_PARQUET)) == _PARQUET:
                return path
    with tempfile.TemporaryFile() as unpacked:
        unpacked.writelines(unpacked_chunks(path))
        unpacked.flush()
        return pa.py_buffer(mmap.mmap(unpacked.fileno(), 0, access=mmap.ACCESS_READ))  # it outlives the file
