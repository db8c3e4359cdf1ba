import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from altruism.data.errors import InputError
from altruism.data.files import read_text

CHARACTERS = st.characters(codec="utf-8", exclude_characters="\0\r\ufeff") | st.sampled_from("a,\né£я字")


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "t.txt"

    def text(content, encoding=None):
        path.write_bytes(content)
        return read_text(path, encoding)

    return text


@settings(max_examples=200)
@given(st.text(CHARACTERS, max_size=12))
def test_utf8_is_never_misread_however_short(read, text):
    assert read(text.encode()) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(("text", "encoding"), [("Łódź", "cp1250"), ("Да", "Windows-1251"), ("字,a", "utf-16-le")])
def test_a_given_encoding_overrules_the_guess(read, text, encoding):
    assert read(text.encode(encoding), encoding) == text


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"a", "klingon", "unknown encoding 'klingon'"),
        (b"a", "base64", "unknown encoding"),
        ("a\né".encode("cp1252"), "utf8", "line 2: is not text in utf-8.*--encoding"),
        ("é".encode(), "cp1252", "is in UTF-8, not cp1252"),
        ("ab".encode("utf-16"), "cp1252", "is not text in cp1252"),
        ("é\n".encode() * 200_000 + "é\n".encode("cp1252"), None, "line 200001: is not text in utf-8"),
    ],
    ids=range(6),
)
def test_a_wrong_encoding_is_a_clear_error(read, content, encoding, message):
    with pytest.raises(InputError, match=message):
        read(content, encoding)
