"""The arithmetic at one node, in the algorithm's own measure, in the order in which it is done by hand."""

from collections.abc import Iterator, Sequence

from ...analysis.gains import GainTable
from ...analysis.split_counts import SplitCounts
from ...analysis.validation_effect import ValidationEffect
from ...base.errors import counted
from ...base.text import amount, figure
from ...criteria.base import Criterion
from ...explain.derivations import gain_lines, net_ratio_lines, ratio_lines
from ...explain.labels import Words
from ...explain.lines import Line
from ...explain.reasons import why_feature
from ...explain.tables import Grid
from ...explain.true_counts import are_weighted
from ...explain.validation_effects import effect_lines
from ...explain.working import branch_names


def _held(words: Words, table: GainTable, division: SplitCounts, part: int) -> str:
    by_weight = "by weight, " if are_weighted(table.rows) else ""
    if words.schema.regression:
        return by_weight + counted(float(division.weights[part]), "row")
    return by_weight + words.counts(division.values[part].tolist())


def node_impurity(table: GainTable) -> list[Line]:
    """Such as H(D). Nothing, where no feature can split."""
    split = next(filter(None, map(table.split, table.ranked())), None)
    if split is None:
        return []
    # With its blanks placed in a branch, any split divides all of the node's rows.
    _, impurity, *_ = gain_lines(table.training_set.criterion, table.rows.divide(split, blank=0), {})
    return [impurity]


def _ratio(table: GainTable, division: SplitCounts) -> list[Line]:
    feature = division.split.feature
    # Only the cut that the search found pays for the search.
    if division.split == table.split(feature) and table.penalty[feature] > 0 and division.information > 0:
        net_ratio, net_gain, penalty, information, _ = net_ratio_lines(table, division)
        return [penalty, net_gain, information, net_ratio]
    return ratio_lines(division)[::-1]


def feature_lines(words: Words, table: GainTable, division: SplitCounts) -> list[Line]:
    """From each branch's counts to the figure that the algorithm ranks by."""
    names = branch_names(words, division)
    described = {part: f"{name} ({_held(words, table, division, part)})" for part, name in names.items()}
    gain, before, after, *branches = gain_lines(table.training_set.criterion, division, described)
    lines = [*branches, after, gain]
    if division.left_out and before.equation:
        known = f"not blank, {amount(division.weights[0])} of {amount(division.node_weight)}"
        lines.insert(0, Line.of(before.equation, f"{known} ({_held(words, table, division, 0)})"))
    return [*lines, *_ratio(table, division)] if table.selects_by_ratio else lines


def trial_lines(criterion: Criterion, effect: ValidationEffect) -> list[Line]:
    """The rows that change are told from the split's side, even under a step that takes the split away."""
    heading, *lines = effect_lines(criterion, effect)
    return [Line.heading(heading.label, f"{heading.text}, and the rows that the split changes"), *lines]


def _rows(words: Words, table: GainTable, features: Sequence[int], keys: Sequence[str]) -> Iterator[list[str]]:
    for feature in features:
        split = table.split(feature)
        figures = [figure(table.measures[key].values[feature]) if split else "" for key in keys]
        verdict = why_feature(words, table, feature).brief
        yield [words.feature(feature), words.split(split) if split else "", *figures, verdict]


def comparison(words: Words, table: GainTable, features: Sequence[int]) -> Grid:
    """The features side by side, under only the measures that decide."""
    keys = ["gain", table.deciding.key] if table.selects_by_ratio else [table.deciding.key]
    leading = ["feature", "split"]
    header = [*leading, *(table.measures[key].title for key in keys), ""]
    numbers = range(len(leading), len(leading) + len(keys))
    winners = [place for place, feature in enumerate(features) if feature == table.winner]
    return Grid("", header, list(_rows(words, table, features, keys)), numbers, winners)
