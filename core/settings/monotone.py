"""Monotone constraints as the user gives them: a sign for each of some columns, such as `age=+,income=-`."""

from collections.abc import Mapping

from ..base.errors import TreelabError
from ..base.notes import Setting
from ..base.options import Domain
from ..io.column_names import Names

# Which way the event's share, or the value, may move as the column rises.
SIGNS = {"+": 1, "-": -1}


def _signs(text: str) -> dict[str, str]:
    """A column's name may hold a comma, so an item runs on until it ends in a sign."""
    signs = {}
    item = ""
    for piece in text.split(","):
        item += piece
        name, _, sign = item.rpartition("=")
        sign = sign.strip().replace("−", "-")
        if name.strip() and sign in SIGNS:
            signs[name.strip()] = sign
            item = ""
        else:
            item += ","
    if item.strip(", "):
        raise ValueError(item)
    return signs


def _holds_signs(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(name, str) and sign in ("+", "-") for name, sign in value.items()
    )


MONOTONE = Domain("a sign for each column, such as age=+,income=-", _holds_signs, _signs, "A=+,B=-", separator=",")


def by_exact_names(monotone: Mapping[str, str] | None, names: Names) -> dict[str, str] | None:
    """Refuses an unknown column. One that is no feature may be named: no answer moves with it."""
    if not monotone:
        return None
    name_at = {index: name for name, index in names.exact.items()}
    try:
        return {name_at[names.find(name)]: sign for name, sign in monotone.items()}
    except TreelabError as error:
        raise TreelabError(Setting("monotone"), ": ", error.note, code="unknown-name") from None
