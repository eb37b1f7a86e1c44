"""Checking a tree that came from a file. Compiled code trusts every index, so none may be wrong."""

import numpy as np

from ..base.arrays import Ints
from ..data.columns import DAY, ColumnKind
from .records import SHARED, Kind, Stop
from .tree import Tree

# The years 1 and 9999, as days since 1970.
FIRST_DAY, LAST_DAY = -719_162, 2_932_896
# No 64-bit whole number is further than this from the nearest float.
LARGEST_REST = 1024


def _require(holds: object, what: str) -> None:
    if not np.all(holds):  # type: ignore[call-overload]
        raise ValueError(f"its {what} do not fit together")


def _check_shape(tree: Tree) -> None:
    """Every node but the root is the child of one earlier node, and every test belongs to one split."""
    nodes = tree.nodes
    size = len(tree)
    split = nodes.children > 0
    _require(size > 0, "nodes")
    _require((nodes.children >= 0) & (nodes.children < size), "nodes")
    _require(nodes.children.sum() == size - 1, "nodes")
    _require(~split | (nodes.first_child > np.arange(size)), "nodes")
    _require(np.where(split, nodes.tests > 0, nodes.tests == 0), "splits")
    _require((nodes.tests <= len(tree.tests.kind)) & (nodes.tests.sum() == len(tree.tests.kind)), "splits")
    _require(~split | ((nodes.blank >= SHARED) & (nodes.blank < nodes.children)), "blanks")
    _require(np.isin(nodes.stop, list(Stop)) & (split == (nodes.stop == Stop.SPLIT)), "leaves")
    _require((nodes.seed >= 0) & (nodes.seed < 2**32), "seeds")


def _check_figures(tree: Tree) -> None:
    nodes = tree.nodes
    for figures in (nodes.rows, nodes.weight, nodes.impurity, nodes.weighted_gain):
        _require(np.isfinite(figures) & (figures >= 0), "counts")
    _require(np.isfinite(nodes.value) & (nodes.weight[0] > 0), "counts")
    _require((nodes.floor <= nodes.ceiling) & (nodes.floor < np.inf) & (nodes.ceiling > -np.inf), "bounds")
    if not tree.schema.regression:
        _require(not tree.is_banded or len(tree.schema.classes) == 2, "bounds")
        _require((nodes.floor <= 1) & (nodes.ceiling >= 0), "bounds")
        _require(bool(tree.schema.classes) and (nodes.value >= 0), "counts")
        _require(np.isclose(nodes.value.sum(axis=1), nodes.weight, rtol=1e-6, atol=0), "counts")
        # The true counts may be unknown, but then all of them are.
        if not np.isnan(nodes.counts).all():
            _require(nodes.counts >= 0, "counts")
            _require(np.isclose(nodes.counts.sum(axis=1), nodes.rows, rtol=1e-6, atol=1e-6), "counts")
    parents = np.repeat(np.arange(len(tree)), nodes.children)
    weight_below = np.bincount(parents, nodes.weight[1:], len(tree))
    _require(tree.is_leaf | np.isclose(weight_below, nodes.weight, rtol=1e-6, atol=1e-90), "counts")


def _check_thresholds(tree: Tree) -> None:
    """Whatever has an order is cut, and nothing else is."""
    tests = tree.tests
    kinds = np.array([field.kind.value for field in tree.schema.features], str)[tests.feature]
    is_nominal = np.array([field.nominal for field in tree.schema.features], np.bool_)[tests.feature]
    is_cut = tests.kind == Kind.CUT
    _require((tests.kind == Kind.KNOWN) | (is_cut != is_nominal), "tests")
    _require(~np.isnan(tests.cut) & np.isfinite(tests.agreement), "thresholds")
    _require((tests.rest == 0) | np.isfinite(tests.cut), "thresholds")
    _require(np.abs(tests.rest) <= LARGEST_REST, "thresholds")
    dates = tests.cut[is_cut & (kinds == ColumnKind.DATE)]
    _require((dates >= FIRST_DAY * DAY) & (dates < (LAST_DAY + 1) * DAY), "dates")


def _check_categories(tree: Tree, levels: Ints) -> None:
    """Each category that a test names is one of its feature's `levels`."""
    tests = tree.tests
    is_categorical = np.array([field.categorical for field in tree.schema.features], np.bool_)[tests.feature]
    names_a_level = is_categorical & np.isin(tests.kind, (Kind.LEVEL, Kind.CUT))
    _require(~names_a_level | ((tests.cut >= 0) & (tests.cut < levels)), "categories")
    _require(np.where(tests.kind == Kind.SUBSETS, tests.members > 0, tests.members == 0), "categories")
    _require(tests.members <= tree.members.size, "categories")
    _require(tree.members.shape == (tests.members.sum(),), "categories")
    named = tree.members // 2
    _require((named >= 0) & (named < np.repeat(levels, tests.members)), "categories")


def _check_branches(tree: Tree, levels: Ints) -> None:
    """A split has a child for each branch of its test, and a surrogate has two branches to send rows down."""
    kinds = tree.tests.kind
    split = ~tree.is_leaf
    own_tests = tree.nodes.first_test[split]
    children = tree.nodes.children[split]
    _require(children == np.where(kinds[own_tests] == Kind.EACH, levels[own_tests], 2), "branches")
    _require(np.isin(np.flatnonzero(kinds == Kind.EACH), own_tests), "surrogates")
    _require((children >= 2) | (tree.nodes.tests[split] == 1), "surrogates")


def check_tree(tree: Tree) -> None:
    """Raises ValueError. The nodes' parents and depths need not be set."""
    _check_shape(tree)
    _check_figures(tree)
    tests, fields = tree.tests, tree.schema.features
    _require((tests.feature >= 0) & (tests.feature < len(fields)) & np.isin(tests.kind, list(Kind)), "tests")
    _check_thresholds(tree)
    levels = np.array([len(field.levels) for field in fields], np.int64)[tests.feature]
    _check_categories(tree, levels)
    _check_branches(tree, levels)
