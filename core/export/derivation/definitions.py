"""The formulas that a derivation or a worksheet opens with."""

from collections.abc import Iterator

from ...analysis.split_counts import NodeRows
from ...criteria.base import ClassCriterion, Criterion, Statistics, ValueCriterion
from ...criteria.function import FunctionCriterion
from ...growing.training_set import TrainingSet
from ...settings.algorithms import Selection
from ..document import Inline, Maths, Paragraph


def leaf_value_name(criterion: Criterion) -> str:
    return "median" if criterion.statistics is Statistics.SORTED_VALUES else "mean"


def _impurity(criterion: Criterion, weighted: bool) -> Paragraph:
    legend: list[Inline]
    if isinstance(criterion, ValueCriterion):
        formula = f"{criterion.written_sum('c', weighted)}/|D|"
        legend = [Maths("c"), f" is the {leaf_value_name(criterion)} of their targets ", Maths("y")]
        if weighted:
            legend += [", ", Maths("w"), " is a row's weight, and ", Maths("|D| = Σw")]
    elif isinstance(criterion, FunctionCriterion):
        formula = "f(p₁, p₂, …)"
        legend = [Maths("f"), " is that Python function, and ", Maths("pₖ"), " the share of class ", Maths("k")]
    else:
        assert isinstance(criterion, ClassCriterion)
        sign, term = criterion.written_term.format(p="pₖ").split(" ", 1)
        formula = f"{criterion.written_opening} {sign} Σₖ {term}".strip()
        legend = [Maths("pₖ"), " is the share of class ", Maths("k"), " in them"]
    impurity = Maths(f"{criterion.symbol}(D) = {formula}")
    return Paragraph(f"The {criterion.noun} of a node's rows ", Maths("D"), " is ", impurity, ", where ", *legend, ".")


def definitions(training_set: TrainingSet) -> Iterator[Paragraph]:
    criterion = training_set.criterion
    symbol = criterion.symbol
    yield _impurity(criterion, NodeRows(training_set, training_set.everything).are_uneven)
    yield Paragraph(
        *("A feature ", Maths("A"), " divides them into branches ", Maths("D₁, D₂, …"), ", which leave "),
        *(Maths(f"{symbol}(D|A) = Σᵢ |Dᵢ|/|D|·{symbol}(Dᵢ)"), ". It gains "),
        *(Maths(f"{criterion.gain_symbol}(D, A) = {symbol}(D) − {symbol}(D|A)"), "."),
    )
    if training_set.settings.method.selection is Selection.GAIN_RATIO:
        information = Maths("SplitInfo = −Σᵢ |Dᵢ|/|D|·log₂(|Dᵢ|/|D|)")
        yield Paragraph("C4.5 ranks by ", Maths("GainRatio = Gain/SplitInfo"), ", where ", information, ".")
