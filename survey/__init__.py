"""From a survey export to a clean wave, its codes and its estimates."""

import lazy_loader

# Names load on first use, so that counting one question does not pay for pandas or statsmodels.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
