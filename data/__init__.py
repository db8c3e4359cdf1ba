"""Reading and writing tables and ratings, fetching public data sets, and the study folder.

Shared parameters:
    sheet: The sheet to read, in a workbook of several tables.
    encoding: A text file's encoding, such as "cp1252", if it is misread.
    progress: A function that is called with the work done so far and the work in all.
"""

import lazy_loader

# Every command imports this package, `--help` too, so the names in __init__.pyi load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
