"""A short label for each question: the analyst's own words, or else a draft from its wording."""

from .drafting import labels_of, shortened
from .wordings import headings_of, is_platform_name

__all__ = ["headings_of", "is_platform_name", "labels_of", "shortened"]
