"""What a learner works from: counts, values and sums, and never an impurity."""

from collections.abc import Mapping

import numpy as np

from ...analysis.gains import GainTable
from ...analysis.split_counts import IMPURITY, LEAF_VALUE, SplitCounts
from ...base.arrays import Floats
from ...base.errors import counted
from ...base.text import amount, figure
from ...criteria.base import ValueCriterion
from ...data.columns import show_number
from ...explain.derivations import set_symbol
from ...explain.labels import Words
from ...explain.lines import Line
from ...explain.true_counts import are_weighted

# A regression node of more rows than this is given by its sums.
MOST_VALUES = 20


def class_counts(words: Words, weights: Floats) -> str:
    """Every class that is present, however many, since an impurity needs them all."""
    return ", ".join(words.counts([0.0] * code + [weights[code]]) for code in np.flatnonzero(weights).tolist())


def has_few_whole_rows(table: GainTable) -> bool:
    return len(table.rows.weight) <= MOST_VALUES and not table.rows.are_uneven


def target_values(values: Floats) -> str:
    return ", ".join(map(show_number, values.tolist()))


def held(words: Words, table: GainTable, division: SplitCounts, part: int) -> str:
    """What one part of a division holds. Part 0 is all the rows that are divided."""
    criterion = table.training_set.criterion
    if not isinstance(criterion, ValueCriterion):
        return class_counts(words, division.values[part])
    if has_few_whole_rows(table):
        if part == 0 and not division.left_out:
            return f"y = {target_values(table.rows.target)}"
        branches = table.rows.branches(division.split)
        placed = np.where(branches < 0, division.blank, branches)
        return f"y = {target_values(table.rows.target[placed == part - 1 if part else placed >= 0])}"
    weight = division.weights[part]
    loss = criterion.written_sum(figure(division.values[part, LEAF_VALUE]), division.has_uneven_rows).replace(
        "− −", "+ "
    )
    size = f"weight {amount(weight)}" if are_weighted(table.rows) else counted(weight, "row")
    return f"{size}, {loss} = {figure(weight * division.values[part, IMPURITY], extra=1)}"


def division_lines(words: Words, table: GainTable, division: SplitCounts, branches: Mapping[int, str]) -> list[Line]:
    """The rows that are divided, and these branches, under their symbols."""
    names = {0: "not blank" if division.left_out else "all here", **branches}
    lines = [
        Line(f"{set_symbol(division, part)}: {name}", held(words, table, division, part))
        for part, name in names.items()
    ]
    if division.left_out:
        lines.append(Line("blanks", f"{amount(division.left_out)} of the {amount(division.node_weight)} in D"))
    if are_weighted(table.rows):
        lines.append(Line("weighted", "These are sums of weights."))
    return lines
