"""Uprating scenarios on a labelled ratings matrix, and their results."""

from .exposure import Exposure, ExposureSettings, Learner, Rival, measure_exposure, run_exposure
from .groups import item_groups
from .planning import Plan, plan
from .settings import ExperimentSettings
from .simulation import Simulation, simulate
from .study import Experiment, run_experiment
from .tipping_point import Tipping, tipping

__all__ = [
    "Experiment",
    "ExperimentSettings",
    "Exposure",
    "ExposureSettings",
    "Learner",
    "Plan",
    "Rival",
    "Simulation",
    "Tipping",
    "item_groups",
    "measure_exposure",
    "plan",
    "run_experiment",
    "run_exposure",
    "simulate",
    "tipping",
]
