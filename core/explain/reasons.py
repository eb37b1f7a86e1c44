"""Why a feature lost and why a leaf stopped: the rule that decided, and the setting that would change it."""

import math
from dataclasses import dataclass

from ..analysis.gains import GainTable
from ..base.text import amount, figure
from ..growing.training_set import TrainingSet
from ..splitting.categories import EXHAUSTIVE_LEVELS
from ..splitting.records import Status
from ..splitting.scan import least_side_of_cut
from ..tree.records import Kind, Stop
from ..tree.tree import Tree
from .labels import Words


@dataclass(frozen=True)
class Reason:
    # A few words for a table's cell, and then the whole sentence.
    brief: str
    why: str
    remedy: str = ""

    def __str__(self) -> str:
        return f"{self.why} {self.remedy}".strip()


def _too_small(table: GainTable, feature: int) -> Reason:
    params = table.training_set.params
    known = float(table.rows.weight[table.rows.keys(feature) >= 0].sum())
    least = params.min_leaf if table.training_set.data.levels[feature] else least_side_of_cut(params, known)
    if least > params.min_leaf:
        why = f"No cut leaves {amount(least)} rows on each side, which C4.5 asks of a node this large."
        return Reason("branches too small", why, "--algorithm id3 or cart asks less.")
    if params.min_leaf_weight:
        why = (
            f"No split leaves a weight of {amount(params.min_leaf_weight)} and {amount(least)} or more rows in its"
            " branches."
        )
        return Reason("branches too small", why, "Lower --min-weight-fraction-leaf or --min-samples-leaf.")
    why = f"No split leaves {amount(least)} or more rows in {'two branches' if params.by_ratio else 'each branch'}."
    return Reason("branches too small", why, "Lower --min-samples-leaf." if least > 1 else "")


def _cannot_split(table: GainTable, feature: int) -> Reason | None:
    status = table.status[feature]
    if status == Status.ALL_BLANK:
        return Reason("all blank here", "It is blank in every row here.")
    if status == Status.ONE_VALUE:
        return Reason("one value here", "It has one value here, so it cannot divide these rows.")
    if status == Status.TOO_SMALL:
        return _too_small(table, feature)
    if status == Status.PENALISED:
        gain, penalty = table.measures["gain"].values[feature], table.penalty[feature]
        why = (
            f"C4.5's penalty of {figure(penalty)}, for choosing among {table.cuts[feature]:,} cuts, uses up its gain of"
            f" {figure(gain)}."
        )
        return Reason("penalty ≥ gain", why, "--algorithm id3 has no penalty.")
    return None


def _win(table: GainTable, feature: int) -> Reason:
    training_set, measure = table.training_set, table.deciding
    if training_set.settings.method.by_chance:
        return Reason(
            "drawn by chance", "CLS drew it by chance, and takes no notice of gain.", "--seed changes the draw."
        )
    among = " among the features with at least average gain" if training_set.params.by_ratio else ""
    among += "" if table.drawn.all() else " of those drawn"
    why = f"It has the largest {measure.title}{among}."
    return Reason(
        "wins",
        (
            why
            if measure.values[feature] > 0
            else "No split gains anything; CART takes the first, in case a later split does."
        ),
    )


def _loss(words: Words, table: GainTable, feature: int) -> Reason:
    training_set, measure, best = table.training_set, table.deciding, table.winner
    if table.impurity <= 0:
        return Reason("nothing to gain", "The rows here all have the same target.")
    if not table.drawn[feature]:
        if training_set.settings.method.by_chance:
            return Reason("not drawn", "CLS draws one feature by chance, and drew another.", "--seed changes the draw.")
        why = f"This node drew {int(table.drawn.sum())} of the {len(table)} features, and not this one."
        return Reason("not drawn", why, "Raise --max-features.")
    if table.net_gain[feature] <= 0 and not training_set.params.splits_on_zero_gain:
        return Reason("no gain", "Its branches have the same mix of classes as the node.")
    if table.below_average(feature):
        if math.isinf(table.average_gain):
            why = "It has too many categories to count towards C4.5's average gain, and no other feature sets one."
            return Reason("too many categories", why, "--algorithm id3 has no such guard.")
        why = (
            f"Its gain of {figure(table.net_gain[feature])} is below the average of {figure(table.average_gain)}, so"
            " C4.5 ignores its ratio."
        )
        return Reason("below average gain", why, "--algorithm id3 ranks by gain alone.")
    if best is None:
        return Reason("no gain", "It gains too little to tell from zero.")
    own, top, rival = measure.values[feature], measure.values[best], words.feature(best)
    if own >= top - (2e-6 if training_set.params.by_ratio else 1e-9 * top + 1e-11 * table.impurity):
        return Reason(
            f"tie: {rival} is first",
            f"It ties with {rival}, and a tie goes to the earlier column.",
            f"--ignore {rival} lets it through.",
        )
    decimals = next((places for places in range(3, 12) if figure(own, places) != figure(top, places)), 3)
    why = f"Its {measure.title} of {figure(own, decimals)} is below {rival}'s {figure(top, decimals)}."
    for key, setting in (
        ("gain", "--algorithm id3"),
        ("gain_ratio", "--algorithm c45"),
        ("gini_decrease", "--algorithm cart"),
    ):
        if (other := table.measures.get(key)) and other.values[feature] > other.values[best] + 1e-9:
            return Reason(f"less than {rival}", why, f"It beats {rival} on {other.title}, which {setting} ranks by.")
    return Reason(f"less than {rival}", why)


