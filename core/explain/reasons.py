"""Why a feature won or lost at a node: the rule that decided, and the setting that would change it."""

import math
import operator

from ..analysis.gains import GainTable
from ..base.notes import Note, Setting
from ..base.text import amount, figure
from ..criteria.base import Statistics
from ..settings.algorithms import LeafLimit, Stopping
from ..splitting.records import SLACK, TIE, Status
from ..splitting.scan import least_side_of_cut
from ..splitting.subsets import EXHAUSTIVE_LEVELS
from ..tree.branches import Levels
from .constraints import LIFT_IT, Constraints
from .labels import Words
from .reason import Reason, remedy
from .sums import compared

ID3 = Setting("algorithm", "id3")
ANOTHER_DRAW = remedy(Setting("seed"), " changes the draw.")
# The algorithm that ranks by each measure.
RANKED_BY = {"gain": "id3", "gain_ratio": "c45", "gini_decrease": "cart"}


def _too_small(table: GainTable, feature: int) -> Reason:
    training_set = table.training_set
    params = training_set.params
    least = params.min_leaf
    if not training_set.schema.features[feature].nominal:
        least = least_side_of_cut(params, float(table.known_weight[feature]))
    cure: Note | None
    if least > params.min_leaf:
        why = f"No cut leaves {amount(least)} rows on each side, which C4.5 asks of a node this large."
        cure = remedy(ID3, " asks less, and so does CART.")
    elif params.min_leaf_weight:
        weight = amount(params.min_leaf_weight)
        why = f"No split leaves a weight of {weight} and {amount(least)} or more rows in its branches."
        cure = remedy("Lower ", Setting("min_weight_fraction_leaf"), " or ", Setting("min_samples_leaf"), ".")
    else:
        where = "two branches" if params.leaf_limit == LeafLimit.WEIGHT_IN_TWO_BRANCHES else "each branch"
        why = f"No split leaves {amount(least)} or more rows in {where}."
        cure = remedy("Lower ", Setting("min_samples_leaf"), ".") if least > 1 else None
    if training_set.criterion.for_counts:
        why = f"{why.removesuffix('.')}, with a count above zero in each."
    return Reason("too-small", "branches too small", why, cure)


def _cannot_split(table: GainTable, feature: int) -> Reason | None:
    status = table.status[feature]
    if status == Status.ALL_BLANK:
        return Reason("all-blank", "all blank here", "It is blank in every row here.")
    if status == Status.ONE_VALUE:
        return Reason("one-value", "one value here", "It has one value here, so it cannot divide these rows.")
    if status == Status.TOO_SMALL and feature in table.barred:
        return Reason("barred", "barred: monotone", "No cut keeps its monotone constraint.", LIFT_IT)
    if status == Status.TOO_SMALL:
        return _too_small(table, feature)
    if status == Status.PENALISED:
        gain = figure(table.measures["gain"].values[feature])
        penalty = figure(table.penalty[feature])
        why = (
            f"C4.5's penalty of {penalty}, for choosing among {table.cuts[feature]:,} cuts, uses up its gain of {gain}."
        )
        return Reason("penalised", "penalty ≥ gain", why, remedy(ID3, " has no penalty."))
    return None


def _win(table: GainTable, feature: int) -> Reason:
    if table.selects_by_chance:
        return Reason("wins", "drawn by chance", "CLS drew it by chance, and takes no notice of gain.", ANOTHER_DRAW)
    if table.deciding.values[feature] <= 0:
        return Reason("wins", "wins", "No split gains anything; CART takes the first, in case a later split does.")
    why = f"It has the largest {table.deciding.title}"
    if table.selects_by_ratio:
        why += f" among the features with at least {average_name(table)}"
    if not table.drawn.all():
        why += " of those drawn"
    return Reason("wins", "wins", f"{why}.")


def _not_drawn(table: GainTable) -> Reason:
    if table.selects_by_chance:
        return Reason("not-drawn", "not drawn", "CLS draws one feature by chance, and drew another.", ANOTHER_DRAW)
    why = f"This node drew {int(table.drawn.sum())} of the {len(table)} features, and not this one."
    return Reason("not-drawn", "not drawn", why, remedy("Raise ", Setting("max_features"), "."))


def average_name(table: GainTable) -> str:
    return "average net gain" if table.penalises_cuts else "average gain"


def guarded_gain(table: GainTable, feature: int) -> str:
    """The name of the figure that C4.5's guard looks at. Once a gain has paid a penalty, it is the net gain."""
    return "net gain" if table.penalty[feature] > 0 else "gain"


