"""Variables under a design: all that an analysis knows of its data."""
