"""Write docs/reference/ from the settings models, the commands and the packages' docstrings."""

import dataclasses
import importlib
import inspect
import json
import re
import textwrap
import typing
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import typer

from altruism.cli.app import app
from altruism.data.ratings.source import RatingsSettings
from altruism.data.study import StudySettings
from altruism.data.study.settings import Settings
from altruism.experiment.exposure import ExposureSettings
from altruism.experiment.exposure.learners.catalogue import BUILT_IN
from altruism.experiment.settings import ExperimentSettings
from altruism.reports.settings import ReportSettings
from altruism.survey.settings import SurveySettings
from altruism.survey.settings.conditions import Wanted

FOLDER = Path(__file__).with_name("reference")
SECTIONS = {
    "ratings": RatingsSettings,
    "experiment": ExperimentSettings,
    "exposure": ExposureSettings,
    "survey": SurveySettings,
    "report": ReportSettings,
}
PACKAGES = ("reports", "survey", "experiment", "data", "theory")
SECTION_HEADING = re.compile(r"^(Shared parameters|Args|Returns|Example):$", re.MULTILINE)
SIGNATURE_WIDTH = 100


def table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def nested_model(annotation: Any) -> type[Settings] | None:
    """The model of a setting that is a section of its own."""
    candidates = (annotation, *typing.get_args(annotation))
    return next((kind for kind in candidates if inspect.isclass(kind) and issubclass(kind, Settings)), None)


def settings_blocks(heading: str, path: str, model: type[Settings]) -> Iterator[str]:
    fields = {field.alias or name: field for name, field in model.model_fields.items() if field.description}
    rows = []
    for name, field in fields.items():
        if not nested_model(field.annotation):
            default = "required" if field.is_required() else field.get_default(call_default_factory=True)
            shown = (
                default
                if field.is_required()
                else ""
                if default in (None, "", [], (), {})
                else f"`{json.dumps(default)}`"
            )
            rows.append((f"`{name}`", shown, str(field.description)))
    yield from (f"## {heading}", inspect.cleandoc(model.__doc__ or ""), table(("setting", "default", "meaning"), rows))
    for name, field in fields.items():
        if inner := nested_model(field.annotation):
            form = {list: "`[[{}]]`", dict: "`[{}.NAME]`"}.get(typing.get_origin(field.annotation), "`[{}]`")
            yield from settings_blocks(form.format(f"{path}.{name}"), f"{path}.{name}", inner)


def study_file() -> Iterator[str]:
    yield "# The study file"
    yield "Every setting of `study.toml`. An unknown setting is an error that names the nearest known one."
    yield from settings_blocks("The top", "", StudySettings)
    for name, model in SECTIONS.items():
        yield from settings_blocks(f"`[{name}]`", name, model)
    for name, learner in BUILT_IN.items():
        if learner.model_fields:
            yield from settings_blocks(f"`[exposure.set.{name}]`", "", learner)
    yield from settings_blocks("Conditions", "", Wanted)
    yield 'For example: `{ Q1 = "Yes", Q2 = ["Daily", "Weekly"], prolific_age = { at_least = 18 } }`.'


def command_blocks(words: str, command: Any) -> Iterator[str]:
    if hasattr(command, "commands"):
        for name, inner in command.commands.items():
            yield from command_blocks(f"{words} {name}", inner)
        return
    rows = []
    for parameter in command.params:
        names = " / ".join([*parameter.opts, *parameter.secondary_opts])
        if parameter.param_type_name == "argument":
            names = parameter.metavar or parameter.name.upper()
        elif not parameter.is_flag:
            names += f" {parameter.metavar or 'VALUE'}"
        default = "required" if parameter.required else f"`{parameter.default}`" if parameter.default else ""
        rows.append((f"`{names}`", default, parameter.help or ""))
    yield from (f"## {words}", inspect.cleandoc(command.help), table(("argument", "default", "meaning"), rows))


def commands() -> Iterator[str]:
    yield "# Commands"
    yield "Results go to standard output and messages to standard error. Bad input exits with status 2."
    yield from command_blocks("altruism", typer.main.get_command(app))