def _below_average(table: GainTable, feature: int) -> Reason:
    if math.isinf(table.average_gain):
        why = "It has too many categories to count towards C4.5's average net gain, and no other feature sets one."
        return Reason("many-levels", "too many categories", why, remedy(ID3, " has no such guard."))
    gain, average = compared(table.net_gain[feature], table.average_gain, operator.lt)
    name = guarded_gain(table, feature)
    why = f"Its {name} of {gain} is below the {average_name(table)} of {average}, so C4.5 ignores its ratio."
    return Reason("below-average", f"{name} below average", why, remedy(ID3, " ranks by gain alone."))


def _beaten(words: Words, table: GainTable, feature: int, winner: int) -> Reason:
    measure = table.deciding
    own = measure.values[feature]
    best = measure.values[winner]
    rival = words.feature(winner)
    tolerance = 2 * SLACK if table.selects_by_ratio else 1e-9 * best + TIE * table.impurity
    if own >= best - tolerance:
        why = f"It ties with {rival}, and a tie goes to the earlier column."
        return Reason("tie", f"tie: {rival} is first", why, remedy(Setting("ignore", rival), " lets it through."))
    own_figure, best_figure = compared(own, best, operator.lt)
    why = f"Its {measure.title} of {own_figure} is below {rival}'s {best_figure}."
    for key, algorithm in RANKED_BY.items():
        other = table.measures.get(key)
        if other and other.values[feature] > other.values[winner] + 1e-9:
            cure = remedy(f"It beats {rival} on {other.title}, which ", Setting("algorithm", algorithm), " ranks by.")
            return Reason("beaten", f"less than {rival}", why, cure)
    return Reason("beaten", f"less than {rival}", why)


def _loss(words: Words, table: GainTable, feature: int) -> Reason:
    if table.is_pure:
        return Reason("pure", "nothing to gain", "The rows here all have the same target.")
    if not table.drawn[feature]:
        return _not_drawn(table)
    if table.net_gain[feature] <= 0 and table.training_set.settings.method.stopping is Stopping.NO_GAIN:
        return Reason("no-gain", "no gain", "Its branches have the same mix of classes as the node.")
    if table.below_average(feature):
        return _below_average(table, feature)
    if table.net_gain[feature] < 0 and table.training_set.criterion.opaque:
        return Reason("negative-gain", "raises impurity", "Even its best split raises the impurity.")
    if table.winner is None:
        return Reason("no-gain", "no gain", "It gains too little to tell from zero.")
    return _beaten(words, table, feature, table.winner)


def _with_barred_split(words: Words, table: GainTable, feature: int, reason: Reason) -> Reason:
    breach = table.barred[feature]
    criterion = table.training_set.criterion
    gain = figure(breach.division.gain(criterion))
    why = f"{reason.why} Its best cut, with a {criterion.gain} of {gain}, is barred: "
    why += Constraints(words, table.training_set).breach(breach)
    brief = reason.brief if reason.code in ("wins", "barred") else "best cut barred"
    return Reason(reason.code, brief, why, LIFT_IT)


def why_feature(words: Words, table: GainTable, feature: int) -> Reason:
    """Why the feature won, lost or could not split."""
    reason = _cannot_split(table, feature)
    if reason is None:
        reason = _win(table, feature) if feature == table.winner else _loss(words, table, feature)
    return _with_barred_split(words, table, feature, reason) if feature in table.barred else reason


def search_note(words: Words, table: GainTable, feature: int) -> str:
    """Says so where the split shown need not be the feature's best."""
    training_set = table.training_set
    split = table.split(feature)
    if split is None or split.is_multiway:
        return ""
    sides = [split.holds(0), split.holds(1)]
    subsets = [side for side in sides if isinstance(side, Levels) and not side.all_but]
    is_by_subsets = len(subsets) == 2
    if training_set.settings.splitter == "random" and (split.is_cut or is_by_subsets):
        return f"This split was drawn at random ({words.say(Setting('splitter', 'random'))})."
    levels = sum(len(side.codes) for side in subsets) if is_by_subsets else 0
    if levels > EXHAUSTIVE_LEVELS and (training_set.criterion.opaque or (table.value > 0).sum() > 2):
        return f"With {levels:,} categories not every subset is tried: they are ordered by each class's share in turn."
    if levels > 2 and training_set.criterion.statistics is Statistics.SORTED_VALUES:
        return "For absolute error the categories are ordered by their mean, and not every subset is tried."
    return ""
