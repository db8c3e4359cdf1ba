"""Whether a study tests anything, which decides what its report puts first."""

from ...settings.estimates import EstimateSettings, TableSettings
from ...settings.subgroups import SubgroupSettings


def declares_analyses(settings: EstimateSettings) -> bool:
    lists = (getattr(settings, name) for name in EstimateSettings.model_fields if name != "table")
    return bool(settings.order) or any(
        isinstance(each, SubgroupSettings) for own in lists if isinstance(own, list) for each in own
    )


def is_for_reference(table: TableSettings, settings: EstimateSettings) -> bool:
    """Whether a table goes to the appendix. `init` lists one for every question, so only edited ones are featured."""
    return declares_analyses(settings) and not (table.title or table.number or table.figure or table.where)
