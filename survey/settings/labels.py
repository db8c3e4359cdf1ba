"""What tables, figures and sentences call the questions."""

from pydantic import Field, field_validator

from ...data.errors import name_key
from ...data.study.settings import Settings


class LabelSettings(Settings):
    labels: dict[str, str] = Field(
        default={},
        description='A short label for a question, such as `Q4_1 = "Blame"`. Without one, it goes by its `text`, '
        "by the name that you gave it, or by a draft from its wording.",
    )

    @field_validator("labels")
    @classmethod
    def _tell_questions_apart(cls, labels: dict[str, str]) -> dict[str, str]:
        labels = {name: " ".join(label.split()) for name, label in labels.items()}
        owners: dict[str, str] = {}
        for name, label in labels.items():
            if not label:
                raise ValueError(f"the label of {name!r} is empty. Write one, or remove its line.")
            if (owner := owners.setdefault(label.casefold(), name)) != name:
                raise ValueError(f"{owner!r} and {name!r} are both labelled {label!r}. Give each its own label.")
        if len(set(map(name_key, labels))) < len(labels):
            raise ValueError("a question has two lines. Remove one.")
        return labels
