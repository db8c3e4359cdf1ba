"""What results share: a notebook display, progress reports, and the label of generated data."""

import dataclasses
import html
from collections.abc import Callable

SAMPLE_LABEL = "Generated sample data."
SAMPLE_NOTICE = "Generated sample data: these figures describe no real people and are not findings."

Progress = Callable[[int, int], None]
"""Called with the work done so far and the work in all."""


def no_progress(done: int, total: int) -> None:
    """The default `Progress`, which tells nobody."""


@dataclasses.dataclass(frozen=True, eq=False)
class Result:
    """A frozen result. A notebook shows its numbers and tables, except fields declared with `repr=False`."""

    def _repr_html_(self) -> str:
        parts = [f"<h4>{type(self).__name__}</h4>"]
        if getattr(self, "generated", False):
            parts.append(f"<p><strong>{SAMPLE_NOTICE}</strong></p>")
        for field in dataclasses.fields(self):
            if field.repr and field.name != "generated":
                parts.append(f"<div><code>{field.name}</code> {_shown(getattr(self, field.name))}</div>")
        return "\n".join(parts)


def _shown(value: object) -> str:
    import pandas as pd

    if isinstance(value, pd.DataFrame | pd.Series):
        return pd.DataFrame(value).to_html(max_rows=20, max_cols=20, border=0)
    return value._repr_html_() if isinstance(value, Result) else html.escape(str(value)[:500])
