"""A file for each analysis. It names its variables, runs, and gives its table."""
