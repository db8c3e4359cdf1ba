"""The recommenders that a collective is tried against."""
