"""Large tables are worked through a few rows at a time, which bounds memory and stays in the cache."""

_CELLS = 1 << 19


def blocks(rows: int, width: int) -> list[slice]:
    """Consecutive slices that cover the rows of a table of this width."""
    step = max(1, _CELLS // max(1, width))
    return [slice(start, start + step) for start in range(0, rows, step)]
