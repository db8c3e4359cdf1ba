"""Ratings matrices: read from a file, counted from events, or fetched from a public data set."""

from .matrix import GENERATED_USER_PREFIX, Ratings
from .reading import RatingsSource, ReadingOptions, read_ratings

__all__ = ["GENERATED_USER_PREFIX", "Ratings", "RatingsSource", "ReadingOptions", "read_ratings"]
