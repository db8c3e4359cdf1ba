"""Whether a study tests anything, which decides what its report puts first."""

from ...settings.estimates import EstimateSettings, TableSettings

_ANALYSES = ("crosstab", "compare", "paired", "correlation", "order", "regression", "mediation", "factors")


def declares_analyses(settings: EstimateSettings) -> bool:
    return any(getattr(settings, name) for name in _ANALYSES)


def is_for_reference(table: TableSettings, settings: EstimateSettings) -> bool:
    """Whether a table goes to the appendix. `init` lists one for each question, so a bare one shows no interest."""
    return declares_analyses(settings) and not (table.title or table.number or table.figure or table.where)
