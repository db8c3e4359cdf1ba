"""Which text the fonts that come with our libraries can show."""

import re

_BEYOND_BUILT_IN_FONTS = re.compile("[\u0530-\u1dff\u2300-\U0010ffff]")


def needs_other_fonts(text: str) -> bool:
    return bool(_BEYOND_BUILT_IN_FONTS.search(text))
