"""Study how users act together to steer recommender systems. Each part loads on first use."""

import lazy_loader

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, ["data", "experiment", "reports", "survey", "theory"])
