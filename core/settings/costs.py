"""What mistakes cost, as the user gives it: as text such as `bad=5,good:bad=2`, or as a mapping.

A class's name may itself hold a colon, an equals sign or a comma, so text is only taken apart beside the classes.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.errors import TreelabError, unknown
from ..base.notes import Part, Setting
from ..base.options import Domain, is_number

# Every mistake on the rows of one class, or one mistake as (true class, said class).
Mistake = str | tuple[str, str]
Costs = str | Mapping[Mistake, float]

# Sums of anything much larger could overflow.
MOST_COST = 1e15


class _Item(NamedTuple):
    name: str
    cost: float


def _is_cost(value: object) -> bool:
    return is_number(value) and 0 <= value <= MOST_COST  # type: ignore[operator]


def _item(text: str) -> _Item | None:
    """None unless the text is NAME=COST."""
    name, _, figure = text.rpartition("=")
    try:
        cost = float(figure)
    except ValueError:
        return None
    return _Item(name.strip(), cost) if name.strip() and _is_cost(cost) else None


def _is_mistake(key: object) -> bool:
    if isinstance(key, tuple):
        return len(key) == 2 and all(isinstance(name, str) for name in key)
    return isinstance(key, str)


def _holds_costs(value: Any) -> bool:
    if isinstance(value, str):
        return _item(value) is not None
    return isinstance(value, Mapping) and all(_is_mistake(key) and _is_cost(cost) for key, cost in value.items())


COST_WORDS = "costs from 0 to 1e15, by class or by true and said class, such as bad=5 or bad:good=5"
COSTS = Domain(COST_WORDS, _holds_costs, metavar="CLASS=N", separator=",")


def _refusal(*why: Part, code: str = "bad-value") -> TreelabError:
    return TreelabError(Setting("cost"), ": ", *why, code=code)


def _pairs_in(name: str) -> list[tuple[str, str]]:
    """Each way to read the name as TRUE:SAID."""
    return [(name[:place].strip(), name[place + 1 :].strip()) for place, mark in enumerate(name) if mark == ":"]


def _known_mistake(name: str, classes: Sequence[str]) -> Mistake | None:
    readings: list[Mistake] = [pair for pair in _pairs_in(name) if set(pair) <= set(classes)]
    if name in classes:
        readings.append(name)
    if len(readings) > 1:
        raise _refusal(f"'{name}' can be read in more than one way, since the classes' names hold colons.")
    return next(iter(readings), None)


def _first_item(pieces: Sequence[str], classes: Sequence[str]) -> tuple[Mistake, float, int]:
    """The mistake that the pieces between commas start with, its cost, and how many pieces it takes."""
    items = {end: item for end in range(1, len(pieces) + 1) if (item := _item(",".join(pieces[:end])))}
    for end, item in items.items():
        if (mistake := _known_mistake(item.name, classes)) is not None:
            return mistake, item.cost, end
    if not items:
        raise _refusal(f"'{','.join(pieces)}' is not CLASS=N or TRUE:SAID=N.")
    # It names an unknown class. Where one half of a pair is known, the other half is the one to blame.
    end, item = next(iter(items.items()))
    half_known = [pair for pair in _pairs_in(item.name) if set(pair) & set(classes)]
    return half_known[0] if half_known else item.name, item.cost, end


def by_mistake(costs: Costs, classes: Sequence[str]) -> Mapping[Mistake, float]:
    """The costs as a mapping. It may name other classes than these, which a fold can lack."""
    if not isinstance(costs, str):
        return costs
    found = {}
    pieces = costs.split(",")
    while pieces:
        mistake, cost, taken = _first_item(pieces, classes)
        found[mistake] = cost
        pieces = pieces[taken:]
    return found


def require_known_mistakes(costs: Costs, classes: Sequence[str]) -> None:
    for mistake in by_mistake(costs, classes):
        names = [mistake] if isinstance(mistake, str) else mistake
        for name in names:
            if name not in classes:
                raise _refusal(unknown("class", name, classes).note, code="unknown-name")
        if len(set(names)) < len(names):
            raise _refusal(f"saying '{names[0]}' of a row that is '{names[0]}' is no mistake, and costs nothing.")


def cost_matrix(costs: Costs, classes: Sequence[str]) -> Floats:
    """[true class, said class]. A pair's cost overrules its true class's, and any other mistake costs 1."""
    code_of = {name: code for code, name in enumerate(classes)}
    matrix = np.ones((len(classes), len(classes)))
    given = by_mistake(costs, classes)
    for name, code in code_of.items():
        matrix[code] = given.get(name, 1)
    for mistake, cost in given.items():
        if isinstance(mistake, tuple) and set(mistake) <= code_of.keys():
            true, said = mistake
            matrix[code_of[true], code_of[said]] = cost
    np.fill_diagonal(matrix, 0)
    return matrix
