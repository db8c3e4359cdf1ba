"""The banner book: every question down the side, and groups across the top."""
