"""Lists of questions, in which `*` stands for any text."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Any, get_args

from ...data.study.settings import AnySettings, Names, Settings, validated

_MARK = "questions"
QuestionNames = Annotated[Names, _MARK]
"""A setting of this type may hold patterns. A wave's settings have the names that they stand for."""

Steps = tuple[str | int, ...]
"""Where a setting is in the study file, such as `("survey", "table", 0, "questions")`."""
Uses = dict[tuple[str, Steps], list[str]]
"""What each pattern stands for, in each setting that has it."""
Expand = Callable[[str, Steps], list[str]]
"""Gives the names that a pattern stands for in the setting at these steps."""


def is_pattern(name: str) -> bool:
    return "*" in name


def spelt_out(steps: Steps) -> str:
    """A setting's place as messages give it.

    >>> spelt_out(("survey", "table", 0, "questions"))
    'survey.table[1].questions'
    """
    return "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in steps).removeprefix(".")


def expanded(settings: AnySettings, expand: Expand, place: str, steps: Steps) -> AnySettings:
    """The settings with names in place of the patterns in all their lists of questions, checked again if any was."""
    given, changed = {}, {}
    for name, field in type(settings).model_fields.items():
        if name in settings.model_fields_set:
            key = field.alias or name
            given[key] = getattr(settings, name)
            changed[key] = _within(given[key], _lists_questions(type(settings), name), expand, place, (*steps, key))
    return settings if changed == given else validated(type(settings), changed, place, spelt_out(steps))


def _within(value: Any, lists_questions: bool, expand: Expand, place: str, steps: Steps) -> Any:
    match value:
        case Settings():
            return expanded(value, expand, place, steps)
        case dict():
            return {key: _within(own, lists_questions, expand, place, (*steps, key)) for key, own in value.items()}
        case [str(), *_]:
            return _names(value, expand, steps) if lists_questions and any(map(is_pattern, value)) else value
        case list():
            return [_within(own, lists_questions, expand, place, (*steps, at)) for at, own in enumerate(value)]
        case _:
            return value


def _names(spelt: Sequence[str], expand: Expand, steps: Steps) -> list[str]:
    """A question that fits twice is listed once."""
    return list(dict.fromkeys(name for each in spelt for name in (expand(each, steps) if is_pattern(each) else [each])))


@cache
def _lists_questions(model: type[Settings], name: str) -> bool:
    def is_marked(annotation: Any) -> bool:
        return annotation == QuestionNames or any(map(is_marked, get_args(annotation)))

    field = model.model_fields[name]
    return _MARK in field.metadata or is_marked(field.annotation)
