import numpy as np
import pytest

from altruism.data.errors import InputError
from altruism.survey.coding.machine.encoder import Encoder


def test_a_text_is_encoded_only_once_and_never_stored(encoder, vector_cache, monkeypatch):
    first = Encoder(encoder).encode(["a rude cashier", "", "cheap " * 10_000])
    again, encoded = Encoder(encoder), []
    vector = again._vector
    monkeypatch.setattr(again, "_vector", lambda text: encoded.append(text) or vector(text))
    np.testing.assert_array_equal(again.encode(["garage", "a rude cashier"])[1], first[0])
    assert encoded == ["garage"]
    assert b"cashier" not in next(vector_cache.glob("*.sqlite")).read_bytes()


def test_progress_reaches_the_end(encoder):
    reports = []
    Encoder(encoder).encode([str(number) for number in range(1500)], lambda *report: reports.append(report))
    assert reports == [(1000, 1500), (1500, 1500)]


def test_a_damaged_or_incomplete_folder_says_what_is_wrong(encoder):
    (encoder / "model.onnx").write_bytes(b"cut off")
    with pytest.raises(InputError, match="not a usable sentence encoder"):
        Encoder(encoder)
    (encoder / "model.onnx").unlink()
    with pytest.raises(InputError, match="has none of the files"):
        Encoder(encoder)
