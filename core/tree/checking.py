"""Checking a tree that came from a file. Compiled code trusts every index, so none may be wrong."""

import numpy as np

from ..data.columns import DAY, ColumnKind
from .records import SHARED, Kind, Stop
from .tree import Tree

# The years 1 and 9999, as days since 1970.
FIRST_DAY, LAST_DAY = -719_162, 2_932_896


def _require(holds: object, what: str) -> None:
    if not np.all(holds):  # type: ignore[call-overload]
        raise ValueError(f"its {what} do not fit together")


def _check_tests(tree: Tree) -> None:
    tests, fields, members = tree.tests, tree.schema.features, tree.members
    _require((tests.feature >= 0) & (tests.feature < len(fields)) & np.isin(tests.kind, list(Kind)), "tests")
    levels = np.array([len(field.levels) for field in fields], np.int64)[tests.feature]
    kinds = np.array([field.kind.value for field in fields], str)[tests.feature]
    cut, subsets = tests.kind == Kind.CUT, tests.kind == Kind.SUBSETS
    _require((tests.kind == Kind.KNOWN) | (cut != (kinds == ColumnKind.CATEGORICAL)), "tests")
    _require(
        ~np.isnan(tests.cut) & np.isfinite(tests.agreement) & ((tests.rest == 0) | np.isfinite(tests.cut)), "thresholds"
    )
    _require(
        ~cut | (kinds != ColumnKind.DATE) | ((tests.cut >= FIRST_DAY * DAY) & (tests.cut < (LAST_DAY + 1) * DAY)),
        "dates",
    )
    _require(
        (np.abs(tests.rest) <= 1024) & ((tests.kind != Kind.LEVEL) | ((tests.cut >= 0) & (tests.cut < levels))),
        "categories",
    )
    _require(np.where(subsets, tests.members > 0, tests.members == 0) & (tests.members <= members.size), "categories")
    _require(members.shape == (tests.members.sum(),), "categories")
    _require((members >= 0) & (members >> 1 < np.repeat(levels, tests.members)), "categories")
    split = tree.nodes.children > 0
    own = tree.nodes.first_test[split]
    _require(tree.nodes.children[split] == np.where(tests.kind[own] == Kind.EACH, levels[own], 2), "branches")
    _require(np.isin(np.flatnonzero(tests.kind == Kind.EACH), own), "surrogates")
    _require((tree.nodes.children[split] >= 2) | (tree.nodes.tests[split] == 1), "surrogates")


def check_tree(tree: Tree) -> None:
    """Raises ValueError. The nodes' parents and depths need not be set."""
    nodes, size = tree.nodes, len(tree)
    split = nodes.children > 0
    _require(size > 0 and (nodes.children >= 0) & (nodes.children < size) & (nodes.children.sum() == size - 1), "nodes")
    _require(~split | (nodes.first_child > np.arange(size)), "nodes")
    _require(np.where(split, nodes.tests > 0, nodes.tests == 0) & (nodes.tests <= len(tree.tests.kind)), "splits")
    _require(nodes.tests.sum() == len(tree.tests.kind), "splits")
    _require(~split | ((nodes.blank >= SHARED) & (nodes.blank < nodes.children)), "blanks")
    _require(
        np.isin(nodes.stop, list(Stop)) & (split == (nodes.stop == Stop.SPLIT)) & (nodes.seed >> 32 == 0), "leaves"
    )
    for figures in (nodes.rows, nodes.weight, nodes.impurity, nodes.weighted_gain):
        _require(np.isfinite(figures) & (figures >= 0), "counts")
    _require(np.isfinite(nodes.value) & (nodes.weight[0] > 0), "counts")
    if not tree.schema.regression:
        _require(bool(tree.schema.classes) and (nodes.value >= 0), "counts")
        _require(np.isclose(nodes.value.sum(axis=1), nodes.weight, 1e-6, 0), "counts")
    below = np.bincount(np.repeat(np.arange(size), nodes.children), nodes.weight[1:], size)
    _require(~split | np.isclose(below, nodes.weight, 1e-6, 1e-90), "counts")
    _check_tests(tree)
