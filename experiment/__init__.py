"""Uprating scenarios on a labelled ratings matrix, and their results."""

from .groups import item_groups
from .planning import Plan, plan
from .settings import ExperimentSettings
from .simulation import Simulation, simulate
from .study import Experiment, run_experiment
from .tipping_point import Tipping, tipping

__all__ = [
    "Experiment",
    "ExperimentSettings",
    "Plan",
    "Simulation",
    "Tipping",
    "item_groups",
    "plan",
    "run_experiment",
    "simulate",
    "tipping",
]
