"""The columns that say how rows stand to each other: their counts, their groups and their order in time."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..base.arrays import Array, Floats, Ints
from ..base.errors import TreelabError, counted
from ..base.notes import Note, Setting
from ..data.columns import Column, ColumnKind, all_whole, as_floats, blanks, known
from ..data.dataset import Dataset
from .options import NO_COLUMN

# Stricter than the names of a column that differs in every row: `uv_index`, `week_no` and `steroid` repeat too.
ENTITY_NAME = re.compile(
    r"(^|[\W_])(id|uuid|guid|pid|uid)$|^id[\W_]|(?-i:[a-z](ID|Id))$|编号|編號|学号|番号"
    r"|(user|customer|cust|client|patient|subject|person|member|student|employee|household|account|policy|order"
    r"|invoice|session|device|serial|store|product|item)[\W_]?(id|no|nr|number|key)\.?$",
    re.IGNORECASE,
)
# A column with no more values than this holds kinds of things, whatever its name.
MOST_KINDS = 20
# A target hardly ever changes within groups if copying a group's first makes this share of a constant answer's errors.
HARDLY_EVER = 0.1
# An odd number with well-mixed bits, from the golden ratio.
HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def names_entities(column: Column) -> bool:
    """Whether the column's values name customers, patients or the like."""
    if column.field.extent and column.field.extent.shows_a_fraction:
        return False
    if column.field.kind is ColumnKind.DATE or not ENTITY_NAME.search(column.name):
        return False
    return all_whole(known(column.values)) and column.distinct > MOST_KINDS


def group_codes(column: Column) -> Ints:
    """A row with a blank has no known relatives, so it is a group of its own."""
    if column.values.dtype.kind == "i" and not column.missing:
        return column.values.astype(np.int64, copy=False)
    blank = blanks(column.values)
    codes = np.empty(len(blank), np.int64)
    codes[~blank] = np.unique(column.values[~blank], return_inverse=True)[1]
    codes[blank] = len(blank) + np.arange(column.missing)
    return codes


def _repeats(column: Column) -> bool:
    if column.distinct + MOST_KINDS >= len(column.values) - column.missing:
        return False
    _, sizes = np.unique(known(column.values), return_counts=True)
    return bool(np.count_nonzero(sizes > 1) > MOST_KINDS)


def _lies_within(inner: Column, outer: Column) -> bool:
    """Whether rows that share a value of `inner` always share one of `outer`."""
    _, inner_codes = np.unique(group_codes(inner), return_inverse=True)
    outer_of = np.empty(inner_codes.max() + 1, outer.values.dtype)
    outer_of[inner_codes] = outer.values
    return np.array_equal(outer_of[inner_codes], outer.values, equal_nan=True)


def _tells_later_targets(group: Column, target: Column, time: Column) -> bool:
    """Whether a group's earlier rows give its later ones away, since its target hardly ever changes."""
    is_known = ~blanks(target.values)
    if _lies_within(group, time) or not is_known.any():
        return False
    values = target.values[is_known]
    _, first_rows, group_of_row = np.unique(group_codes(group)[is_known], return_index=True, return_inverse=True)
    unlike_own_group = np.count_nonzero(values != values[first_rows][group_of_row])
    unlike_the_commonest = len(values) - np.unique(values, return_counts=True)[1].max()
    return bool(unlike_own_group < HARDLY_EVER * unlike_the_commonest)


def guess_group(identifiers: Mapping[int, Column], target: Column, time: Column | None) -> int | None:
    """The first identifier that repeats, or a wider one that holds it, as a customer holds orders.

    A forecast is mostly for the same groups, so with a time there is none unless it would leak the target.
    """
    group = None
    for index, column in identifiers.items():
        if _repeats(column) and (group is None or _lies_within(identifiers[group], column)):
            group = index
    if group is None or time is None:
        return group
    return group if _tells_later_targets(identifiers[group], target, time) else None


def group_note(group: Column) -> Note:
    return Note(
        f"{group.name} is named like an identifier, and its {group.distinct:,} values repeat. It is no feature, and ",
        "rows that share a value stay together in every hold-out and fold, so scores are for new values. ",
        "To predict for the known ones, name it in ",
        Setting("features"),
        code="group-guessed",
    )


def _hashes(columns: Sequence[Column], start: Array) -> Array:
    """A number for each row, the same for rows that agree in these columns."""
    hashes = start.copy()
    for column in columns:
        values = column.values
        bits = as_floats(values) if values.dtype.kind == "f" else values.astype(np.int64)
        hashes ^= bits.view(np.uint64)
        hashes *= HASH_FACTOR
        hashes ^= hashes >> np.uint64(32)
    return hashes


def is_tally(features: Sequence[Column], target: Column, weights: Floats) -> bool:
    """Whether the weights count cases: most combinations of features stand once for each of several classes."""
    if not target.field.categorical or not features or not all_whole(weights) or weights.max() <= 1:
        return False
    combinations = _hashes(features, np.zeros(len(weights), np.uint64))
    distinct, rows = np.unique(combinations, return_counts=True)
    if np.mean(rows > 1) <= 0.5:
        return False
    _, first_of_class = np.unique(_hashes([target], combinations), return_index=True)
    classes = np.bincount(np.searchsorted(distinct, combinations[first_of_class]))
    return bool(np.mean((rows > 1) & (classes == rows)) > 0.5)


def tally_note(name: str) -> Note:
    return Note(
        f"The table is a tally, so {name} is read as the count of cases that each row stands for",
        code="weights-are-counts",
        overruled_by=Setting("count", NO_COLUMN),
    )


def counts_in(column: Column) -> Floats:
    if column.field.kind is not ColumnKind.NUMERIC:
        raise TreelabError(f"The counts in '{column.name}' are not numbers.", code="bad-count")
    return as_floats(column.values)


def grouped(dataset: Dataset, group: Column) -> Dataset:
    """`group` has a value for each row of the table."""
    groups = group_codes(group)[dataset.rows]
    if group.distinct == 0 or groups.min() == groups.max():
        raise TreelabError(
            Setting("group"), f" needs two groups or more, and '{group.name}' has no two values.", code="one-group"
        )
    return replace(dataset, groups=groups)


def timed(dataset: Dataset, time: Column) -> Dataset:
    """The rows that have a time. One without could be later than the rows that it is scored against."""
    if time.field.categorical and time.distinct:
        raise TreelabError(
            Setting("time"), f" needs dates or numbers, and '{time.name}' holds text.", code="time-is-text"
        )
    dataset = replace(dataset, times=time.values[dataset.rows])
    dated = np.flatnonzero(~blanks(time.values[dataset.rows]))
    times = time.values[dataset.rows[dated]]
    if not len(times) or times.min() == times.max():
        raise TreelabError(
            Setting("time"), f" needs two times or more, and '{time.name}' has no two values.", code="one-time"
        )
    return dataset if len(dated) == len(dataset) else dataset.take(dated)


def blank_time_note(time: Column) -> Note:
    text = f"{counted(time.missing, 'row')} with a blank {time.name} left out, having no place in time"
    return Note(text, code="blank-time")
