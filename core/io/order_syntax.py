"""How the orders of categories are typed: `cut=Fair<Good; age="<25"<25-40`."""

import re
from collections.abc import Mapping, Sequence

from ..base.options import Domain

SEPARATOR = ";"
# As in CSV, a quote inside quotes is doubled.
QUOTED = r'"(?:[^"]|"")+"'
NAME = rf'\s*({QUOTED}|[^"=;\s][^=;]*)\s*'
LEVEL = rf'\s*({QUOTED}|[^"<;\s][^<;]*)\s*'
NAME_AND_SIGN = re.compile(NAME + "=")
LEVEL_AND_SIGN = re.compile(LEVEL + r"(<|;|\Z)")


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if text.startswith('"') else text.strip()


def _quoted(text: str, signs: str) -> str:
    is_plain = not text.startswith('"') and not any(sign in text for sign in signs)
    return text if is_plain else '"' + text.replace('"', '""') + '"'


def parse_orders(text: str) -> dict[str, list[str]]:
    """Each column's levels, from the lowest to the highest. Raises ValueError."""
    orders: dict[str, list[str]] = {}
    place = 0
    while place < len(text):
        name = NAME_AND_SIGN.match(text, place)
        if name is None or _unquoted(name[1]) in orders:
            raise ValueError(text)
        levels = orders[_unquoted(name[1])] = []
        place = name.end()
        sign = "<"
        while sign == "<":
            found = LEVEL_AND_SIGN.match(text, place)
            if found is None:
                raise ValueError(text)
            level, sign = found.groups()
            levels.append(_unquoted(level))
            place = found.end()
    return orders


def write_orders(orders: Mapping[str, Sequence[str]]) -> str:
    return f"{SEPARATOR} ".join(
        _quoted(name, "=;") + "=" + "<".join(_quoted(level, "<;") for level in levels)
        for name, levels in orders.items()
    )


def _is_order(levels: object) -> bool:
    if not isinstance(levels, list | tuple) or len(levels) < 2:
        return False
    return all(isinstance(level, str) and level.strip() for level in levels)


ORDERS = Domain(
    "one order of two levels or more for each column, such as size=low<mid<high (a name or level with < = or ; "
    'goes in double quotes, as in age="<25"<older)',
    lambda v: isinstance(v, Mapping) and all(isinstance(name, str) and _is_order(own) for name, own in v.items()),
    parse_orders,
    "COLUMN=A<B<C",
    separator=SEPARATOR,
    write=write_orders,
)
