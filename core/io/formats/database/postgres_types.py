"""PostgreSQL's values as Arrow's. They are fetched as text, since Python's dates cannot hold 'infinity'."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from psycopg import postgres
from psycopg.adapt import AdaptersMap
from psycopg.types.datetime import IntervalLoader
from psycopg.types.numeric import IntDumper
from psycopg.types.string import TextLoader

# psycopg falls back on this type's loader.
ANY_TYPE = 0
# A time of day is written as the interval since midnight is.
CLOCK_TYPES = ("time", "interval")
# In microseconds from 1970: some 30,000 years, which is beyond the calendar at either end.
FAR_OFF = 10**18


def adapters() -> AdaptersMap:
    chosen = AdaptersMap(types=postgres.types)
    # A cursor sends the count of rows to fetch.
    chosen.register_dumper(int, IntDumper)
    chosen.register_loader(ANY_TYPE, TextLoader)
    for name in CLOCK_TYPES:
        chosen.register_loader(name, IntervalLoader)
    return chosen


def type_name(oid: int) -> str:
    """Empty for an array, and for a type that is not built in."""
    info = postgres.types.get(oid)
    return info.name if info and info.oid == oid else ""


def fetched_array(values: Sequence[Any], kind: str) -> pa.Array:
    return pa.array(values, pa.duration("us") if kind in CLOCK_TYPES else pa.large_string())


def _numeric(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Long whole numbers, such as account numbers, stay exact."""
    whole = pc.replace_substring_regex(texts, r"\.0*$", "")
    if not pc.all(pc.match_substring_regex(whole, r"^-?\d+$")).as_py():
        return texts.cast(pa.float64())
    with suppress(pa.ArrowInvalid):
        return whole.cast(pa.int64())
    return whole


def _moments(texts: pa.ChunkedArray, zone: str | None = None) -> pa.ChunkedArray:
    kind = pa.timestamp("us", zone)
    early = pc.match_substring_regex(texts, r"^-infinity$| BC$")
    late = pc.match_substring_regex(texts, r"^infinity$|^\d{5}")
    moments = pc.if_else(pc.or_(early, late), None, texts).cast(kind)
    return pc.if_else(early, pa.scalar(-FAR_OFF, kind), pc.if_else(late, pa.scalar(FAR_OFF, kind), moments))


CONVERSIONS: dict[str, Callable[[pa.ChunkedArray], pa.ChunkedArray]] = {
    **dict.fromkeys(("int2", "int4", "int8"), lambda texts: texts.cast(pa.int64())),
    **dict.fromkeys(("float4", "float8"), lambda texts: texts.cast(pa.float64())),
    "numeric": _numeric,
    "bool": lambda texts: pc.equal(texts, "t"),
    "date": lambda texts: _moments(texts).cast(pa.date32(), safe=False),
    "timestamp": _moments,
    "timestamptz": lambda texts: _moments(texts, "UTC"),
    "time": lambda durations: durations.cast(pa.int64()).cast(pa.time64("us")),
}


def typed_column(fetched: pa.ChunkedArray, kind: str) -> pa.ChunkedArray:
    """Any other type stays text, to be read as in a CSV file."""
    return CONVERSIONS[kind](fetched) if kind in CONVERSIONS else fetched


def enum_column(texts: pa.ChunkedArray, labels: Sequence[str]) -> pa.DictionaryArray:
    levels = pa.array(labels, pa.large_string())
    return pa.DictionaryArray.from_arrays(pc.index_in(texts, levels).combine_chunks(), levels)
