"""The arithmetic behind a split, as a teacher would write it on a board."""

import math
import operator
from collections.abc import Iterator, Mapping

import numpy as np

from ..analysis.gains import GainTable
from ..analysis.split_counts import IMPURITY, LEAF_VALUE, SplitCounts
from ..base.errors import counted
from ..base.text import amount, figure, percent
from ..criteria.base import Criterion
from ..criteria.entropy import ENTROPY
from ..criteria.gini import GINI
from .derivations import gain_lines, net_ratio_lines, ratio_lines, set_symbol, share_removed
from .labels import Words
from .lines import Line, spaced
from .reasons import average_name, guarded_gain, search_note, why_feature
from .sums import compared, listed
from .true_counts import are_weighted, true_division

# How many branches are written out.
MOST_BRANCHES = 12


def branch_names(words: Words, division: SplitCounts) -> dict[int, str]:
    """The first few branches that hold rows, by their place in the division."""
    names = {}
    for branch in np.flatnonzero(division.weights[1:])[:MOST_BRANCHES].tolist():
        name = words.side(division.split, branch).removeprefix("= ")
        if branch == division.blank and not division.split.is_on_blanks:
            name += " or blank"
        names[branch + 1] = name
    return names


def _guard(table: GainTable, feature: int) -> Line:
    """C4.5 heeds a ratio only if the gain behind it is at least the average."""
    if math.isinf(table.average_gain):
        return Line("guard", "fails: no feature has few enough categories to set an average")
    name = guarded_gain(table, feature)
    gain, average = float(table.net_gain[feature]), table.average_gain
    if table.below_average(feature):
        own, bar = compared(gain, average, operator.lt)
        return Line("guard", f"fails: {name} {own} < {average_name(table)} {bar}")
    slack = table.training_set.params.guard_slack
    own, bar = compared(gain, average, lambda left, right: left >= right - slack)
    allowance = f" − {slack:g}" if gain < average and own != bar else ""
    return Line("guard", f"passes: {name} {own} ≥ {average_name(table)} {bar}{allowance}")


def _blanks(words: Words, table: GainTable, division: SplitCounts) -> Iterator[Line]:
    training_set = table.training_set
    feature = division.split.feature
    blank = amount(division.blank_weight)
    if are_weighted(table.rows):
        blank += " by weight"
    if division.left_out and training_set.settings.missing == "fractional":
        shares = [percent(weight / division.weights[0]) for weight in division.weights[1:] if weight]
        yield Line("blanks", f"{blank} are left out of the sums, then enter every branch: {listed(shares, ', ')}")
    elif division.left_out:
        yield Line("blanks", f"{blank} are left out of the sums, then follow the surrogates")
    elif division.blank_weight:
        yield Line("blanks", f"{blank} were tried on each side, and go where they gain more")
    elif training_set.settings.missing == "impute" and feature in training_set.schema.with_blanks:
        fill = training_set.fills[feature]
        is_mean = isinstance(fill, float) and feature not in words.withheld
        shown = figure(fill) if is_mean else words.value(feature, fill)
        yield Line("blanks", f"were filled with {shown}")


def _held(words: Words, table: GainTable, division: SplitCounts, names: Mapping[int, str]) -> dict[int, str]:
    """What each of these parts of the division holds."""
    if words.schema.regression:
        unit = "by weight" if are_weighted(table.rows) else "rows"
        noun = table.training_set.criterion.noun
        return {
            part: f"{amount(division.weights[part])} {unit}, {noun} {figure(division.values[part, IMPURITY])}, "
            f"predicts {figure(division.values[part, LEAF_VALUE])}"
            for part in names
        }
    summed = {part: words.counts(division.values[part].tolist()) for part in names}
    if not are_weighted(table.rows):
        return summed
    true = true_division(table.rows, division).values
    return {part: f"{words.counts(true[part].tolist())}; by weight, {summed[part]}" for part in names}


def _counts(words: Words, table: GainTable, division: SplitCounts) -> list[Line]:
    """The rows that are divided, and then each branch, under their symbols."""
    names = {0: "not blank" if division.left_out else "all here", **branch_names(words, division)}
    held = _held(words, table, division, names)
    return [Line(f"{set_symbol(division, part)}: {name}", held[part]) for part, name in names.items()]


def _weights(table: GainTable) -> list[Line]:
    if not are_weighted(table.rows):
        return []
    return [
        Line("weighted", f"The sums are of weights: {amount(table.weight)} in all, on {counted(table.size, 'row')}.")
    ]


def _ratio_paragraph(table: GainTable, division: SplitCounts, best: bool, legend: str) -> list[Line]:
    feature = division.split.feature
    if best and table.penalty[feature] > 0 and division.information > 0:
        lines = [Line.heading("Net gain ratio", legend), *net_ratio_lines(table, division)]
    else:
        lines = [Line.heading("Gain ratio", legend), *ratio_lines(division)]
    if best and table.selects_by_ratio:
        lines.append(_guard(table, feature))
    return lines


def _paragraphs(
    words: Words, table: GainTable, division: SplitCounts, first: Criterion | None, best: bool
) -> list[list[Line]]:
    """One for each measure, and then the counts. The first heading says what D and A stand for."""
    own = table.training_set.criterion
    criteria = [own] if own.regression else list(dict.fromkeys([first or own, own, ENTROPY, GINI]))
    branches = branch_names(words, division)
    legend = f"D: {counted(table.size, 'row')}, A: {words.feature(division.split.feature)}"
    paragraphs: list[list[Line]] = []
    for criterion in criteria:
        if criterion is ENTROPY and table.selects_by_ratio:
            paragraphs.append(_ratio_paragraph(table, division, best, "" if paragraphs else legend))
        heading = Line.heading(criterion.heading, "" if paragraphs else legend)
        gain = [heading, *gain_lines(criterion, division, branches)]
        if criterion is criteria[0]:
            gain += _blanks(words, table, division)
        paragraphs.append(gain)
        if criterion is ENTROPY:
            if not table.selects_by_ratio:
                paragraphs.append(_ratio_paragraph(table, division, best, ""))
            paragraphs[-1] += share_removed(table, division)
    paragraphs[0] = _weights(table) + paragraphs[0]
    return [*paragraphs, [Line.heading("Counts"), *_counts(words, table, division)]]


def arithmetic(words: Words, table: GainTable, division: SplitCounts, first: Criterion | None = None) -> list[Line]:
    """From counts to gain under each impurity, for any split. The impurity `first` leads, or else the tree's own."""
    return spaced(_paragraphs(words, table, division, first, best=False))


def working(words: Words, table: GainTable, feature: int, first: Criterion | None = None) -> list[Line]:
    """The arithmetic for the feature's best split, C4.5's penalty and guard included, and why it won or lost."""
    wins = feature == table.winner
    verdict = [Line("wins" if wins else "why not", why_feature(words, table, feature).worded(words.naming))]
    if note := search_note(words, table, feature):
        verdict.append(Line("note", note))
    division = table.division(feature)
    if division is None:
        return verdict
    opening, *rest = _paragraphs(words, table, division, first, best=True)
    if wins:
        return spaced([opening + verdict, *rest])
    # A loser's own figures do not say why it lost, so the reason comes first, where even a small panel shows it.
    return spaced([verdict + opening, *rest])
