"""The commas and semicolons of a Chinese or Japanese keyboard, which may stand among ASCII ones."""

import re

from ...base.errors import TreelabError
from ..layout import Layout

FULL_WIDTH = {",": "，", ";": "；"}


def narrowed(data: bytes, separator: str) -> bytes:
    """The text with the separator in place of its full-width twin, except inside quoted cells."""
    narrow, wide = separator.encode(), FULL_WIDTH[separator].encode()
    quoted_or_wide = rb'((?:^|(?<=%b)|(?<=%b)) *"(?:[^"]|"")*+")|%b' % (narrow, wide, wide)
    return re.sub(quoted_or_wide, lambda match: match[1] or narrow, data, flags=re.MULTILINE)


def check_no_twins(layout: Layout, separator: str) -> None:
    """Refuse a row that is short by just its full-width separators, in a file whose first rows have none."""
    wide = FULL_WIDTH.get(separator)
    if wide is None:
        return
    for row in layout.body:
        lacking = layout.width - len(row.cells)
        if lacking > 0 and "".join(row.cells).count(wide) == lacking:
            raise TreelabError(f"line {row.line} has a full-width '{wide}' where the other rows have '{separator}'.")
