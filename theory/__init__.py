"""The model on plain arrays: the learner, uprating, the theorems and the planner."""

from .algorithm_1 import Parameters, algorithm_1, provable_range
from .completion import complete
from .conditions import Condition, Verdict
from .general_altruism import general_conditions
from .generators import one_item_each, random_majority_minority, random_popularity_gap
from .learner import Recommendation, chosen_rank, recommend, top_items, variation_retained
from .majority_minority import Blocks, majority_minority
from .planner.campaign import Campaign
from .planner.eta_range import EtaRange, algorithm_1_answer, eta_range
from .planner.general_search import Strategy, search_strategy
from .planner.outcome import Outcome, confirm
from .planner.recruitment import fewest_possible, recruit, recruit_for_algorithm_1
from .planner.wider_search import Discovery, search_widely
from .popularity_gap import PopularityGap, popularity_gap
from .robustness import certified_radius, is_certified, robustness_grid
from .top_s import Shortlists, recommend_top
from .uprating import benevolent_utility, engagement_utility, uprate
from .welfare import altruistic_welfare, parameters, rho, sufficient_conditions, sufficient_gap, truthful_welfare

__all__ = [
    "Blocks",
    "Campaign",
    "Condition",
    "Discovery",
    "EtaRange",
    "Outcome",
    "Parameters",
    "PopularityGap",
    "Recommendation",
    "Shortlists",
    "Strategy",
    "Verdict",
    "algorithm_1",
    "algorithm_1_answer",
    "altruistic_welfare",
    "benevolent_utility",
    "certified_radius",
    "chosen_rank",
    "complete",
    "confirm",
    "engagement_utility",
    "eta_range",
    "fewest_possible",
    "general_conditions",
    "is_certified",
    "majority_minority",
    "one_item_each",
    "parameters",
    "popularity_gap",
    "provable_range",
    "random_majority_minority",
    "random_popularity_gap",
    "recommend",
    "recommend_top",
    "recruit",
    "recruit_for_algorithm_1",
    "rho",
    "robustness_grid",
    "search_strategy",
    "search_widely",
    "sufficient_conditions",
    "sufficient_gap",
    "top_items",
    "truthful_welfare",
    "uprate",
    "variation_retained",
]
