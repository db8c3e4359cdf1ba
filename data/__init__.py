"""Getting files in: tables, ratings, public data sets and the study folder."""

import lazy_loader

# Every command imports this package, `--help` too, so the names in __init__.pyi load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
