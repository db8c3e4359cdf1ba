"""The colours of every chart, drawn or in Excel."""

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#666666")
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""
PALE = "#E3E6EA"
