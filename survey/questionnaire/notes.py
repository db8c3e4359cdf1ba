"""What an analyst should check about how an export was read."""

from collections.abc import Iterator, Mapping

from ...data.errors import listing
from ..platforms.export import Export
from .decision import Decision


def reading_notes(export: Export, decisions: Mapping[str, Decision]) -> Iterator[str]:
    if export.summaries:
        yield f"Left out as headings or totals: row {', '.join(map(str, export.summaries))}."
    asked = {name: decision for name, decision in decisions.items() if decision.role == "question"}
    unlabelled = [name for name, d in asked.items() if not set(export.unlabelled).isdisjoint(d.parts or [name])]
    if unlabelled:
        yield f"The .qsf does not label {listing(unlabelled, 30)}. If the survey was edited, export the .qsf again."
    yield from (f"{name!r} {decision.note}." for name, decision in asked.items() if decision.note)
