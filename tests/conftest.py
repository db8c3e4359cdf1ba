import os

# Tests run side by side in processes, where BLAS threads only get in each other's way.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import gc
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # statsmodels and Hypothesis collect garbage, and would walk all that is imported each time


@pytest.fixture(scope="session")
def shared():
    """The folder of real public files, which lies beside the project and is not part of it."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real files in ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["ALTRUISM_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def sample_study(tmp_path):
    """A copy of the sample study that a test may change."""
    from altruism.data.study import SAMPLE_FOLDER

    return Path(shutil.copytree(SAMPLE_FOLDER, tmp_path / "study"))


@dataclass
class Run:
    status: int
    out: str
    err: str


@pytest.fixture
def altruism(monkeypatch, capsys):
    """Run the command as a user would type it."""
    from altruism.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["altruism", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run
