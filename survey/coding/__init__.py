"""Coding free text: workbooks for coders, their agreement, suggestions, and each theme's prevalence."""
