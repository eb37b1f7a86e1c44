"""Marking a learner's answer, and recognising the usual slips from the number that they typed."""

import math
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation

from ..analysis.gains import GainTable
from ..analysis.split_counts import SplitCounts
from ..base.errors import TreelabError
from ..base.text import figure
from ..criteria.base import Criterion
from ..criteria.entropy import ENTROPY
from ..criteria.gini import GINI
from ..explain.labels import Words
from ..explain.lines import Line
from ..explain.reasons import why_feature

# Rounding each step of a hand calculation to three decimals can move the result this far.
HAND_ROUNDING = 0.0015


def _slips(counts: SplitCounts, criterion: Criterion) -> Iterator[tuple[float, str]]:
    """The number that each usual slip would give, and what to tell the learner."""
    gain, noun = counts.gain(criterion), criterion.noun
    # The node's own figures stand first, and then each branch's.
    impurities = counts.impurities(criterion)
    before, known_weight = float(impurities[0]), float(counts.weights[0])
    of_branches = impurities[1:][counts.weights[1:] > 0]
    yield before - float(of_branches.mean()), "You weighted the branches equally. Weight each by its share of the rows."
    after = "conditional entropy" if criterion is ENTROPY else f"{noun} after the split"
    yield counts.after(criterion), f"That is the {after}. Subtract it from the node's own {noun}."
    yield before, f"That is the node's own {noun}. Subtract the branches' weighted {noun} from it."
    if counts.left_out:
        on_known_rows = gain * counts.node_weight / known_weight
        yield on_known_rows, "That is the gain on the known rows. Multiply it by their share."
    if criterion is ENTROPY:
        yield gain * math.log(2), "You used natural logarithms. Entropy in bits takes log₂."
        yield gain * math.log10(2), "You used base-10 logarithms. Entropy in bits takes log₂."
        yield gain / (counts.information or 1), "That is the gain ratio: the gain divided by the split information."
        yield gain / (before or 1), "That is the share of entropy removed: the gain divided by the node's entropy."
    if not criterion.regression:
        other = GINI if criterion is ENTROPY else ENTROPY
        yield counts.gain(other), f"That is the decrease in {other.noun}, and this tree measures {noun}."


def typed_gain(typed: str) -> tuple[float, float]:
    """The value, and half a unit of its last digit."""
    try:
        number = Decimal(typed.strip().replace(",", ".").replace("−", "-"))
        return float(number), 10.0 ** min(int(number.as_tuple().exponent), -2) / 2
    except (InvalidOperation, ValueError):
        raise TreelabError(f"'{typed}' is not a number. Type one such as 0.247, or nothing to skip it.") from None


def _mark_gain(counts: SplitCounts, criterion: Criterion, typed: str) -> Line:
    value, half_digit = typed_gain(typed)
    gain = counts.gain(criterion)
    slack = half_digit + HAND_ROUNDING * (float(counts.impurities(criterion)[0]) if criterion.regression else 1)
    nearest, slip = min([(gain, ""), *_slips(counts, criterion)], key=lambda each: abs(each[0] - value))
    # A small gain lies close to its slips, so the right answer must be near in proportion too.
    if abs(gain - value) <= slack and (not slip or abs(gain - value) <= half_digit + 0.05 * gain):
        return Line("right", f"The {criterion.gain} is {figure(gain)}.", final=True)
    hint = slip if abs(nearest - value) <= slack else "Follow the working below to see where yours differs."
    return Line("not quite", f"The {criterion.gain} is {figure(gain)}, not {typed.strip()}. {hint}", final=True)


def mark(words: Words, table: GainTable, feature: int, typed: str) -> list[Line]:
    """The verdicts on the feature that the learner named as the winner, and on the gain that they typed for it."""
    reason, name = why_feature(words, table, feature), words.feature(feature)
    if feature == table.winner or reason.code == "tie":
        lines = [Line("right", f"{name} wins." if feature == table.winner else reason.why, final=True)]
    else:
        winner = "No feature" if table.winner is None else words.feature(table.winner)
        lines = [Line("not quite", f"{winner} wins, not {name}. {reason.why}", final=True)]
    counts = table.division(feature)
    if counts and typed.strip():
        lines.append(_mark_gain(counts, table.training_set.criterion, typed))
    return lines
