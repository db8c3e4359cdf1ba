import doctest
import importlib
import inspect
import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
REFERENCE = runpy.run_path(str(ROOT / "docs" / "build_reference.py"))
PACKAGES = [importlib.import_module(f"altruism.{name}") for name in REFERENCE["PACKAGES"]]
FUNCTIONS = [
    pytest.param(package, getattr(package, name), id=f"{package.__name__}.{name}")
    for package in PACKAGES
    for name in package.__all__
    if inspect.isfunction(getattr(package, name))
]
MODULES_WITH_EXAMPLES = [
    ".".join(("altruism", *file.relative_to(ROOT).with_suffix("").parts)).removesuffix(".__init__")
    for folder in ("cli", *REFERENCE["PACKAGES"])
    for file in sorted((ROOT / folder).rglob("*.py"))
    if b">>>" in file.read_bytes()
]


def described(member, section):
    """Each parameter that a section of the docstring names, with what it says of it."""
    text = REFERENCE["sections"](member).get(section, "")
    return {name: meaning for names, meaning in REFERENCE["parameters"](text) for name in names}


@pytest.mark.parametrize(("package", "function"), FUNCTIONS)
def test_a_public_function_gives_its_parameters_its_result_and_an_example(package, function):
    sections, signature = REFERENCE["sections"](function), inspect.signature(function)
    own = described(function, "Args")
    assert set(own) == set(signature.parameters)
    shared = {name for name, meaning in own.items() if meaning == f"See `{package.__name__}`."}
    assert shared <= set(described(package, "Shared parameters"))
    assert ("Returns" in sections) == (signature.return_annotation is not None)
    assert re.search(rf"^>>> .*\b{function.__name__}\(", sections["Example"], re.MULTILINE)


@pytest.mark.parametrize(("package", "function"), FUNCTIONS)
def test_a_public_functions_example_runs_in_an_empty_folder(package, function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"np": np, "pd": pd} | {name: getattr(package, name) for name in package.__all__}
    example = doctest.DocTestParser().get_doctest(function.__doc__, names, function.__name__, None, 0)
    assert doctest.DocTestRunner(verbose=False).run(example).failed == 0


def test_the_examples_of_internal_functions_hold():
    public = {f"{function.__module__}.{function.__name__}" for _, function in (each.values for each in FUNCTIONS)}
    found = (doctest.DocTestFinder().find(importlib.import_module(name)) for name in MODULES_WITH_EXAMPLES)
    internal = [
        example for examples in found for example in examples if example.examples and example.name not in public
    ]
    runner = doctest.DocTestRunner(verbose=False)
    assert internal and [example.name for example in internal if runner.run(example).failed] == []
