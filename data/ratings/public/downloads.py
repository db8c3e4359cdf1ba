"""Downloads into a cache: resumed where they broke off, and checked against the hash taken when they arrived."""

import hashlib
import re
from pathlib import Path

import requests
import requests.adapters
import urllib3
from filelock import FileLock

from ...errors import InputError
from ...files import sha256, write_bytes
from ...files.cache import cache_root
from ...results import Progress

_ATTEMPTS = 5
_TIMEOUT_SECONDS = 60
_RETRY = urllib3.Retry(_ATTEMPTS, backoff_factor=0.1, status_forcelist=(429, 502, 503, 504), raise_on_status=False)
"""For what goes wrong before the first byte. A download that breaks off later is resumed."""


def cache_folder(dataset: str, address: str) -> Path:
    """Each address has a folder of its own, so that files from different copies never mix."""
    return cache_root() / f"{dataset}-{hashlib.sha256(address.encode()).hexdigest()[:8]}"


def cached_download(address: str, path: Path, progress: Progress) -> str:
    """Bring the file at `address` to `path`, unless it lies there unchanged, and give its SHA-256."""
    path.parent.mkdir(parents=True, exist_ok=True)
    record = _beside(path, "sha256")
    with FileLock(_beside(path, "lock")):
        if path.exists() and record.exists() and record.read_bytes() == _record(digest := sha256(path), path):
            return digest
        _download(address, path, progress)
        write_bytes(record, _record(digest := sha256(path), path))
        return digest


def distrust(path: Path) -> None:
    """Have a cached file downloaded again the next time that it is needed."""
    _beside(path, "sha256").unlink(missing_ok=True)


def _record(digest: str, path: Path) -> bytes:
    """A line that `sha256sum --check` reads."""
    return f"{digest}  {path.name}\n".encode()


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}.{suffix}")


def _download(address: str, path: Path, progress: Progress) -> None:
    part, version = _beside(path, "part"), _beside(path, "version")
    with requests.Session() as session:
        session.mount(address, requests.adapters.HTTPAdapter(max_retries=_RETRY))
        if not any(_completes(session, address, part, version, progress) for _ in range(_ATTEMPTS)):
            raise InputError(
                f"{address}: the download keeps breaking off, now at byte {part.stat().st_size:,}. "
                "Run this again to go on."
            )
    part.replace(path)
    version.unlink()


def _completes(session: requests.Session, address: str, part: Path, version: Path, progress: Progress) -> bool:
    try:
        return _continue(session, address, part, version, progress)
    except requests.RequestException as error:
        reason = f"{error.response.status_code} {error.response.reason}" if error.response is not None else ""
        raise InputError(
            f"{address}: cannot be downloaded ({reason or type(error).__name__}). Check the connection, "
            "or give another address or a folder of the files as the source."
        ) from None
    except urllib3.exceptions.HTTPError:
        return False


def _continue(session: requests.Session, address: str, part: Path, version: Path, progress: Progress) -> bool:
    """Download the rest of the partial file `part`, and say whether it is then complete.

    A server sends the whole file if it cannot resume, or if the file has changed.
    """
    done = part.stat().st_size if part.exists() else 0
    known = version.read_text("utf-8") if version.exists() else ""
    # Positions in the file mean nothing once a server has packed it on the way.
    headers = {"Accept-Encoding": "identity"}
    if done and known:
        headers |= {"Range": f"bytes={done}-", "If-Range": known}
    with session.get(address, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        is_piece = response.status_code == 206
        piece = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", "")) if is_piece else None
        resumed = bool(piece and int(piece[1]) == done and _version(response) in (known, ""))
        if "Range" in headers and response.status_code in (206, 416) and not resumed:
            part.unlink()
            return _continue(session, address, part, version, progress)
        response.raise_for_status()
        with part.open("ab" if resumed else "wb") as file:
            write_bytes(version, (known if resumed and done else _version(response)).encode())
            total = int(piece[2]) if piece else response.raw.length_remaining or 0
            for chunk in response.raw.stream(1 << 16, decode_content=False):
                file.write(chunk)
                progress(file.tell(), total)
            # A server may send less of the file than it was asked for.
            return not is_piece or (resumed and file.tell() == total)


def _version(response: requests.Response) -> str:
    """A tag that identifies this version of the file. HTTP does not allow a weak ETag for resuming."""
    tag = response.headers.get("ETag", "")
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")
