"""The kinds of question, and the one table of what each allows."""

from enum import StrEnum
from typing import NamedTuple


class _Traits(NamedTuple):
    has_one_choice: bool = False
    has_ticks: bool = False
    is_number: bool = False
    may_be_scored: bool = False
    has_nets: bool = False
    dtype: str = "str"


class Kind(StrEnum):
    """What a question's answers are. A kind equals its name: `Kind.TEXT == "text"`.

    A kind that `may_be_scored` can have an answer list, and so a mean. `dtype` is that of its column in a wave.
    """

    SINGLE = "single", _Traits(has_one_choice=True, may_be_scored=True, has_nets=True)
    MULTIPLE = "multiple", _Traits(has_ticks=True, dtype="object")
    ORDINAL = "ordinal", _Traits(has_one_choice=True, may_be_scored=True, has_nets=True)
    NUMBER = "number", _Traits(is_number=True, may_be_scored=True, dtype="float64")
    RANK = "rank", _Traits(has_one_choice=True, may_be_scored=True)
    TEXT = "text", _Traits()

    has_one_choice: bool
    has_ticks: bool
    is_number: bool
    may_be_scored: bool
    has_nets: bool
    dtype: str

    def __new__(cls, name: str, traits: _Traits) -> "Kind":
        kind = str.__new__(cls, name)
        kind._value_ = name
        vars(kind).update(traits._asdict())
        return kind

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def has_choices(self) -> bool:
        return self.has_one_choice or self.has_ticks

    @property
    def can_be_counted(self) -> bool:
        return self.has_choices or self.is_number
