import json
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

NOTEBOOK = json.loads((Path(__file__).parents[1] / "docs" / "tour.ipynb").read_text(encoding="utf-8"))
CODE_CELLS = [cell for cell in NOTEBOOK["cells"] if cell["cell_type"] == "code"]


def test_the_notebook_is_stored_without_outputs():
    assert not any(cell["outputs"] or cell["execution_count"] for cell in CODE_CELLS)


def test_the_notebook_goes_from_a_download_to_a_labelled_figure(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    plt.switch_backend("agg")
    variables = {}
    for cell in CODE_CELLS:
        exec("".join(cell["source"]), variables)
    plt.close(figure := variables["figure"])

    answers = pd.Series(variables["wave"].answers[variables["question"]]).value_counts(normalize=True)
    axes = figure.axes[0]
    drawn = {label.get_text(): bar.get_width() for label, bar in zip(axes.get_yticklabels(), axes.patches, strict=True)}
    assert drawn == pytest.approx(answers.to_dict())
    assert figure.get_supxlabel().startswith("Generated sample data")
    assert (variables["folder"] / "shares.png").stat().st_size > 0
