"""The refusal that every view shares."""

from ...data.errors import InputError


class OutOfDate(InputError):
    """What a tab shows has changed since, in another tab or by another command."""
