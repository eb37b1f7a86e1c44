"""The figure that each step should come to, and the figures that the usual slips give."""

import math

import numpy as np

from ...analysis.split_counts import SplitCounts
from ...criteria.base import Criterion, ValueCriterion
from ...criteria.entropy import ENTROPY
from ...criteria.gini import GINI
from ...criteria.squared_error import SQUARED_ERROR
from .questions import Expected, Slip


def _wrong_logarithms(bits: float) -> list[Slip]:
    return [
        Slip(bits * math.log(2), "You used natural logarithms. Entropy in bits takes log₂."),
        Slip(bits * math.log10(2), "You used base-10 logarithms. Entropy in bits takes log₂."),
    ]


def _other_than(criterion: Criterion) -> Criterion:
    return GINI if criterion is ENTROPY else ENTROPY


def _mean_loss(criterion: ValueCriterion, impurity: float, weight: float) -> Expected:
    slips = [Slip(impurity * weight, "That is the sum. Divide it by the number of rows.")]
    if weight > 1:
        slips.append(Slip(impurity * weight / (weight - 1), "You divided by n − 1. A tree divides by n."))
    if criterion is SQUARED_ERROR:
        slips.append(Slip(math.sqrt(impurity), "That is the root of the MSE. Leave it squared."))
    loss = criterion.written_loss.format(leaf="ŷ")
    return Expected(impurity, slips, f"Take the mean of {loss}, where ŷ is what these rows predict.", impurity)


def expected_impurity(criterion: Criterion, division: SplitCounts, part: int) -> Expected:
    impurity, weight = float(division.impurities(criterion)[part]), float(division.weights[part])
    if isinstance(criterion, ValueCriterion):
        return _mean_loss(criterion, impurity, weight)
    other = _other_than(criterion)
    counts = division.values[part]
    shares = counts[counts > 0] / weight
    mixed_up = f"That is the {other.noun}, and this tree measures {criterion.noun}."
    slips = [Slip(float(division.impurities(other)[part]), mixed_up)]
    method = f"Work out the {criterion.noun} from each class's share p of these rows."
    if criterion is ENTROPY:
        method = "Add up −p·log₂(p), where p is each class's share of these rows."
        slips += _wrong_logarithms(impurity)
        slips += [Slip(-p * math.log2(p), "That is one class's term. Add one for each class.") for p in shares.tolist()]
    elif criterion is GINI:
        method = "Take 1 − Σp², where p is each class's share of these rows."
        slips.append(Slip(1 - impurity, "That is Σp². Subtract it from 1."))
    if part:
        weighted = impurity * weight / float(division.weights[0])
        slips.append(Slip(weighted, "You weighted it by the branch's share of the rows. That comes in the next step."))
    return Expected(impurity, slips, method)


def expected_gain(criterion: Criterion, division: SplitCounts) -> Expected:
    gain, noun = division.gain(criterion), criterion.noun
    # The node's own figures stand first, and then each branch's.
    impurities = division.impurities(criterion)
    before = float(impurities[0])
    of_branches = impurities[1:][division.weights[1:] > 0]
    after = "conditional entropy" if criterion is ENTROPY else f"{noun} after the split"
    known_share = float(division.weights[0]) / division.node_weight
    by_share = "Weight each by its share of the rows."
    slips = [
        Slip(known_share * (before - float(of_branches.mean())), f"You weighted the branches equally. {by_share}"),
        Slip(known_share * (before - float(of_branches.sum())), f"You added the branches up as they are. {by_share}"),
        Slip(division.after(criterion), f"That is the {after}. Subtract it from the node's own {noun}."),
        Slip(before, f"That is the node's own {noun}. Subtract the branches' weighted {noun} from it."),
    ]
    method = f"From the node's {noun}, subtract each branch's times its share of the rows."
    if division.left_out:
        # First, since with pure branches it is also the node's own impurity, and this is the likelier slip.
        slips.insert(0, Slip(gain / known_share, "That is the gain on the known rows. Multiply it by their share."))
        method += " Do so on D′, and multiply by |D′|/|D|."
    if criterion.regression:
        return Expected(gain, slips, method, before)
    if criterion is ENTROPY:
        slips += [
            *_wrong_logarithms(gain),
            Slip(gain / (division.information or 1), "That is the gain ratio. The gain is not divided by anything."),
            Slip(gain / (before or 1), "That is the share of entropy removed. The gain is not divided by anything."),
        ]
    other = _other_than(criterion)
    slips.append(Slip(division.gain(other), f"That is the decrease in {other.noun}, and this tree measures {noun}."))
    return Expected(gain, slips, method)


def expected_information(division: SplitCounts) -> Expected:
    of_sizes = "Split information is the entropy of the branches' sizes, whatever their classes."
    slips = [
        *_wrong_logarithms(division.information),
        Slip(float(division.impurities(ENTROPY)[0]), f"That is the entropy of the classes. {of_sizes}"),
        Slip(division.after(ENTROPY), f"That is the conditional entropy. {of_sizes}"),
        Slip(math.log2(np.count_nonzero(division.weights[1:])), "You took the branches to be of one size."),
    ]
    if division.left_out:
        without_blanks = float(ENTROPY.costs(division.weights[None, 1:])[0] / division.weights[0])
        slips.append(Slip(without_blanks, "You left out the blanks. Here they count as one more branch."))
    return Expected(division.information, slips, "Add up −s·log₂(s), where s is each branch's share of the rows.")


def expected_ratio(division: SplitCounts, penalty: float) -> Expected:
    gain, information = division.gain(ENTROPY), division.information
    net_gain = gain - penalty
    name = "gain less the penalty" if penalty else "gain"
    method = f"Divide the {name} by the split information."
    slips = [
        Slip(net_gain, f"That is the {name}. Divide it by the split information."),
        Slip(net_gain * information, f"You multiplied. {method}"),
        Slip(net_gain / (float(division.impurities(ENTROPY)[0]) or 1), f"You divided by the node's entropy. {method}"),
    ]
    if net_gain:
        slips.append(Slip(information / net_gain, f"That is upside down. {method}"))
    if penalty:
        slips.append(Slip(gain / information, "You left out the penalty. Take it off the gain before you divide."))
    # Dividing by a small figure magnifies the rounding above it.
    return Expected(net_gain / information, slips, method, max(1.0, 1 / information))
