"""Version 1 of the model file, from treelab 0.1.0, rewritten as version 2.

Every literal here states what 0.1.0 did, so none follows a later change of default or of wording.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...base.arrays import Floats

Record = dict[str, Any]

# A file held only the options that differed from these.
DEFAULTS: Record = {
    "sep": None,
    "encoding": None,
    "sheet": None,
    "header": None,
    "skip_rows": None,
    "keep_rows": False,
    "na_values": [],
    "not_na": [],
    "keep_case": False,
    "decimal": None,
    "dayfirst": None,
    "target": None,
    "task": None,
    "features": [],
    "ignore": [],
    "categorical": [],
    "numeric": [],
    "weight": None,
    "algorithm": "cart",
    "criterion": None,
    "missing": None,
    "one_hot": False,
    "splitter": "best",
    "max_features": None,
    "max_depth": None,
    "min_samples_split": 2,
    "min_samples_leaf": None,
    "min_weight_fraction_leaf": 0.0,
    "max_leaf_nodes": None,
    "class_weight": None,
    "min_impurity_split": 0.0,
    "min_impurity_decrease": 0.0,
    "prune": "auto",
    "ccp_alpha": None,
    "cp": None,
    "confidence": 0.25,
    "forest": None,
    "seed": 0,
    "test_size": None,
    "test": None,
    "cv": None,
}
# What each algorithm made of the settings that were left to it.
BY_ALGORITHM: dict[str, Record] = {
    "cls": {"criterion": "entropy", "missing": "fractional", "min_samples_leaf": 1, "prune": "none"},
    "id3": {"criterion": "entropy", "missing": "fractional", "min_samples_leaf": 1, "prune": "none"},
    "c45": {"criterion": "entropy", "missing": "fractional", "min_samples_leaf": 2, "prune": "pessimistic"},
    "cart": {"criterion": "gini", "missing": "learned", "min_samples_leaf": 1, "prune": "cost-complexity"},
}
# Counts that are this close are the same but for rounding.
ROUNDING = 1e-7


def _resolved(choices: Record, regression: bool) -> Record:
    resolved = BY_ALGORITHM[choices["algorithm"]] | {"max_features": None}
    if regression:
        resolved["criterion"] = "squared_error"
    elif choices["forest"]:
        resolved["max_features"] = "sqrt"
    sized = choices["algorithm"] == "cart" and (choices["max_depth"] or choices["max_leaf_nodes"])
    if choices["ccp_alpha"] is not None or choices["cp"] is not None:
        resolved["prune"] = "cost-complexity"
    elif choices["forest"] or sized:
        resolved["prune"] = "none"
    return resolved | {name: choices[name] for name in resolved if choices[name] != DEFAULTS[name]}


def _strength(words: str, choices: Record) -> Record:
    """The words round a strength, so one that the user gave is taken from the choices."""
    if found := re.fullmatch(r"α = (\S+) by (\d+)-fold cross-validation", words):
        return {"value": float(found[1]), "scale": "alpha", "chosen_by": "cross-validation", "folds": int(found[2])}
    if found := re.fullmatch(r"α = (\S+) by a validation fifth of the training rows", words):
        return {"value": float(found[1]), "scale": "alpha", "chosen_by": "validation-fifth", "folds": None}
    if choices["cp"] is not None:
        return {"value": choices["cp"], "scale": "cp", "chosen_by": "user", "folds": None}
    return {"value": choices["ccp_alpha"], "scale": "alpha", "chosen_by": "user", "folds": None}


def _pruning(words: str, choices: Record) -> Record:
    """Version 1 held the pruning in words. This is the one place where treelab reads its own prose."""
    method, _, detail = words.partition(", ")
    record: Record = {
        "method": method,
        "finished": True,
        "strength": None,
        "confidence": None,
        "held_back_rows": None,
        "in_each_tree": detail == "in each tree",
    }
    if words == "not finished":
        record |= {"method": "none", "finished": False}
    elif method == "cost-complexity":
        record["strength"] = _strength(detail, choices)
    elif method == "pessimistic":
        record["confidence"] = choices["confidence"]
    elif found := re.fullmatch(r"on ([\d,]+) training rows held back", detail):
        record["held_back_rows"] = int(found[1].replace(",", ""))
    return record


def _class_weights(value: Floats, rows: Floats | None, class_weight: Any, classes: list[str]) -> Floats | None:
    """What one row of each class weighed, if that can be told."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, Mapping):
        return np.array([class_weight.get(name, 1) for name in classes], np.float64)
    # "balanced" went by the sizes of the classes, which were not kept. But each node gives an equation for them:
    # its rows are the sum over the classes of value / weight.
    if rows is None or not np.isfinite(value).all():
        return None
    inverses, _, rank, _ = np.linalg.lstsq(value, rows, rcond=None)
    return 1 / inverses if rank == len(classes) and (inverses > 0).all() else None


def _class_counts(value: Floats, rows: Floats | None, choices: Record, classes: list[str]) -> Floats | None:
    """Each node's true counts, where all rows of a class weighed the same; else None."""
    weights = _class_weights(value, rows, choices["class_weight"], classes)
    if weights is None:
        return None
    # Rows that weighed nothing were left out of the tree.
    counts = np.divide(value, weights, out=np.zeros(value.shape), where=weights > 0)
    whole = np.isclose(counts, np.rint(counts), rtol=0, atol=ROUNDING)
    # An estimator's sample_weight left no trace in the choices, so only the figures can show it.
    if not whole[0].all() or (rows is not None and not np.allclose(counts.sum(axis=1), rows, rtol=ROUNDING)):
        return None
    if choices["class_weight"] is None:
        return value
    return np.where(whole, np.rint(counts), counts)


def _nodes(old: Record, choices: Record, classes: list[str]) -> Record:
    nodes = {name: array for name, array in old.items() if name not in ("size", "drop")}
    # Under C4.5 a node's size was its weight.
    rows = None if choices["algorithm"] == "c45" else np.array(old["size"], np.float64)
    counts = None
    # A forest's tree weighed each row by how often it drew it.
    if classes and not choices["weight"] and not choices["forest"]:
        counts = _class_counts(np.array(old["value"], np.float64), rows, choices, classes)
    if rows is None and counts is not None:
        rows = counts.sum(axis=1) if choices["class_weight"] else np.array(old["size"], np.float64)
    return nodes | {"weighted_gain": old["drop"], "rows": rows, "counts": counts}


def _label_type(classes: list[str]) -> str | None:
    if not classes:
        return None
    whole = all(re.fullmatch("0|-?[1-9][0-9]{0,17}", name) for name in classes)
    return "whole" if whole else "text"


def to_version_2(old: Record) -> Record:
    choices = DEFAULTS | old["choices"]
    classes = old["target"]["levels"]
    return old | {
        "version": 2,
        "needs": [],
        "choices": choices,
        "resolved": _resolved(choices, regression=old["target"]["kind"] != "categorical"),
        "pruning": _pruning(old["pruning"], choices),
        "label_type": _label_type(classes),
        "trees": [tree | {"nodes": _nodes(tree["nodes"], choices, classes)} for tree in old["trees"]],
    }
