"""The arithmetic behind a split, as a teacher would write it on a board."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.gains import GainTable
from ..analysis.split_counts import SplitCounts
from ..base.text import amount, figure, percent
from ..criteria.base import Criterion
from ..criteria.entropy import ENTROPY
from ..criteria.gini import GINI
from ..criteria.regression import ABSOLUTE_ERROR
from .labels import Words
from .reasons import search_note, why_feature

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
    return joint.join(terms) + (f" … ({count - len(terms):,} more)" if count > len(terms) else "")


def _formula(criterion: Criterion, counts: Sequence[float]) -> str:
    held, (opening, term) = [count for count in counts if count > 0], criterion.board
    total = sum(held)
    terms = [term.format(p=_fraction(count, total)) for count in held[:MOST_TERMS]]
    return f"{opening} {_sum(terms, len(held))}" if opening else _sum(terms, len(held)).replace(" ", "", 1)


def _impurity(criterion: Criterion, division: SplitCounts, part: int) -> str:
    if not criterion.regression:
        return _formula(criterion, division.values[part].tolist())
    (centre, error), weight = division.values[part], division.weights[part]
    shown = figure(centre) if centre >= 0 else f"({figure(centre)})"
    miss = f"|y − {shown}|" if criterion is ABSOLUTE_ERROR else f"(y − {shown})²"
    return f"Σ{miss}/{amount(weight)} = {figure(error * weight)}/{amount(weight)}"


def branch_names(words: Words, division: SplitCounts) -> dict[int, str]:
    """The first few branches that hold rows, by their place in the division."""
    parts = (np.flatnonzero(division.weights[1:]) + 1)[:MOST_BRANCHES].tolist()
    names = {part: words.side(division.split, part - 1).removeprefix("= ") for part in parts}
    return {
        part: name + " or blank" * (part - 1 == division.blank and "blank" not in name) for part, name in names.items()
    }


def _gain_lines(words: Words, criterion: Criterion, division: SplitCounts) -> Iterator[Line]:
    impurities, weights, names = (division.impurities(criterion), division.weights, branch_names(words, division))
    filled = int(np.count_nonzero(weights[1:]))
    for part, name in {0: "known" if division.left_out else "here", **names}.items():
        yield Line(name, _impurity(criterion, division, part), figure(impurities[part]))
    if filled > len(names):
        yield Line("", f"… and {filled - len(names):,} more branches")
    terms = [f"{_fraction(weights[part], weights[0])}·{figure(impurities[part])}" for part in names][:MOST_TERMS]
    after = figure(division.after(criterion))
    yield Line("after", _sum(terms, filled, " + "), after)
    drop = f"{figure(impurities[0])} − {after}"
    scaled = f"{_fraction(weights[0], division.node_weight)} known × ({drop})" if division.left_out else drop
    yield Line(criterion.gain, scaled, figure(division.gain(criterion)), True)


def _ratio_lines(table: GainTable, division: SplitCounts, cuts: int) -> Iterator[Line]:
    gain, information = division.gain(ENTROPY), division.information
    yield Line(
        "split info", _formula(ENTROPY, [*division.weights[1:].tolist(), division.left_out]), figure(information)
    )
    if information > 0:
        yield Line("gain ratio", f"{figure(gain)} / {figure(information)}", figure(gain / information), not cuts > 1)
    if cuts > 1 and information > 0:
        penalty = float(table.penalty[division.split.feature])
        yield Line("penalty", f"log₂({cuts} cuts) / {amount(table.weight)}", figure(penalty))
        yield Line(
            "net ratio",
            f"({figure(gain)} − {figure(penalty)}) / {figure(information)}",
            figure((gain - penalty) / information),
            True,
        )
    if entropy := table.impurity_by(ENTROPY):
        yield Line("removed", f"share of entropy removed: {figure(gain)} / {figure(entropy)}", percent(gain / entropy))


def _guard(table: GainTable, feature: int) -> Line:
    verdict = "fails" if table.below_average(feature) else "passes"
    return Line(
        "guard",
        f"gain after penalty {figure(table.net_gain[feature])} against the average {figure(table.average_gain)}:"
        f" {verdict}",
    )


def _blanks(words: Words, table: GainTable, division: SplitCounts) -> Iterator[Line]:
    blank, missing = amount(division.blank_weight), table.training_set.settings.missing
    if division.left_out and missing == "fractional":
        shares = [percent(weight / division.weights[0]) for weight in division.weights[1:] if weight]
        yield Line(
            "blanks",
            f"{blank} are left out of the sums, then enter every branch:"
            f" {_sum(shares[:MOST_TERMS], len(shares), ', ')}",
        )
    elif division.left_out:
        yield Line("blanks", f"{blank} are left out of the sums, then follow the surrogates")
    elif division.blank_weight:
        yield Line("blanks", f"{blank} were tried on each side, and go where they gain more")
    elif missing == "impute" and division.split.feature in table.training_set.schema.with_blanks:
        fill = table.training_set.fills[division.split.feature]
        yield Line(
            "blanks",
            "were filled with"
            f" {figure(fill) if isinstance(fill, float) else words.value(division.split.feature, fill)}",
        )


def arithmetic(
    words: Words, table: GainTable, division: SplitCounts, first: Criterion | None = None, best: bool = False
) -> list[Line]:
    """From counts to gain under each impurity. C4.5's penalty and guard apply to a feature's `best` split."""
    own, feature = table.training_set.criterion, division.split.feature
    judged = best and table.training_set.params.by_ratio
    lines: list[Line] = []
    for place, criterion in enumerate(dict.fromkeys([own] if own.regression else [first or own, own, ENTROPY, GINI])):
        lines += [GAP] * bool(place) + list(_gain_lines(words, criterion, division))
        ratio = list(_ratio_lines(table, division, int(table.cuts[feature]) * judged)) if criterion is ENTROPY else []
        if judged and criterion is ENTROPY:
            lines += [GAP, *ratio[:-1], _guard(table, feature)]
            ratio = ratio[-1:]
        if place == 0:
            lines += _blanks(words, table, division)
        lines += [GAP, *ratio] * bool(ratio)
    if not own.regression:
        counts = [
            Line(name, words.counts(division.values[part].tolist()))
            for part, name in branch_names(words, division).items()
        ]
        lines += [GAP, *counts]
    return lines


def working(words: Words, table: GainTable, feature: int, first: Criterion | None = None) -> list[Line]:
    """The arithmetic for the feature's best split, and why it won or lost."""
    verdict = [Line("wins" if feature == table.winner else "why not", str(why_feature(words, table, feature)))]
    verdict += [Line("note", note) for note in [search_note(table, feature)] if note]
    division = table.division(feature)
    if division is None:
        return verdict
    lines = arithmetic(words, table, division, first, best=True)
    # A loser's reason comes first, where even a small panel shows it.
    end = lines.index(GAP) if GAP in lines else len(lines)
    return (
        [*lines[:end], *verdict, *lines[end:]]
        if feature == table.winner and not table.training_set.params.by_ratio
        else [*verdict, *lines]
    )


def counts_only(words: Words, table: GainTable, feature: int) -> list[Line]:
    """What a learner needs to work out a gain: the counts, and none of the arithmetic."""
    division = table.division(feature)
    if division is None:
        return [Line("", why_feature(words, table, feature).why)]
    lines = [Line("blanks", f"{amount(division.left_out)} rows")] * bool(division.left_out)
    names = {0: "known" if division.left_out else "here", **branch_names(words, division)}
    if not words.schema.regression:
        return [Line(name, words.counts(division.values[part].tolist())) for part, name in names.items()] + lines
    noun = table.training_set.criterion.noun
    return [
        Line(name, f"{amount(division.weights[part])} rows, {noun} {figure(division.values[part, 1])}")
        for part, name in names.items()
    ] + lines
