"""Coding in Excel: workbooks out to coders, and back into the study."""
