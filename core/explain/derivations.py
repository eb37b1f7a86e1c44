"""Each measure of a split, derived in the notation of the courses: D is the node's rows, and A the feature.

A derivation opens with its answer and then works out each symbol in it, so that a small panel shows what matters.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..analysis.gains import GainTable
from ..analysis.split_counts import IMPURITY, LEAF_VALUE, SplitCounts
from ..base.text import amount, figure
from ..criteria.base import ClassCriterion, Criterion, ValueCriterion
from ..criteria.entropy import ENTROPY
from ..criteria.function import FunctionCriterion, function_name
from .lines import Equation, Line
from .sums import MOST_TERMS, Digits, Term, equation, listed

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def set_symbol(division: SplitCounts, part: int) -> str:
    """D, or D′ for its rows that are not blank; and D₁, D₂, … for the branches that hold rows."""
    if part == 0:
        return "D′" if division.left_out else "D"
    place = np.count_nonzero(division.weights[1 : part + 1])
    return f"D{place}".translate(SUBSCRIPTS)


def _class_impurity(criterion: ClassCriterion, counts: Sequence[float], digits: Digits) -> Term:
    whole = sum(counts)
    shares = [digits.share(count, whole) for count in counts if count > 0]
    terms = listed([criterion.written_term.format(p=share.text) for share in shares], " ")
    value = criterion.cost(1.0, sum(criterion.term(share.value) for share in shares))
    if criterion.written_opening:
        return Term(f"{criterion.written_opening} {terms}", value)
    # A leading sign stands against its term.
    return Term(terms.replace(" ", "", 1), value)


def _function_call(criterion: FunctionCriterion, counts: Sequence[float], digits: Digits) -> Term:
    """Its formula is not known, so the working shows what it was given."""
    shares = [digits.share(count, sum(counts)) for count in counts]
    text = f"{function_name(criterion.function)}({listed([share.text for share in shares], ', ')})"
    values = tuple(share.value for share in shares)
    return Term(text, criterion.impurity(values) if sum(values) > 0 else math.nan)


def _mean_loss(criterion: ValueCriterion, division: SplitCounts, part: int, symbol: str) -> Equation:
    leaf_value, impurity = division.values[part, LEAF_VALUE], division.values[part, IMPURITY]
    weight = division.weights[part]
    leaf = figure(leaf_value) if leaf_value >= 0 else f"({figure(leaf_value)})"
    definition = f"{criterion.written_sum(leaf, division.has_uneven_rows)}/|{set_symbol(division, part)}|"
    return equation(
        symbol, impurity, lambda digits: digits.figure(impurity * weight) / digits.count(weight), definition
    )


def _impurity(criterion: Criterion, division: SplitCounts, part: int, impurity: float) -> Equation:
    symbol = f"{criterion.symbol}({set_symbol(division, part)})"
    if isinstance(criterion, ValueCriterion):
        return _mean_loss(criterion, division, part, symbol)
    counts = division.values[part].tolist()
    if isinstance(criterion, FunctionCriterion):
        return equation(symbol, impurity, lambda digits: _function_call(criterion, counts, digits))
    assert isinstance(criterion, ClassCriterion)
    return equation(symbol, impurity, lambda digits: _class_impurity(criterion, counts, digits))


def _after(criterion: Criterion, division: SplitCounts, impurities: Sequence[float]) -> Equation:
    weights = division.weights
    filled = (np.flatnonzero(weights[1:]) + 1).tolist()
    shown, unwritten = filled[:MOST_TERMS], filled[MOST_TERMS:]
    rest = sum(weights[part] * impurities[part] for part in unwritten) / (weights[0] or 1)

    def write(digits: Digits) -> Term:
        terms = [digits.share(weights[part], weights[0]) * digits.figure(impurities[part]) for part in shown]
        text = listed([term.text for term in terms], " + ", len(filled))
        return Term(text, sum(term.value for term in terms) + rest)

    return equation(f"{criterion.symbol}({set_symbol(division, 0)}|A)", division.after(criterion), write)


def gain_lines(criterion: Criterion, division: SplitCounts, branches: Mapping[int, str]) -> list[Line]:
    """`branches` names the parts of the division that get a line."""
    impurities = division.impurities(criterion).tolist()
    before = _impurity(criterion, division, 0, impurities[0])
    after = _after(criterion, division, impurities)

    def write(digits: Digits) -> Term:
        difference = digits.figure(impurities[0]) - digits.figure(division.after(criterion))
        if division.left_out:
            return digits.share(division.weights[0], division.node_weight) * difference.bracketed
        return difference

    definition = f"{before.symbol} − {after.symbol}"
    if division.left_out:
        definition = f"|D′|/|D|·({definition})"
    gain = equation(f"{criterion.gain_symbol}(D, A)", division.gain(criterion), write, definition)
    lines = [Line.of(gain, final=True), Line.of(before, "not blank" if division.left_out else ""), Line.of(after)]
    lines += [Line.of(_impurity(criterion, division, part, impurities[part]), name) for part, name in branches.items()]
    if unnamed := np.count_nonzero(division.weights[1:]) - len(branches):
        lines.append(Line("", f"… and {unnamed:,} more branches"))
    return lines


def _quotient(symbol: str, definition: str, above: float, below: float) -> Equation:
    return equation(symbol, above / below, lambda digits: digits.figure(above) / digits.figure(below), definition)


def _split_information(division: SplitCounts) -> Line:
    sizes = [*division.weights[1:].tolist(), division.left_out]
    written = equation("SplitInfo", division.information, lambda digits: _class_impurity(ENTROPY, sizes, digits))
    return Line.of(written, "blanks count as a branch" if division.left_out else "")


def _gain_ratio(division: SplitCounts) -> Equation:
    return _quotient("GainRatio", "Gain/SplitInfo", division.gain(ENTROPY), division.information)


def ratio_lines(division: SplitCounts) -> list[Line]:
    if division.information <= 0:
        return [_split_information(division)]
    return [Line.of(_gain_ratio(division), final=True), _split_information(division)]


def net_ratio_lines(table: GainTable, division: SplitCounts) -> list[Line]:
    """The ratio of a cut under C4.5, whose gain first pays for the choice among cuts."""
    feature = division.split.feature
    cuts = int(table.cuts[feature])
    gain = division.gain(ENTROPY)
    penalty = float(table.penalty[feature])
    log_of_cuts = Term(f"log₂({cuts})", math.log2(cuts))
    net_gain = equation(
        "NetGain", gain - penalty, lambda digits: digits.figure(gain) - digits.figure(penalty), "Gain − Penalty"
    )
    return [
        Line.of(_quotient("NetRatio", "NetGain/SplitInfo", gain - penalty, division.information), final=True),
        Line.of(net_gain),
        Line.of(
            equation("Penalty", penalty, lambda digits: log_of_cuts / digits.count(table.weight)),
            f"for trying {amount(cuts)} cuts",
        ),
        _split_information(division),
        Line.of(_gain_ratio(division), "unpenalised"),
    ]


def share_removed(table: GainTable, division: SplitCounts) -> list[Line]:
    entropy = table.impurity_by(ENTROPY)
    if not entropy:
        return []
    return [Line.of(_quotient("Gain/H(D)", "", division.gain(ENTROPY), entropy), "share of entropy removed")]
