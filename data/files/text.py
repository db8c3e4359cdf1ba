"""A text file of any size and encoding, as blocks of whole lines in UTF-8."""

import codecs
import itertools
import unicodedata
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

from .. import limits
from ..errors import InputError
from ..results import Progress
from .inputs import StrPath
from .unpacking import unpacked_chunks

# What survey platforms and Excel write. Rarer code pages would only be mistaken for these.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]
_ADVICE = "Download it again, save it as CSV UTF-8, or name its encoding with --encoding, or `encoding` in study.toml."


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """The text of a file, with composed accents and Unix line ends."""
    return unicodedata.normalize("NFC", unix_lines(b"".join(TextFile(Path(path), encoding).blocks())).decode())


def unix_lines(block: bytes) -> bytes:
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


class TextFile:
    """Unless `encoding` is given, the first text that is not ASCII settles it for every later read."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.encoding = path, encoding and codec_name(encoding, path)

    def blocks(self, size: int = 0, streamed: Progress | None = None) -> Generator[bytes]:
        """Line ends stay as they are. The arguments are those of `unpacked_chunks`."""
        try:
            yield from self._blocks(unpacked_chunks(self.path, size, streamed))
        except (UnicodeError, OverflowError):
            pass
        else:
            return
        # Counting lines takes time, so only a file that has failed is read again to find the place.
        line = 1
        try:
            for block in self._blocks(unpacked_chunks(self.path, size, lambda *_: None)):
                line += block.count(b"\n")
        except OverflowError:
            limits.check_limit(limits.LINE_BYTES + 1, limits.LINE_BYTES, "bytes in a line", f"{self.path}, line {line}")
        except UnicodeError as error:
            line += error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
        raise InputError(f"{self.path}, line {line}: is not text in {self.encoding or 'a known encoding'}. {_ADVICE}")

    def _blocks(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        first = next(chunks, b"")
        chunks = itertools.chain([first], chunks)
        if b"\0" in first[:4] or first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self.encoding = self.encoding or _detected(first)
        # Line ends can be found in the bytes of every encoding but UTF-16 and UTF-32.
        if wide := (self.encoding or "").startswith(("utf-16", "utf-32")):
            chunks = map(str.encode, codecs.iterdecode(chunks, str(self.encoding)))
        for block in _whole_lines(chunks):
            if (zero := block.find(b"\0")) >= 0:
                raise UnicodeDecodeError("text", block, zero, zero + 1, "a zero byte")
            yield (block if wide or block.isascii() else self._in_utf8(block)).removeprefix(codecs.BOM_UTF8)

    def _in_utf8(self, block: bytes) -> bytes:
        self.encoding = self.encoding or _detected(block)
        text = block.decode(self.encoding)
        return block if self.encoding == "utf-8" else text.encode()


def codec_name(encoding: str, path: Path) -> str:
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"{path}: unknown encoding {encoding!r}. Give one such as utf-8, cp1252 or cp932.") from None
    return codecs.lookup(encoding).name


def _detected(content: bytes) -> str:
    if b"\0" not in content:
        # The library judges by how much a reading looks like prose, and so can pass over valid UTF-8 in a table.
        with suppress(UnicodeDecodeError):
            content.decode()
            return "utf-8"
        content = b"".join(itertools.filterfalse(bytes.isascii, content.splitlines(keepends=True)))
    from charset_normalizer import from_bytes

    if (best := from_bytes(content, cp_isolation=_ENCODINGS, threshold=9, preemptive_behaviour=False).best()) is None:
        raise UnicodeError
    return codecs.lookup(best.encoding).name


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        # A carriage return at the very end may be half of a Windows line end, so it waits for the next chunk.
        if end := chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1:
            yield rest + memoryview(chunk)[:end]
            rest = b""
        if len(rest := rest + chunk[end:]) > limits.LINE_BYTES:
            raise OverflowError
    if rest:
        yield rest
