"""The banner book."""

import re
from typing import Literal

from pydantic import Field

from ...data.study.settings import Names, Settings
from .conditions import named_in
from .patterns import QuestionNames
from .subgroups import Named, SubgroupSettings

NESTING = " > "
_BANDED = re.compile(r"(.+?) *= *(-?[\d.]+(?: *, *-?[\d.]+)*)")


class BannerSettings(SubgroupSettings):
    """The banner book: questions down the side, and groups across the top."""

    by: QuestionNames = Field(
        default=[],
        description="What gives the groups: a question with choices, a theme, `wave`, a number in bands as "
        "`age=30,50`, or one within another as `gender > region`.",
    )
    questions: QuestionNames = Field(
        default=[], description="The rows. By default, every closed question, scale and theme."
    )
    nets: dict[str, dict[str, Names]] = Field(
        default={}, description="For a question, each net with its answers, in place of the top and bottom two."
    )
    counts: bool = Field(default=False, description="Show the count under each percent.")
    sheets: Literal["one", "each"] = Field(default="one", description="All tables on one sheet, or a sheet for each.")
    small_base: int = Field(
        default=30, ge=5, description="A group with a smaller effective base is flagged, and not tested."
    )
    title: str = Field(default="Banner tables", description="The heading of every sheet.")

    def named(self) -> Named:
        parts = [part for name in self.by for part in name.split(NESTING)]
        yield from ((name,) for name in (*(banded(part)[0] for part in parts), *self.questions))
        yield from ((name, *answers) for name, nets in self.nets.items() for answers in nets.values())
        yield from named_in(self.where)


class BannerSection(Settings):
    banner: BannerSettings = Field(default_factory=BannerSettings, description="The banner book.")


def banded(spelt: str) -> tuple[str, list[str]]:
    """A question's name and where its bands start, if it has any.

    >>> banded("age = 30, 50")
    ('age', ['30', '50'])
    """
    found = _BANDED.fullmatch(spelt.strip())
    return (found[1], re.split(" *, *", found[2])) if found else (spelt.strip(), [])
