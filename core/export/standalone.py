"""The body of every exported Python module.

The export copies this file's functions and standard library imports, and writes the constants itself.
"""

import re
import unicodedata  # noqa: F401 (for level_key, whose source takes the place of its import)
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta, timezone
from numbers import Number
from typing import Any

from ..io.inference.blanks_and_levels import level_key
from ..io.inference.times import clock_seconds
from ..tree.decision import TIED
from .leaves import TIE_DIGITS, TIE_NUDGE

CLASSES: list[Any] = []
COSTS: list[list[float]] | None = None
THRESHOLD: tuple[int, float] | None = None
BLANKS: set[str] = set()
FEATURES: dict[str, dict[str, Any]] = {}
TREES: list[dict[int, Any]] = []


def _date(name: str, value: Any) -> datetime:
    if not isinstance(value, date) and (found := re.fullmatch(r"(\d+)[-/.](\d+)[-/.](\d+)(.*)", value)):
        first, second, last = map(int, found.groups()[:3])
        if len(found[1]) == 4:
            year, month, day = first, second, last
        elif FEATURES[name]["dayfirst"] is None:
            raise ValueError(f"{name}: {value!r} may have the day or the month first")
        else:
            first_year = FEATURES[name]["first_year"]
            year = last if len(found[3]) == 4 else first_year + (last - first_year) % 100
            month, day = (second, first) if FEATURES[name]["dayfirst"] else (first, second)
        value = f"{year:04}-{month:02}-{day:02}{found[4]}"
    moment = datetime.fromisoformat(str(value))
    return moment.astimezone(timezone.utc).replace(tzinfo=None) if moment.tzinfo else moment  # noqa: UP017 (older Pythons)


def _seconds(name: str, value: Any) -> float:
    if isinstance(value, timedelta):
        return value.total_seconds()
    seconds = clock_seconds(str(value).strip(), FEATURES[name]["minutes_first"])
    if seconds is None:
        raise ValueError(f"{name}: {value!r} is neither a time of day nor a duration")
    return seconds


def _read(row: Mapping[str, Any], name: str) -> Any:
    """The row's number, date, seconds or category; None for a blank or for a category that training never saw."""
    feature, value = FEATURES[name], row[name]
    text = str(value).strip()
    if value is None or (not isinstance(value, str) and text.lower() in ("nan", "nat", "<na>")):
        return None
    if feature["kind"] == "category":
        found = feature["levels"].get(level_key(text, feature["keep_case"]))
        return feature["numbers"].get(value) if found is None and isinstance(value, Number) else found
    if text.lower() in BLANKS or level_key(text, False) in BLANKS:
        return None
    if feature["kind"] == "date":
        return _date(name, value if isinstance(value, date) else text)
    if feature["kind"] == "time":
        return _seconds(name, value)
    if text in feature["limits"]:
        return feature["limits"][text]
    if isinstance(value, str):
        # The point in 1.5 can be no thousands separator.
        if feature["decimal"] == "," and ("," in text or re.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+", text)):
            text = text.replace(".", "").replace(",", ".")
        return int(text) if text.lstrip("+-").isdigit() else float(text)
    return int(value) if hasattr(value, "__index__") else float(value)


def _branch(test: tuple[Any, ...], value: Any) -> Any:
    """The branch that the value takes, or None if the test cannot place it."""
    _, kind, against = test
    if value is None:
        return None
    if kind == "in":
        return against.get(value)
    if kind == "==":
        return int(value != against)
    return 0 if kind == "known" else int((value > against) == (kind == "<="))


def _leaves_reached(nodes: dict[int, Any], values: Mapping[str, Any]) -> Iterator[tuple[int, float]]:
    """Each leaf's number, with the part of the row that is there."""
    waiting = [(0, 1.0)]
    while waiting:
        number, part = waiting.pop()
        if isinstance(nodes[number], list):
            yield number, part
            continue
        tests, children, blank_shares = nodes[number]
        branch = next((b for test in tests if (b := _branch(test, values[test[0]])) is not None), None)
        if branch is not None:
            waiting.append((children[branch], part))
        else:
            waiting += [(child, part * share) for child, share in reversed(blank_shares.items())]


def _answers(row: Mapping[str, Any]) -> list[float]:
    values = {name: _read(row, name) for name in FEATURES}
    total = [0.0] * max(1, len(CLASSES))
    for nodes in TREES:
        for leaf, part in _leaves_reached(nodes, values):
            total = [so_far + part * answer for so_far, answer in zip(total, nodes[leaf])]  # noqa: B905 (older Pythons)
    return [so_far / len(TREES) for so_far in total]


def _said(shares: list[float]) -> int:
    """The place in CLASSES of the class to say. Of those that all but tie, it is the first."""
    codes = list(range(len(shares)))
    if THRESHOLD is not None and len(codes) > 1:
        event, least_share = THRESHOLD
        if shares[event] >= least_share - TIED:
            return event
        codes.remove(event)
    if COSTS is None:
        greatest = max(shares[code] for code in codes)
        return next(code for code in codes if shares[code] >= greatest - TIED)
    expected = {said: sum(share * COSTS[true][said] for true, share in enumerate(shares)) for said in codes}
    least = min(expected.values())
    return next(code for code in codes if expected[code] <= least * (1 + TIED))


def predict_proba(row: Mapping[str, Any]) -> dict[Any, float]:
    """Each class's share."""
    return {CLASSES[code]: share for code, share in enumerate(_answers(row)) if CLASSES}


def predict(row: Mapping[str, Any]) -> Any:
    """The class or value for a row of {column name: value}. None or NaN is a blank."""
    answers = _answers(row)
    return CLASSES[_said(answers)] if CLASSES else answers[0]


def predict_leaf(row: Mapping[str, Any]) -> int:
    """The number of the leaf that holds the most of the row; of equal parts, the lowest."""
    values = {name: _read(row, name) for name in FEATURES}
    parts = {leaf: round(part + TIE_NUDGE, TIE_DIGITS) for leaf, part in _leaves_reached(TREES[0], values)}
    return max(sorted(parts), key=lambda leaf: parts[leaf])
