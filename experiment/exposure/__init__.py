"""Who sees a target in her top-N list once a collective adds or avoids it, under the learners that platforms run."""

from .contests import Rival
from .learners.protocol import Learner
from .measuring import measure_exposure
from .results import Exposure
from .settings import ExposureSettings
from .study import run_exposure

__all__ = ["Exposure", "ExposureSettings", "Learner", "Rival", "measure_exposure", "run_exposure"]
