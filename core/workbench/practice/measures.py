"""The questions that lead from a node's counts to the measure by which a feature is ranked."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...analysis.gains import GainTable
from ...analysis.split_counts import SplitCounts
from ...base.text import figure
from ...criteria.entropy import ENTROPY
from ...explain.derivations import gain_lines, net_ratio_lines, ratio_lines
from ...explain.labels import Words
from ...explain.lines import Equation, Line
from ...explain.working import branch_names
from ...splitting.records import UNPLACED
from ...tree.split import Split
from .givens import division_lines
from .questions import Expected, Question
from .slips import expected_gain, expected_impurity, expected_information, expected_ratio

# Of a split with more branches, none is asked for: their weighted impurity is given.
MOST_BRANCHES_ASKED = 8


def _question(
    subject: str, expected: Expected, given: Sequence[Line], working: Sequence[Line], feature: int | None = None
) -> Question:
    """The last line of the working is the one that is asked for."""
    return Question(
        subject=subject,
        text=f"What is {working[-1].label}, {subject}?",
        given=given,
        judge=expected.judge,
        answer=figure(expected.value),
        working=working,
        feature=feature,
    )


def _recalled(symbol: str, value: float) -> Line:
    """An earlier answer, which may have scrolled out of sight."""
    return Line.of(Equation(symbol=symbol, result=figure(value)))


def _undivided(table: GainTable) -> SplitCounts:
    """The node's rows, blanks and all, as a split that sends every one the same way."""
    values = [table.value[0], table.impurity] if table.training_set.schema.regression else table.value
    return SplitCounts(Split.cut(0, math.inf), UNPLACED, 0.0, np.full(2, table.weight), np.array([values, values]))


def node_question(words: Words, table: GainTable) -> Question:
    criterion, whole = table.training_set.criterion, _undivided(table)
    _, impurity, *_ = gain_lines(criterion, whole, {})
    given = division_lines(words, table, whole, {})
    return _question(f"the {criterion.noun} of this node", expected_impurity(criterion, whole, 0), given, [impurity])


def _ratio_questions(name: str, table: GainTable, division: SplitCounts, given: Sequence[Line]) -> Iterator[Question]:
    feature = division.split.feature
    ratio, information = ratio_lines(division)
    subject = f"the split information of {name}"
    yield _question(subject, expected_information(division), given, [information], feature)
    known = [_recalled("Gain", division.gain(ENTROPY)), _recalled(information.label, division.information)]
    if penalty := float(table.penalty[feature]):
        net_ratio, net_gain, penalty_line, *_ = net_ratio_lines(table, division)
        working = [penalty_line, net_gain, net_ratio]
        subject = f"the net gain ratio of {name}"
        yield _question(subject, expected_ratio(division, penalty), [*known, penalty_line], working, feature)
    else:
        yield _question(f"the gain ratio of {name}", expected_ratio(division, 0), known, [ratio], feature)


def measure_questions(words: Words, table: GainTable, division: SplitCounts) -> Iterator[Question]:
    """Each branch's impurity, the gain, and under C4.5 the ratio."""
    criterion, feature = table.training_set.criterion, division.split.feature
    name = words.feature(feature)
    asks_branches = np.count_nonzero(division.weights[1:]) <= MOST_BRANCHES_ASKED
    branches = branch_names(words, division) if asks_branches else {}
    gain, before, after, *of_branches = gain_lines(criterion, division, branches)
    given = division_lines(words, table, division, branches)
    if division.left_out:
        subject = f"the {criterion.noun} where {name} is not blank"
        yield _question(subject, expected_impurity(criterion, division, 0), given, [before], feature)
    for part, line in zip(branches, of_branches, strict=False):
        subject = f"the {criterion.noun} where {name} {words.side(division.split, part - 1)}"
        yield _question(subject, expected_impurity(criterion, division, part), given, [line], feature)
    known = [*given, _recalled(before.label, float(division.impurities(criterion)[0]))]
    if not asks_branches:
        known.append(after)
    subject = f"the {criterion.gain} of {name}"
    yield _question(subject, expected_gain(criterion, division), known, [after, gain], feature)
    if table.selects_by_ratio and division.information > 0:
        if not asks_branches:
            sizes = ", ".join(f"{weight:g}" for weight in division.weights[1:].tolist() if weight)
            given = [*given, Line("branch sizes", sizes)]
        yield from _ratio_questions(name, table, division, given)
