import pandas as pd
import pytest


@pytest.fixture
def study_of(tmp_path):
    """Write a study whose waves are plain tables, each given as its columns."""

    def write(settings, *waves):
        declared = ""
        for number, columns in enumerate(waves, 1):
            pd.DataFrame(columns).to_csv(tmp_path / f"{number}.csv", index=False)
            declared += f'[[survey.wave]]\nname = "{number}"\nexport = "{number}.csv"\n'
        (tmp_path / "study.toml").write_text(f"format = 1\n{declared}{settings}\n", encoding="utf-8")
        return tmp_path

    return write
