"""Hiding, which comes last: no table from a study tells the answers of a few people."""
