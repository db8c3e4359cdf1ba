"""An option that takes one value is refused if it is given twice. The parser would keep the last in silence."""

from collections import Counter
from typing import Any


def refuse_repeats(command: Any) -> Any:
    """The command, with the check in it and in every command below it."""
    parse = command.parse_args

    def parse_once_each(context: Any, arguments: list[str]) -> list[str]:
        _, _, given = command.make_parser(context).parse_args(list(arguments))
        for option, times in Counter(given).items():
            if times > 1 and not (option.multiple or option.is_flag or option.count):
                context.fail(f"{option.opts[0]} takes one value, and is given {times} times. Keep one.")
        return parse(context, arguments)

    command.parse_args = parse_once_each
    for below in getattr(command, "commands", {}).values():
        refuse_repeats(below)
    return command
