"""Sentences as vectors, from an ONNX encoder that runs on this machine. No text is encoded twice."""

import hashlib
import os
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import huggingface_hub
import numpy as np
import onnxruntime
import tokenizers

from ....data.errors import InputError
from ....data.files import StrPath
from ....data.results import Progress, no_progress
from .encoder_files import encoder_files
from .pooling import Recipe

_TEXTS_PER_SAVE = 1_000


class Encoder:
    """A sentence encoder from a folder, or by its name on Hugging Face. It pools and prompts as it declares."""

    def __init__(self, source: StrPath) -> None:
        files = encoder_files(source)
        tokenizer, network, self._recipe = files.tokenizer, files.network, files.recipe
        declared = b"" if self._recipe == Recipe() else repr(self._recipe).encode()
        self._fingerprint = hashlib.sha256(tokenizer.read_bytes() + network.read_bytes() + declared).hexdigest()[:32]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(self._recipe.tokens)
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._inputs = [given.name for given in self._session.get_inputs()]
            self._size = len(self._vector("text"))
        except Exception as error:  # onnxruntime's errors share no narrower base class
            raise InputError(f"{source}: is not a usable sentence encoder ({error}). Download it again.") from None

    def encode(self, texts: Sequence[str], progress: Progress = no_progress) -> np.ndarray:
        """A unit vector for each text. They are cached by a hash of the text, in Hugging Face's cache folder."""
        folder = huggingface_hub.cached_assets_path("user-altruism", "vectors")
        file = folder / f"{self._fingerprint}.sqlite"
        vectors = np.empty((len(texts), self._size), np.float16)
        try:
            with closing(sqlite3.connect(file, timeout=120)) as cache, ThreadPoolExecutor(os.cpu_count()) as threads:
                cache.execute("CREATE TABLE IF NOT EXISTS vectors (text_hash BLOB PRIMARY KEY, vector BLOB)")
                for start in range(0, len(texts), _TEXTS_PER_SAVE):
                    batch = texts[start : start + _TEXTS_PER_SAVE]
                    vectors[start : start + len(batch)] = self._through(cache, threads, batch)
                    progress(start + len(batch), len(texts))
        except sqlite3.Error as error:
            raise InputError(f"{file}: this cache cannot be used ({error}). Free some space, or delete it.") from None
        return vectors

    def _through(self, cache: sqlite3.Connection, threads: ThreadPoolExecutor, texts: Sequence[str]) -> np.ndarray:
        keys = [hashlib.sha256(text.encode()).digest()[:16] for text in texts]
        found = dict(cache.execute(f"SELECT * FROM vectors WHERE text_hash IN ({','.join('?' * len(keys))})", keys))
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        fresh = dict(zip(missing, map(np.ndarray.tobytes, threads.map(self._vector, missing.values())), strict=True))
        with cache:
            cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
        found |= fresh
        return np.frombuffer(b"".join(found[key] for key in keys), np.float16).reshape(len(keys), -1)

    def _vector(self, text: str) -> np.ndarray:
        # One text at a time: eight-bit networks scale by the batch, so a vector would depend on its neighbours.
        ids = np.array([self._tokenizer.encode(self._recipe.prepared(text)).ids or [0]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = np.asarray(self._session.run(None, {name: given[name] for name in self._inputs})[0])
        vector = self._recipe.pooled(output.reshape(-1, output.shape[-1]))
        return (vector / (np.linalg.norm(vector) or 1)).astype(np.float16)
