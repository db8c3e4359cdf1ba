"""The .npz form: what `scipy.sparse.save_npz` writes, with the ids of users and items beside it."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ... import limits
from ...errors import InputError
from ...files import existing_file
from ..labels import Labelled
from .cells import LARGEST_RATING


def write_npz(path: Path, matrix: Labelled) -> None:
    values, users, items = matrix
    rows = sparse.csr_array(values)
    with path.open("wb") as file:
        np.savez(
            file,
            **{part: getattr(rows, part) for part in ("data", "indices", "indptr", "shape")},
            format=b"csr",
            _is_array=True,
            dense=isinstance(values, np.ndarray),
            users=users.to_numpy(str),
            items=items.to_numpy(str),
            headers=[str(users.name or ""), str(items.name or "")],
        )


def read_npz(path: Path) -> Labelled:
    """In a file from SciPy, which has no ids, users and items are numbered from 0."""
    existing_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_limit(unpacked, 8 * limits.FILE_BYTES, "bytes unpacked", path)
        with np.load(path) as saved:
            values, users, items = _checked(sparse.load_npz(path), saved)
            return values.toarray() if saved.get("dense", False) else values, users, items
    except InputError:
        raise
    except Exception as error:  # zipfile, NumPy and SciPy share no error class for a damaged file
        raise InputError(f"{path}: is not a whole sparse matrix ({error}). Write it again.") from None


def _checked(stored: Any, saved: np.lib.npyio.NpzFile) -> tuple[sparse.csr_array, pd.Index, pd.Index]:
    if max(stored.shape) > limits.CELLS:
        raise ValueError(f"its shape is {stored.shape}")
    values: Any = sparse.csr_array(stored, dtype=float)
    values.check_format()
    values.sum_duplicates()
    if not ((values.data >= 0) & (values.data <= LARGEST_RATING)).all():
        raise ValueError("it has negative, missing or infinite ratings")
    users, items = (
        pd.Index(saved[key] if key in saved else np.arange(size), name=str(header) or None).astype("str")
        for key, size, header in zip(("users", "items"), stored.shape, saved.get("headers", ["", ""]), strict=True)
    )
    if (users.nunique(), items.nunique()) != values.shape or (len(users), len(items)) != values.shape:
        raise ValueError("its ids do not match its rows and columns")
    return values, users, items
