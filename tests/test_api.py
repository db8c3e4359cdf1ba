"""What every public package promises, so that a user who knows one can guess the others."""

import importlib
import inspect
import os
import pkgutil
import typing

import pandas as pd
import pytest

import altruism
from altruism import data, experiment

PACKAGES = [importlib.import_module(f"altruism.{name}") for name in altruism.__all__]
OTHER_NAMES = {"matrix": "ratings", "item": "to", "target": "to", "name": "wave"}
"""Parameter names that are not used, each with the one that is. The theory's `item` is a position, not a target."""
TABLES = {"ratings", "events", "genres", "labels", "answers", "codebook"}


def each(packages):
    return pytest.mark.parametrize("package", packages, ids=lambda package: package.__name__)


def parameters(package):
    for name in package.__all__:
        if inspect.isfunction(function := getattr(package, name)):
            yield from ((name, parameter) for parameter in inspect.signature(function).parameters.values())


every_package = each(PACKAGES)
every_labelled_package = each([package for package in PACKAGES if package is not altruism.theory])


@each([altruism, *PACKAGES])
def test_dir_lists_the_public_names_and_no_others(package):
    assert sorted(name for name in dir(package) if not name.startswith("_")) == sorted(package.__all__)


@every_package
def test_every_public_name_loads_and_is_documented(package):
    assert [name for name in package.__all__ if not getattr(package, name).__doc__] == []


@every_package
def test_no_public_name_hides_a_module(package):
    assert {module.name for module in pkgutil.iter_modules(package.__path__)} & set(package.__all__) == set()


@every_labelled_package
def test_one_thing_has_one_name(package):
    wrong = [(name, parameter.name) for name, parameter in parameters(package) if parameter.name in OTHER_NAMES]
    assert [f"{function}: call `{name}` `{OTHER_NAMES[name]}`" for function, name in wrong] == []


@every_labelled_package
def test_a_table_may_be_a_path_or_a_dataframe(package):
    for name, parameter in parameters(package):
        if parameter.name in TABLES:
            kinds = {kind.__name__ for kind in typing.get_args(parameter.annotation)}
            assert {"str", os.PathLike.__name__, "DataFrame"} <= kinds, f"{name}({parameter.name})"


@pytest.mark.parametrize(
    "run",
    [
        lambda ratings: experiment.item_groups(ratings),
        lambda ratings: experiment.plan(ratings=ratings, to="c", alpha=15**0.5).collective,
        lambda ratings: experiment.simulate(ratings=ratings, to="c", source="a", draws=2).draws,
        lambda ratings: experiment.tipping(ratings=ratings, to="c", source="a", margin=0).curve,
        lambda ratings: experiment.measure_exposure(ratings=ratings, to="c", learner="popular", top=1, draws=2).draws,
    ],
    ids=["item_groups", "plan", "simulate", "tipping", "measure_exposure"],
)
def test_a_dataframe_and_its_file_give_the_same_result(run, tmp_path):
    frame = pd.DataFrame(altruism.theory.one_item_each([100, 90, 10, 10]), columns=["a", "b", "c", "d"])
    data.write_ratings(frame, path := tmp_path / "ratings.csv")
    pd.testing.assert_frame_equal(run(frame), run(path))
