"""What a study says of a column, and what is decided about it."""

from msgspec import Struct

from ..answer_list import AnswerList
from ..kinds import Kind
from ..platforms.columns import Use
from ..question import Role
from .doubt import Doubt

BY_SETTING, BY_VALUES = "study.toml says so", "what it holds"


class Declared(Struct, frozen=True, omit_defaults=True):
    """The study's settings that bear on what a column is. `unanswered` is None where the study leaves it open."""

    role: Role | None = None
    use: Use = ""
    kind: Kind | None = None
    choices: tuple[str, ...] = ()
    apart: tuple[str, ...] = ()
    decimal_mark: str = ""
    relabel: dict[str, str] = {}
    unanswered: tuple[str, ...] | None = None


class Choice(Struct, frozen=True, omit_defaults=True):
    """An answer that the platform or a known scale offers, with the `code` that the source has for it, if any."""

    label: str
    code: str = ""
    apart: bool = False


class Decision(Struct, frozen=True, omit_defaults=True):
    """What a column, or a family of tick boxes, is and `why`: all that is needed to read it without guessing.

    `parts` maps each of a family's columns to its choice. Cells hold the choices' codes if `by_code`, and else their
    labels; `bare_codes` are codes whose labels are unknown. A cell joins ticks with `joiner`, which also occurs inside
    the answers listed in `whole`. `unanswered` are the codes for seen but not answered, and `stray` the words among a
    question's numbers. `answer_list` says what each answer counts as, and is None where they are no scale.
    `spellings` are an earlier wave's for answers that this one spells in another case.

    `sensitive` marks a name or wording that suggests an identifier. A `note` is for the analyst to check, and a
    `doubt` is a pair of readings that only she can choose between. `declared` are the settings that were weighed.
    """

    role: Role
    why: str
    use: Use = ""
    kind: Kind | None = None
    text: str = ""
    choices: tuple[Choice, ...] = ()
    answer_list: AnswerList | None = None
    by_code: bool = False
    bare_codes: bool = False
    parts: dict[str, str] = {}
    matrix: str = ""
    joiner: str = ""
    whole: tuple[str, ...] = ()
    unanswered: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    stray: tuple[str, ...] = ()
    sensitive: bool = False
    note: str = ""
    doubt: Doubt | None = None
    declared: Declared = Declared()
