"""The commas and semicolons of a Chinese or Japanese keyboard, which may stand among ASCII ones."""

import re

FULL_WIDTH = {",": "，", ";": "；"}


def narrowed(data: bytes, separator: str) -> bytes:
    """The text with the separator in place of its full-width twin, except inside quoted cells."""
    narrow, wide = separator.encode(), FULL_WIDTH[separator].encode()
    quoted_or_wide = rb'((?:^|(?<=%b)|(?<=%b)) *"(?:[^"]|"")*+")|%b' % (narrow, wide, wide)
    return re.sub(quoted_or_wide, lambda match: match[1] or narrow, data, flags=re.MULTILINE)
