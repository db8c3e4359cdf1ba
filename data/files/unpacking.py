"""The content of a file of any size, packed or not."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

from isal import igzip_threaded, isal_zlib

from .. import limits
from ..errors import InputError, find_name, listing
from ..results import Progress
from .inputs import file_on_disk

CHUNK_BYTES = 1 << 18
"""Small enough to stay in the processor's cache through every pass over it."""
ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_DAMAGE: tuple[Any, ...] = (
    EOFError,
    OSError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    isal_zlib.error,
    lzma.LZMAError,
)
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml", "Index/Document.iwa"}
"""What shows that a zip is itself a workbook or a document, and not the packing around one."""


def _open_zstd(file: io.BufferedReader) -> io.BufferedReader:
    import pyarrow as pa

    return io.BufferedReader(pa.CompressedInputStream(file, "zstd"))


# Known by their first bytes, since browsers unpack downloads and leave the name as it was.
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    _GZIP: gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": _open_zstd,
}


def unpacked_bytes(path: Path) -> bytes:
    return b"".join(unpacked_chunks(path, whole=CHUNK_BYTES))


def unpacked_chunks(path: Path, whole: int = 0, streamed: Progress | None = None) -> Generator[bytes]:
    """The content in small chunks.

    A file that is read `whole` must keep to the limit, and after its first chunk comes in chunks of that many bytes.
    One that is `streamed` reports its progress, and its gzip is unpacked on a second core.
    """
    on_disk = file_on_disk(path)
    size, unpacked = on_disk.stat().st_size, 0
    limits.check_limit(size if whole else 0, limits.FILE_BYTES, "bytes", path)
    unpackers = _UNPACKERS | {_GZIP: igzip_threaded.open} if streamed else _UNPACKERS
    with on_disk.open("rb") as file:
        try:
            with _unpacked(file, path, unpackers) as stream:
                while chunk := stream.read(whole if whole and unpacked else CHUNK_BYTES):
                    unpacked += len(chunk)
                    limits.check_limit(unpacked if whole else 0, limits.FILE_BYTES, "bytes unpacked", path)
                    yield chunk
                    if streamed:
                        streamed(size if file.closed else file.tell(), size)
        except _DAMAGE as error:
            place = f"{path}, line {_readable_lines(path) + 1}"
            raise InputError(f"{place}: the file is cut off or damaged ({error}). Download it again.") from None


def _unpacked(file: io.BufferedReader, path: Path, unpackers: dict[bytes, Callable[[Any], Any]]) -> Any:
    start = file.peek(8)
    if not start.startswith(ZIP):
        return next((unpack(file) for magic, unpack in unpackers.items() if start.startswith(magic)), file)
    archive = zipfile.ZipFile(file)
    members = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
    if _OFFICE_PARTS.intersection(members):
        file.seek(0)
        return file
    if not path.is_file():
        by_name = {Path(member).name: member for member in members}
        return archive.open(by_name[find_name("file", path.name, by_name, str(path.parent))])
    if len(members) != 1:
        raise InputError(f"{path}: holds {listing(members) or 'nothing'}. Unpack it and name the file that you mean.")
    return archive.open(members[0])


def _readable_lines(path: Path) -> int:
    """How many lines come before the damage. Reading ahead hides this, so the file is read again in small steps."""
    lines = 0
    with suppress(*_DAMAGE), file_on_disk(path).open("rb") as file, _unpacked(file, path, _UNPACKERS) as stream:
        while piece := stream.read1(1 << 13):
            lines += piece.count(b"\n")
    return lines