def why_feature(words: Words, table: GainTable, feature: int) -> Reason:
    """Why the feature won, lost or could not split."""
    return _cannot_split(table, feature) or (
        _win(table, feature) if feature == table.winner else _loss(words, table, feature)
    )


def search_note(table: GainTable, feature: int) -> str:
    """Says so where the split shown need not be the feature's best."""
    split, training_set = table.split(feature), table.training_set
    if split is not None and training_set.params.random_cuts and split.kind in (Kind.CUT, Kind.SUBSETS):
        return "This split was drawn at random (--splitter random)."
    if split is None or split.kind is not Kind.SUBSETS:
        return ""
    levels = len(split.left) + len(split.right)
    if levels > EXHAUSTIVE_LEVELS and (table.value > 0).sum() > 2:
        return f"With {levels:,} categories not every subset is tried: they are ordered by each class's share in turn."
    if levels > 2 and len(training_set.data.target_rank):
        return "For absolute error the categories are ordered by their mean, and not every subset is tried."
    return ""


def _few_rows(training_set: TrainingSet, tree: Tree, node: int) -> Reason:
    params, size = training_set.params, tree.nodes.rows[node]
    if size < params.min_split and params.min_split >= 2 * params.min_leaf:
        why = f"It has {amount(size)} rows, and a split needs {amount(params.min_split)}."
        return Reason("too few rows", why, "Lower --min-samples-split." if params.min_split > 2 else "")
    if size < 2 * params.min_leaf:
        return Reason(
            "too few rows",
            f"Its {amount(size)} rows cannot fill two leaves of {amount(params.min_leaf)}.",
            "Lower --min-samples-leaf.",
        )
    why = f"Its weight cannot fill two leaves of {amount(params.min_leaf_weight)}."
    return Reason("too light", why, "Lower --min-weight-fraction-leaf.")


def why_leaf(training_set: TrainingSet, tree: Tree, node: int) -> Reason:
    """Why growth stopped at a leaf."""
    settings, stop = training_set.settings, Stop(tree.nodes.stop[node])
    if stop is Stop.FEW_ROWS:
        return _few_rows(training_set, tree, node)
    impurity = f"{training_set.criterion.noun} of {figure(tree.nodes.impurity[node])}"
    weaker = {
        "pessimistic": "Raise --confidence, or give",
        "cost-complexity": "Lower --cp, or give" if settings.cp else "Give a lower --ccp-alpha, or",
    }
    return {
        Stop.OPEN: Reason("open", "It has not been split yet."),
        Stop.PURE: Reason(
            "pure", f"All its rows have the same {'value' if training_set.schema.regression else 'class'}."
        ),
        Stop.EMPTY: Reason("no rows", "No training row came this way, so it answers as its parent does."),
        Stop.DEPTH: Reason("depth limit", f"It is at the depth limit of {settings.max_depth}.", "Raise --max-depth."),
        Stop.LOW_IMPURITY: Reason(
            "pure enough", f"Its {impurity} is below {settings.min_impurity_split:g}.", "Lower --min-impurity-split."
        ),
        Stop.NO_CANDIDATE: Reason(
            "cannot split", "No feature can divide its rows; the gain table gives each one's reason."
        ),
        Stop.NO_GAIN: Reason(
            "no gain", f"No split gains enough for {settings.method.title}.", "--algorithm cart splits on regardless."
        ),
        Stop.SMALL_GAIN: Reason(
            "gain too small",
            f"Its best gain, times its share of all rows, is below {settings.min_impurity_decrease:g}.",
            "Lower --min-impurity-decrease.",
        ),
        Stop.LEAF_LIMIT: Reason(
            "leaf limit",
            f"Splits that gain more used up the {settings.max_leaf_nodes} leaves allowed.",
            "Raise --max-leaf-nodes.",
        ),
        Stop.COLLAPSED: Reason(
            "collapsed", "Its subtree made no fewer training errors than this leaf does.", "--prune none keeps it."
        ),
        Stop.PRUNED: Reason(
            "pruned",
            f"Its subtree did not pay for itself under {settings.prune} pruning.",
            f"{weaker.get(settings.prune, 'Give')} --prune none.",
        ),
        Stop.BY_HAND: Reason("pruned by hand", "It was pruned by hand."),
    }[stop]
