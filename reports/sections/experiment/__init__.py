"""The report's experiment: the ratings, the method, the results, the sweeps and the limits."""

from ....data.document import Part
from ....experiment import Experiment
from .design import limits_section, method_section
from .findings import cause_finding, gain_finding
from .grid import write_sweep_figures
from .population import population_section
from .results import results_section
from .sweeps import size_chart, sweeps_section
from .tipping import reach_text, tipping_finding, tipping_section
from .wording import alpha_name, two_digits

__all__ = ["alpha_name", "experiment_part", "reach_text", "size_chart", "two_digits", "write_sweep_figures"]


def experiment_part(experiment: Experiment) -> Part:
    """Section 5.1 and Appendix E.1 of the paper, computed from the study's own ratings."""
    sections = (population_section, method_section, results_section, tipping_section, sweeps_section, limits_section)
    return Part(
        "experiment",
        "Experiment",
        [section(experiment) for section in sections],
        findings=(gain_finding(experiment), cause_finding(experiment), tipping_finding(experiment)),
        generated=experiment.generated,
    )
