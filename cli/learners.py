"""Options that say which recommender is steered, and how it reads the ratings."""

import importlib
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..data.errors import InputError

LEARNERS = "ease, svd, popular, als, bpr, knn, mf, or your own as file.py:Name."
AUC_SCALE = "0.5 is chance; 0 or 1 gives them all away"

ItemRatings = Annotated[Path, typer.Argument(help="The ratings, by item.")]
LearnerSettings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A learner's setting, as penalty=200 or als.factors=64."),
]
Audience = Annotated[str, typer.Option("--for", metavar="all|fans", help="Whom the planner tries to reach.")]
Liked = Annotated[
    str | None,
    typer.Option(metavar="R", help="The least rating that is liked. By default 4 of 5, and only for welfare and fans."),
]
LearnFrom = Annotated[
    str | None,
    typer.Option(metavar="all|liked", help="Which ratings are interactions: all, or with --liked, the liked ones."),
]
Top = Annotated[int, typer.Option(metavar="N", help="The length of a user's list.")]
Memory = Annotated[float, typer.Option(metavar="GB", help="The memory that learners may take.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Processes. By default a long job takes all that fit.")]


def settings_from(texts: list[str] | None) -> dict[str, str]:
    for text in texts or []:
        if "=" not in text:
            raise typer.BadParameter(f"{text!r} has no value. Write it like penalty=200.", param_hint="--set")
    return {key.strip(): value.strip() for key, _, value in (text.partition("=") for text in texts or [])}


def learner_from(text: str) -> Any:
    """A built-in learner's name as it is, or the class or object that `file.py:Name` or `module:Name` names."""
    module, colon, name = text.rpartition(":")
    if text.endswith(".py"):
        raise InputError(f"{text}: say which class in it is the learner, as in {text}:MyLearner.")
    if not colon:
        return text
    is_file = module.endswith(".py")
    if is_file and not Path(module).is_file():
        raise InputError(f"{module}: no such file.")
    # Imported by name, and not run from its path, so that worker processes find the class too.
    sys.path.insert(0, str(Path(module).resolve().parent if is_file else Path.cwd()))
    try:
        found = getattr(importlib.import_module(Path(module).stem if is_file else module), name)
        return found() if isinstance(found, type) else found
    except Exception as error:  # the user's code may raise anything
        raise InputError(f"{text}: the learner could not be made ({type(error).__name__}: {error}).") from None
