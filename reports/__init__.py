"""From a study to one document, and from the document to every format.

Shared parameters:
    study: A study folder. `None` is the generated sample study.
    out: The report's folder.
    progress: A function that is called with the work done so far and the work in all.
    workers: The most processes to use, for a long experiment and for drawing. `None` allows every core.
"""

import lazy_loader

# The public names are listed in __init__.pyi, and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
