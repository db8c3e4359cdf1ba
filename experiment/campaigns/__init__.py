"""Who should add which item, within a budget of clicks, under the recommenders that platforms run."""

from .planning import Campaign, plan_campaign

__all__ = ["Campaign", "plan_campaign"]
