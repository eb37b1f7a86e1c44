"""The rules that a student follows, stated so that the exercise has one answer.

They are worded from the settings and the features. Nothing here looks at the tree.
"""

from collections.abc import Iterator

from ..base.errors import counted, listing
from ..base.text import amount, printable
from ..export.derivation.definitions import definitions, leaf_value_name
from ..export.document import Paragraph
from ..growing.params import GUARD_SLACK, MANY_LEVELS
from ..growing.training_set import TrainingSet
from ..settings.algorithms import Branching, Cutting, Guard, LeafLimit, Selection, Stopping, Threshold
from ..splitting.scan import MOST_ASKED_OF_SIDE, SIDE_SHARE

CATEGORY_SPLITS = {
    Branching.EACH_LEVEL: "A feature with categories gets a branch for each category in the table.",
    Branching.TWO_SUBSETS: "A feature's categories are parted into two sets, in the way that gains most.",
    Branching.ONE_AGAINST_REST: "One of a feature's categories is set against the rest: the one that gains most.",
}
THRESHOLDS = {
    Threshold.MIDPOINT: "at their midpoint",
    Threshold.TRAINING_VALUE: "at the table's largest value that is not above their midpoint",
}
BLANKS = {
    "fractional": "A feature's gain is worked out on the rows where it is not blank, and multiplied by their share of "
    "the node. A row with a blank then enters every branch, by that branch's share of those rows.",
    "learned": "A feature's blanks are tried on each side of a split, and apart from all other rows, and go where they "
    "gain most. At a node that had none, a blank takes the larger branch.",
    "impute": "A blank is first filled with its column's mean, or with its commonest category.",
}


def _splits(training_set: TrainingSet) -> Iterator[str]:
    method = training_set.settings.method
    features = training_set.schema.features
    if any(field.nominal for field in features):
        yield CATEGORY_SPLITS[Branching(training_set.params.branching)]
    if all(field.nominal for field in features):
        return
    yield (
        f"A number is cut between the two neighbouring values where that gains most, {THRESHOLDS[method.threshold]}. "
        "Of equal cuts, take the lowest. A number may be cut again further down."
    )
    for field in features:
        if field.ordered:
            order = " < ".join(map(printable, field.levels))
            yield f"{printable(field.name)} is cut like a number, by its place in the order {order}."
    if method.cutting is Cutting.PENALISED:
        yield (
            "Its gain then pays a penalty: log₂ of the number of allowed cuts, divided by the node's rows. Go on with "
            "this net gain, and pass over the feature if it is not above zero."
        )
        if SIDE_SHARE * training_set.dataset.case_count / training_set.params.classes > training_set.params.min_leaf:
            yield (
                f"Each side of a cut needs {SIDE_SHARE:.0%} of the node's rows divided by the number of classes, or "
                f"{amount(MOST_ASKED_OF_SIDE)} rows if that is fewer."
            )


def _choice(training_set: TrainingSet) -> Iterator[str]:
    method = training_set.settings.method
    if method.selection is not Selection.GAIN_RATIO:
        yield "The feature that gains most wins."
    else:
        yield "Of the features that can split and gain at least their average, the largest gain ratio wins."
    if method.guard is Guard.LENIENT:
        yield f"A gain up to {GUARD_SLACK:g} below the average will do."
        features = training_set.schema.features
        if many := [printable(each.name) for each in features if len(each.levels) >= training_set.params.many_levels]:
            yield (
                f"The average leaves out any feature with {MANY_LEVELS:g} or more categories for each row of the "
                f"table: {listing(many)}."
            )
    yield "A tie goes to the earlier column."


def _limits(training_set: TrainingSet) -> Iterator[str]:
    settings, params = training_set.settings, training_set.params
    stops = "no split gains anything" if settings.method.stopping is Stopping.NO_GAIN else "no feature can split them"
    yield f"A node is a leaf if its rows all have the same target, or if {stops}."
    if settings.max_depth:
        yield f"Make at most {counted(settings.max_depth, 'split')} between the root and a leaf."
    if settings.max_leaf_nodes:
        yield (
            f"Make at most {settings.max_leaf_nodes} leaves, and always split next the node whose gain times its rows "
            "is largest."
        )
    # Only blanks make parts of rows, and so a mixed node of under two.
    if params.min_split > 2 or (params.min_split and training_set.schema.with_blanks):
        yield f"A node needs {amount(params.min_split)} rows to be split."
    if params.min_leaf > 1 or (params.min_leaf == 1 and training_set.schema.with_blanks):
        which = "two of its branches" if params.leaf_limit == LeafLimit.WEIGHT_IN_TWO_BRANCHES else "every branch"
        yield f"A split is allowed only with at least {counted(params.min_leaf, 'row')} in {which}."
    if training_set.criterion.for_counts:
        yield "A split is allowed only if each branch has a count above zero."
    if settings.min_weight_fraction_leaf:
        yield f"Every branch needs {settings.min_weight_fraction_leaf:g} of the whole table's weight."
    if settings.min_impurity_split:
        yield f"A node whose {training_set.criterion.noun} is below {settings.min_impurity_split:g} is a leaf."
    if settings.min_impurity_decrease:
        yield f"A split's gain, times the node's share of all rows, must reach {settings.min_impurity_decrease:g}."


def _leaves(training_set: TrainingSet) -> Iterator[str]:
    schema = training_set.schema
    if schema.regression:
        yield f"A leaf predicts the {leaf_value_name(training_set.criterion)} of its rows."
    else:
        order = listing([printable(name) for name in schema.classes], len(schema.classes))
        yield f"A leaf predicts its commonest class; in a tie, the first of: {order}."
    if not any(field.nominal for field in schema.features):
        return
    if training_set.params.branching == Branching.EACH_LEVEL:
        yield "A branch with no rows predicts as its parent would."
    elif training_set.params.branching == Branching.TWO_SUBSETS:
        yield "A category that is in neither set of a split goes where a blank would."


def method_paragraphs(training_set: TrainingSet, blank_in_new_row: bool) -> list[Paragraph]:
    growing = [*_splits(training_set), *_choice(training_set)]
    stopping = [*_limits(training_set), *_leaves(training_set)]
    schema = training_set.schema
    blanks = BLANKS[str(training_set.settings.missing)]
    has_subsets = training_set.params.branching == Branching.TWO_SUBSETS and any(
        field.nominal for field in schema.features
    )
    if schema.with_blanks or blank_in_new_row or (has_subsets and training_set.settings.missing != "learned"):
        stopping.append(blanks)
    elif has_subsets:
        stopping.append("A blank takes the larger branch.")
    return [*definitions(training_set), Paragraph(" ".join(growing)), Paragraph(" ".join(stopping))]
