import pytest

from altruism.data.errors import InputError
from altruism.data.files import replacing, write_bytes
from altruism.data.study import open_study


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 3\nnovelty = 1", "has format 3, and this release reads 2"),
        ("format = 1\nsede = 1", "unknown setting 'sede'. Did you mean 'seed'"),
        ("format = 1\nseed = -1", "seed: should be greater than or equal to 0, not -1"),
        ("format = 1\nseed = ", "is not valid TOML.*line 2|end of document"),
        ("seed = 1", "format: this setting is required"),
    ],
)
def test_a_wrong_study_file_says_what_is_wrong(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        open_study(tmp_path)


def test_a_study_file_saved_on_windows_opens(tmp_path):
    (tmp_path / "study.toml").write_bytes("# étude\r\nFormat = 1\r\nSEED = 7\r\n".encode("utf-16"))
    study = open_study(tmp_path / "study.toml")
    assert (study.seed, study.path(r"waves\one")) == (7, tmp_path / "waves" / "one")


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    write_bytes(tmp_path / "a", b"old")
    with pytest.raises(OSError), replacing(tmp_path / "a") as draft:
        draft.write_bytes(b"half")
        raise OSError("disk full")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a", b"old")]
