"""What every section of `study.toml` has in common: strictness, and errors that a person can act on."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import pydantic

from ..errors import InputError, find_name

Names = Annotated[list[str], pydantic.BeforeValidator(lambda given: given if isinstance(given, list) else [given])]
"""One name, or a list of them."""


class Settings(pydantic.BaseModel):
    """A section of the study file. An unknown setting is an error that names the nearest known one."""

    model_config = pydantic.ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        return {find_name("setting", key, known): value for key, value in given.items()}


AnySettings = TypeVar("AnySettings", bound=Settings)


def validated(model: type[AnySettings], given: object, place: str, section: str = "") -> AnySettings:
    """`given` as a `model`, or an error that says which setting is wrong and why."""
    try:
        return model.model_validate(given)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
    where = ", ".join(filter(None, [place, (section + "".join(steps)).lstrip(".")]))
    match first["type"]:
        case "value_error":
            problem = first["msg"].removeprefix("Value error, ")
        case "missing":
            problem = "this setting is required."
        case "list_type" if isinstance(first["input"], dict):
            problem = f"there may be several of these, so write double brackets, as in [[{where.rpartition(', ')[2]}]]."
        case _:
            problem = f"{first['msg'].replace('Input should', 'should')}, not {first['input']!r}."
    raise InputError(f"{where}: {problem}")
