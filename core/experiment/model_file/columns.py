"""Reading what a model file says of its columns."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from ...data.clock import Clock
from ...data.columns import ColumnKind, Extent, Field
from ...data.dataset import Schema

Value = TypeVar("Value")
Record = Mapping[str, Any]


def optional(read: Callable[[Any], Value], value: object) -> Value | None:
    return None if value is None else read(value)


def _extent(record: Record) -> Extent:
    blank_share = float(record["blank_share"])
    if not 0 <= blank_share <= 1:
        raise ValueError("a column's share of blanks is no share")
    if record["ends"] is None:
        return Extent(None, blank_share)
    low, high = map(float, record["ends"])
    if not -math.inf < low <= high < math.inf:
        raise ValueError("a column's range is no range")
    return Extent((low, high), blank_share)


def _field(record: Record) -> Field:
    levels = tuple(map(str, record["levels"]))
    spellings = tuple((str(text), str(level)) for text, level in record["spellings"])
    if not {level for _, level in spellings} <= set(levels) or record["decimal"] not in (None, ".", ","):
        raise ValueError("a column's description contradicts itself")
    return Field(
        name=str(record["name"]),
        kind=ColumnKind(record["kind"]),
        levels=levels,
        spellings=spellings,
        keep_case=bool(record["keep_case"]),
        decimal=record["decimal"],
        dayfirst=record["dayfirst"],
        # A file without these three knew no such thing.
        first_year=optional(int, record.get("first_year")),
        limits=tuple((str(text), float(value)) for text, value in record.get("limits", ())),
        clock=optional(Clock, record.get("clock")),
        # Categories without it have no order.
        ordered=bool(record.get("ordered")),
        # Without it, figures are shown bare.
        unit=str(record.get("unit", "")),
        # A target without it is no rate.
        exposure=optional(str, record.get("exposure")),
        # Older files did not keep it.
        extent=optional(_extent, record.get("extent")),
    )


def read_schema(record: Record) -> Schema:
    features = record["features"]
    with_blanks = frozenset(index for index, feature in enumerate(features) if feature["blanks"])
    return Schema(tuple(map(_field, features)), _field(record["target"]), with_blanks)
