"""Prolific: its participants' ids, and the names that its columns get in a study."""

import re

from ....data.errors import slug
from ..columns import ExportColumn

REVOKED_MARK = "CONSENT_REVOKED"
"""What Prolific writes in place of each detail of someone who withdrew."""
PROLIFIC_ID = r"[0-9a-fA-F]{24}"
ID_NAMES = ("PROLIFIC_PID", "Prolific ID", "Participant id")
_PREFIX = "prolific_"
STATUS = f"{_PREFIX}status"
KNOWN_BEFORE = tuple(_PREFIX + name for name in ("age", "sex", "student_status", "employment_status"))
"""What Prolific knew of each participant before she began, so that no arm can have changed it."""


def asks_for_id(column: ExportColumn) -> bool:
    return bool(re.search(r"prolific.{0,12}id", f"{column.name} {column.text}", re.IGNORECASE))


def question_name(heading: str) -> str:
    """What a study calls one of Prolific's columns, under its present heading or its old one."""
    return (_PREFIX + slug(heading)).replace("num_approvals", "total_approvals").replace("current_country", "country")


def is_demographic(name: str) -> bool:
    """Whether a question comes from Prolific's file."""
    return name.startswith(_PREFIX)


def is_account_history(name: str) -> bool:
    """Whether a column tells of the participant's account, which Prolific shows beside her id to any researcher."""
    return is_demographic(name) and name.endswith(("approvals", "rejections", "approval_rate", "score"))