def is_shown(field: dataclasses.Field) -> bool:
    """An analysis is made by keyword, and its docstring names what users need of it."""
    return not (field.name.startswith("_") or field.kw_only)


def signature(member: Any) -> str:
    if dataclasses.is_dataclass(member) and any(map(is_shown, dataclasses.fields(member))):
        return f"({', '.join(field.name for field in dataclasses.fields(member) if is_shown(field))})"
    if inspect.isclass(member):
        return ""
    plain = [
        parameter.replace(
            annotation=parameter.empty,
            default=...
            if callable(parameter.default) and parameter.default is not parameter.empty
            else parameter.default,
        )
        for parameter in inspect.signature(member).parameters.values()
    ]
    return str(inspect.Signature(plain)).replace("=Ellipsis", "=...")


def sections(member: Any) -> dict[str, str]:
    """A docstring's sections by their headings. The text before the first has an empty heading."""
    parts = ["", *SECTION_HEADING.split(inspect.cleandoc(member.__doc__))]
    return {heading: textwrap.dedent(text).strip() for heading, text in zip(parts[::2], parts[1::2], strict=True)}


def parameters(section: str) -> list[tuple[list[str], str]]:
    """The names and the meaning of each entry. Its later lines are indented."""
    entries = (" ".join(entry.split()).partition(": ") for entry in re.split(r"\n(?=\S)", section) if entry)
    return [(names.split(", "), meaning) for names, _, meaning in entries]


def parameter_table(section: str, package: str) -> str:
    link = f"See [shared parameters](#{package.replace('.', '')})."
    rows = [
        (", ".join(f"`{name}`" for name in names), meaning.replace(f"See `{package}`.", link))
        for names, meaning in parameters(section)
    ]
    return table(("parameter", "meaning"), rows) if rows else ""


def function_blocks(name: str, function: Any, package: str) -> Iterator[str]:
    parts = sections(function)
    call = textwrap.fill(name + signature(function), SIGNATURE_WIDTH, subsequent_indent="    ")
    yield from (f"### {name}", f"```text\n{call}\n```", parts[""], parameter_table(parts.get("Args", ""), package))
    if result := parts.get("Returns"):
        yield f"**Returns:** {result}"
    if example := parts.get("Example"):
        yield f"```pycon\n{example.replace('  # doctest: +SKIP', '')}\n```"


def package_blocks(package: ModuleType) -> Iterator[str]:
    parts, members = sections(package), {name: getattr(package, name) for name in sorted(package.__all__)}
    functions = {name: member for name, member in members.items() if inspect.isfunction(member)}
    yield from (f"## {package.__name__}", parts[""], ", ".join(f"[`{name}`](#{name})" for name in functions))
    yield from ("Its functions share these parameters:", parameter_table(parts["Shared parameters"], package.__name__))
    for name, function in functions.items():
        yield from function_blocks(name, function, package.__name__)
    yield f"### Classes of {package.__name__}"
    for name, member in members.items():
        if inspect.isclass(member):
            yield from (f"**`{name}{signature(member)}`**", sections(member)[""])


def api() -> Iterator[str]:
    yield "# Python API"
    yield ", ".join(f"[`altruism.{name}`](#altruism{name})" for name in PACKAGES)
    yield (
        "Results are frozen, hold tidy DataFrames and display in a notebook. Bad input raises "
        "`altruism.data.InputError`, a `ValueError`. Each example runs in an empty folder, after these imports:"
    )
    imports = "import numpy as np\nimport pandas as pd\nfrom altruism.survey import *  # or the function's own package"
    yield f"```python\n{imports}\n```"
    for name in PACKAGES:
        yield from package_blocks(importlib.import_module(f"altruism.{name}"))


def pages() -> dict[str, str]:
    note = "<!-- Written by docs/build_reference.py from the code. -->"
    made = {"study-file.md": study_file(), "commands.md": commands(), "api.md": api()}
    return {name: "\n\n".join([note, *filter(None, blocks)]) + "\n" for name, blocks in made.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
