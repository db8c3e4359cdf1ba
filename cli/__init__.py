"""The `altruism` command. Commands parse, call and print; heavy imports wait until one runs."""

import atexit
import gc
import sys

from typer.main import get_command

from .app import app
from .output import note
from .repeats import refuse_repeats


def main() -> None:
    from ..data.errors import InputError

    # Loading the scientific libraries makes objects by the million, and collecting among them only takes time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # pyright: ignore[reportAttributeAccessIssue]
    try:
        refuse_repeats(get_command(app))(prog_name="altruism")
    except InputError as error:
        note(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        place = error.filename2 or error.filename
        note(f"Error: {f'{place}: ' if place else ''}{error.strerror or error}.")
        sys.exit(2)
