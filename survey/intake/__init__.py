"""From the files as downloaded to a clean wave, with an account of every dropped row."""
