"""The labels that the analyst gave a wave's questions."""

from collections.abc import Collection, Iterable

from ....data.errors import find_name, name_key
from ...intake.wave import Wave
from ...labels import is_display_order, is_platform_name
from ...settings import SurveySettings


def wordings_of(wave: Wave) -> dict[str, str]:
    """A question that is held back goes by its name alone."""
    return {name: wave.questions[name].text if name in wave.questions else name for name in wave.released}


def own_labels(wave: Wave, settings: SurveySettings, known: Collection[str]) -> dict[str, str]:
    """Her label, or else her `text`, or else the name that she gave. `known` are the names that a label may be for."""
    given = {name: own.text or name for name, own in settings.scale.items()}
    for name, own in settings.declared.items():
        is_from_export = name in own.column or (name in wave.questions and name in wave.questions[name].aliases)
        if own.text or not (is_from_export or is_platform_name(name)):
            given[name] = own.text or name
    arms = [name for name in settings.randomised if name in wave.questions and name not in given]
    if len(orders := [name for name in arms if is_display_order(wave.questions[name].text)]) == 1:
        given[orders[0]] = "Condition"  # a randomiser that showed each person one block has no order to speak of
    exact = {name_key(name): name for name in known}
    for spelt, label in settings.labels.items():
        name = spelt if spelt in known else wave.present_name(spelt)
        given[name if name in known else exact.get(name_key(name), name)] = label
    return given


def check_labels(settings: SurveySettings, waves: Iterable[Wave], further: Iterable[str], file: str) -> None:
    """Each label must be for a question of some wave, or for one of the `further` variables."""
    if not settings.labels:
        return
    known = {*further, *(name for each in settings.repeated.values() for name in each.names)}
    for wave in waves:
        known |= {*wave.released, *wave.not_asked, *(name for q in wave.questions.values() for name in q.aliases)}
    for name in sorted(settings.labels.keys() - known):
        find_name("question", name, known, f"{file}, survey.labels")
