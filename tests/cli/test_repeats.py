import pytest
from typer.main import get_command

from altruism.cli.app import app


def single_options(command, path=()):
    for name, below in getattr(command, "commands", {}).items():
        yield from single_options(below, (*path, name))
    for option in command.params:
        if option.param_type_name == "option" and not (option.multiple or option.is_flag):
            yield path, option.opts[0]


@pytest.mark.parametrize(("path", "option"), dict(single_options(get_command(app))).items())
def test_every_command_refuses_a_second_value(altruism, path, option):
    run = altruism(*path, option, "1", f"{option}=2")
    assert run.status == 2 and f"{option} takes one value, and is given 2 times" in run.err


def test_flags_and_lists_may_repeat(altruism, sample_study):
    options = "--from romance --to poetry --to children --draws 1 --csv --csv"
    assert len(altruism("simulate", sample_study / "ratings.csv", *options.split()).out.splitlines()) == 3
