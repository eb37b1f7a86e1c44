"""The arithmetic behind a split, as a teacher would write it on a board."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.gains import GainTable
from ..analysis.split_counts import IMPURITY, LEAF_VALUE, SplitCounts
from ..base.errors import counted
from ..base.text import amount, figure, percent
from ..criteria.base import ClassCriterion, Criterion, ValueCriterion
from ..criteria.entropy import ENTROPY
from ..criteria.gini import GINI
from .labels import Words
from .reasons import search_note, why_feature
from .true_counts import are_weighted, true_division

# How many terms of a sum, and how many branches, are written out.
MOST_TERMS = 8
MOST_BRANCHES = 12


class Line(NamedTuple):
    label: str
    text: str
    result: str = ""
    # Whether this is what the lines above it led to.
    final: bool = False


GAP = Line("", "")


def _fraction(part: float, whole: float) -> str:
    return f"{amount(part)}/{amount(whole)}".replace(",", "")


def _sum(terms: Sequence[str], count: int, joint: str = " ") -> str:
    """The terms that are written out, and how many of `count` are not."""
    written = joint.join(terms)
    return f"{written} … ({count - len(terms):,} more)" if count > len(terms) else written


def _class_formula(criterion: ClassCriterion, counts: Sequence[float]) -> str:
    held = [count for count in counts if count > 0]
    terms = [criterion.written_term.format(p=_fraction(count, sum(held))) for count in held[:MOST_TERMS]]
    if criterion.written_opening:
        return f"{criterion.written_opening} {_sum(terms, len(held))}"
    # A leading sign stands against its term.
    return _sum(terms, len(held)).replace(" ", "", 1)


def _value_formula(criterion: ValueCriterion, division: SplitCounts, part: int) -> str:
    leaf_value = division.values[part, LEAF_VALUE]
    weight = division.weights[part]
    loss = criterion.written_loss.format(leaf=figure(leaf_value) if leaf_value >= 0 else f"({figure(leaf_value)})")
    return f"Σ{loss}/{amount(weight)} = {figure(division.values[part, IMPURITY] * weight)}/{amount(weight)}"


def _impurity_formula(criterion: Criterion, division: SplitCounts, part: int) -> str:
    if isinstance(criterion, ValueCriterion):
        return _value_formula(criterion, division, part)
    assert isinstance(criterion, ClassCriterion)
    return _class_formula(criterion, division.values[part].tolist())


def branch_names(words: Words, division: SplitCounts) -> dict[int, str]:
    """The first few branches that hold rows, by their place in the division."""
    names = {}
    for branch in np.flatnonzero(division.weights[1:])[:MOST_BRANCHES].tolist():
        name = words.side(division.split, branch).removeprefix("= ")
        if branch == division.blank and not division.split.is_on_blanks:
            name += " or blank"
        names[branch + 1] = name
    return names


def _part_names(words: Words, division: SplitCounts) -> dict[int, str]:
    """The rows that are divided, and then the branches."""
    return {0: "known" if division.left_out else "here", **branch_names(words, division)}


def _gain_lines(words: Words, criterion: Criterion, division: SplitCounts) -> Iterator[Line]:
    impurities = division.impurities(criterion)
    weights = division.weights
    for part, name in _part_names(words, division).items():
        yield Line(name, _impurity_formula(criterion, division, part), figure(impurities[part]))
    shown = list(branch_names(words, division))
    filled = int(np.count_nonzero(weights[1:]))
    if filled > len(shown):
        yield Line("", f"… and {filled - len(shown):,} more branches")
    terms = [f"{_fraction(weights[part], weights[0])}·{figure(impurities[part])}" for part in shown[:MOST_TERMS]]
    after = figure(division.after(criterion))
    yield Line("after", _sum(terms, filled, " + "), after)
    difference = f"{figure(impurities[0])} − {after}"
    if division.left_out:
        difference = f"{_fraction(weights[0], division.node_weight)} known × ({difference})"
    yield Line(criterion.gain, difference, figure(division.gain(criterion)), final=True)


def _ratio_lines(table: GainTable, division: SplitCounts, penalised: bool) -> Iterator[Line]:
    gain = division.gain(ENTROPY)
    information = division.information
    branch_weights = [*division.weights[1:].tolist(), division.left_out]
    yield Line("split info", _class_formula(ENTROPY, branch_weights), figure(information))
    if information <= 0:
        return
    ratio = figure(gain / information)
    yield Line("gain ratio", f"{figure(gain)} / {figure(information)}", ratio, final=not penalised)
    if penalised:
        feature = division.split.feature
        penalty = float(table.penalty[feature])
        yield Line("penalty", f"log₂({table.cuts[feature]} cuts) / {amount(table.weight)}", figure(penalty))
        net_ratio = figure((gain - penalty) / information)
        yield Line("net ratio", f"({figure(gain)} − {figure(penalty)}) / {figure(information)}", net_ratio, final=True)


def _share_removed(table: GainTable, division: SplitCounts) -> Iterator[Line]:
    if entropy := table.impurity_by(ENTROPY):
        gain = division.gain(ENTROPY)
        yield Line("removed", f"share of entropy removed: {figure(gain)} / {figure(entropy)}", percent(gain / entropy))


def _guard(table: GainTable, feature: int) -> Line:
    verdict = "fails" if table.below_average(feature) else "passes"
    gain = figure(table.net_gain[feature])
    return Line("guard", f"gain after penalty {gain} against the average {figure(table.average_gain)}: {verdict}")


def _blanks(words: Words, table: GainTable, division: SplitCounts) -> Iterator[Line]:
    training_set = table.training_set
    feature = division.split.feature
    blank = amount(division.blank_weight)
    if are_weighted(table.rows):
        blank += " by weight"
    if division.left_out and training_set.settings.missing == "fractional":
        shares = [percent(weight / division.weights[0]) for weight in division.weights[1:] if weight]
        listed = _sum(shares[:MOST_TERMS], len(shares), ", ")
        yield Line("blanks", f"{blank} are left out of the sums, then enter every branch: {listed}")
    elif division.left_out:
        yield Line("blanks", f"{blank} are left out of the sums, then follow the surrogates")
    elif division.blank_weight:
        yield Line("blanks", f"{blank} were tried on each side, and go where they gain more")
    elif training_set.settings.missing == "impute" and feature in training_set.schema.with_blanks:
        fill = training_set.fills[feature]
        is_mean = isinstance(fill, float) and feature not in words.withheld
        shown = figure(fill) if is_mean else words.value(feature, fill)
        yield Line("blanks", f"were filled with {shown}")


def _class_counts(words: Words, table: GainTable, division: SplitCounts, names: Mapping[int, str]) -> list[Line]:
    summed = {part: words.counts(division.values[part].tolist()) for part in names}
    if not are_weighted(table.rows):
        return [Line(name, summed[part]) for part, name in names.items()]
    true = true_division(table.rows, division).values
    return [
        Line(name, f"{words.counts(true[part].tolist())}; by weight, {summed[part]}") for part, name in names.items()
    ]


def _weights(table: GainTable) -> list[Line]:
    if not are_weighted(table.rows):
        return []
    return [
        Line("weighted", f"The sums are of weights: {amount(table.weight)} in all, on {counted(table.size, 'row')}.")
    ]


def _entropy_paragraphs(
    table: GainTable, division: SplitCounts, gain: list[Line], blanks: list[Line], best: bool
) -> list[list[Line]]:
    """Where the gain ratio decides, it comes straight after the gain."""
    feature = division.split.feature
    penalised = best and table.penalises_cuts and table.cuts[feature] > 1
    ratio = list(_ratio_lines(table, division, penalised))
    removed = list(_share_removed(table, division))
    if best and table.selects_by_ratio:
        return [gain, [*ratio, _guard(table, feature), *blanks], removed]
    return [gain + blanks, ratio + removed]


def _paragraphs(
    words: Words, table: GainTable, division: SplitCounts, first: Criterion | None, best: bool
) -> list[list[Line]]:
    own = table.training_set.criterion
    criteria = [own] if own.regression else list(dict.fromkeys([first or own, own, ENTROPY, GINI]))
    paragraphs = []
    for criterion in criteria:
        gain = list(_gain_lines(words, criterion, division))
        blanks = list(_blanks(words, table, division)) if criterion is criteria[0] else []
        if criterion is ENTROPY:
            paragraphs += _entropy_paragraphs(table, division, gain, blanks, best)
        else:
            paragraphs.append(gain + blanks)
    paragraphs[0] = _weights(table) + paragraphs[0]
    if not own.regression:
        paragraphs.append(_class_counts(words, table, division, branch_names(words, division)))
    return [paragraph for paragraph in paragraphs if paragraph]


def _spaced(paragraphs: Sequence[list[Line]]) -> list[Line]:
    lines = list(paragraphs[0])
    for paragraph in paragraphs[1:]:
        lines += [GAP, *paragraph]
    return lines


def arithmetic(words: Words, table: GainTable, division: SplitCounts, first: Criterion | None = None) -> list[Line]:
    """From counts to gain under each impurity, for any split. The impurity `first` leads, or else the tree's own."""
    return _spaced(_paragraphs(words, table, division, first, best=False))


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
    if wins and not table.selects_by_ratio:
        return _spaced([opening + verdict, *rest])
    # Where the opening lines do not settle it, the reason comes first, so that even a small panel shows it.
    return _spaced([verdict + opening, *rest])


def counts_only(words: Words, table: GainTable, feature: int) -> list[Line]:
    """What a learner needs to work out a gain: the counts, and none of the arithmetic."""
    division = table.division(feature)
    if division is None:
        return [Line("", why_feature(words, table, feature).why)]
    names = _part_names(words, division)
    unit = "by weight" if are_weighted(table.rows) else "rows"
    if words.schema.regression:
        noun = table.training_set.criterion.noun
        lines = [
            Line(name, f"{amount(division.weights[part])} {unit}, {noun} {figure(division.values[part, IMPURITY])}")
            for part, name in names.items()
        ]
    else:
        lines = _class_counts(words, table, division, names)
    if division.left_out:
        lines.append(Line("blanks", f"{amount(division.left_out)} {unit}"))
    return _weights(table) + lines
