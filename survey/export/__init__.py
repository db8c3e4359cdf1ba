"""Respondent-level data for other tools."""
