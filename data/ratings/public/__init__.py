"""Public data sets: downloaded once, then counted."""
