"""Writing a model file, always in the newest version."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...base.arrays import Array, Floats
from ...base.files import write_bytes
from ...base.progress import checkpoint
from ...criteria.function import function_name
from ...data.columns import Field, all_whole
from ...io.addresses import is_address, url_of
from ...models.model import Model
from ...settings.choices import FILE_OPTIONS, Choices
from ...tree.tree import Tree
from .distributions import distribution_records
from .layout import (
    ADDED_OPTIONS,
    BAND_ARRAYS,
    FIRST_RULES,
    FORMAT,
    FUNCTION,
    NODE_ARRAYS,
    OPEN_SETTINGS,
    READING_RULES,
    TEST_ARRAYS,
    UNSAVED_OPTIONS,
    VERSION,
)
from .saved import Saved


def _json(value: object) -> str:
    return json.dumps(value, allow_nan=False, separators=(",", ":"), default=np.generic.item)


def _relative(path: Path, folder: Path) -> str:
    if is_address(path):
        return url_of(path)
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        # Windows has no relative path from one drive to another.
        return path.resolve().as_posix()


def _listed(array: Array) -> list[Any]:
    """JSON has no infinity, so that is written as text."""
    values: list[Any] = array.tolist()
    if np.isfinite(array).all():
        return values
    return [value if math.isfinite(value) else str(value) for value in values]


def _listed_counts(counts: Floats) -> list[Any] | None:
    """None if they are unknown, or if there are no classes to count."""
    if np.isnan(counts).all():
        return None
    return _listed(counts.astype(np.int64) if all_whole(counts) else counts)


def _tree_record(tree: Tree, rows_are_weights: bool) -> dict[str, Any]:
    checkpoint()
    # This numbers the nodes level by level.
    tree = tree.folded()
    nodes: dict[str, Any] = {name: _listed(getattr(tree.nodes, name)) for name in NODE_ARRAYS}
    nodes["rows"] = None if rows_are_weights else _listed_counts(tree.nodes.rows)
    nodes["counts"] = _listed_counts(tree.nodes.counts)
    if tree.is_banded:
        nodes |= {name: _listed(getattr(tree.nodes, name)) for name in BAND_ARRAYS}
    tests = {name: _listed(getattr(tree.tests, name)) for name in TEST_ARRAYS}
    return {"nodes": nodes, "tests": tests, "members": tree.members.tolist()}


def _field_record(field: Field) -> dict[str, Any]:
    record = vars(field) | {"extent": field.extent and vars(field.extent)}
    # Few columns have any of these, and a file without the key means the same.
    return {key: value for key, value in record.items() if value or key not in ("ordered", "exposure", "unit")}


def _feature_records(model: Model) -> list[dict[str, Any]]:
    used = set(model.used)
    records = []
    for index, field in enumerate(model.schema.features):
        # The categories and range of a feature that no split tests are training data that the model has no need of.
        kept = field if index in used else replace(field, levels=(), spellings=(), limits=(), extent=None)
        records.append(_field_record(kept) | {"blanks": index in model.schema.with_blanks})
    return records


def _without_code(value: Any) -> Any:
    """Opening a model file must never run anything, so of a function it keeps only the name."""
    return {FUNCTION: function_name(value)} if callable(value) else value


def _choices_record(choices: Choices, folder: Path) -> dict[str, Any]:
    values = {name: _without_code(value) for name, value in choices.values.items() if name not in UNSAVED_OPTIONS}
    for name in FILE_OPTIONS:
        if values[name]:
            values[name] = _relative(Path(values[name]), folder)
    if isinstance(values["cost"], Mapping):
        # JSON has no key for a pair of classes.
        values["cost"] = list(values["cost"].items())
    return values


def encoded(saved: Saved, folder: Path) -> bytes:
    """The file's bytes, a line for each key. Paths are written relative to the folder that it will stand in."""
    model, schema = saved.model, saved.model.schema
    choices = _choices_record(saved.choices, folder)
    resolved = saved.choices.settings.resolved(schema.regression)
    needs = [name for name, absent in ADDED_OPTIONS.items() if _json(choices[name]) != _json(absent)]
    if not saved.choices.reading.first_rules:
        needs.append("reading_rules")
    if callable(resolved.criterion):
        needs.append(FUNCTION)
    record = {
        "format": FORMAT,
        "version": VERSION,
        "needs": needs,
        "data": saved.origin and {"path": _relative(saved.origin.path, folder), "sha256": saved.origin.sha256},
        "nameless_width": saved.nameless_width,
        "reading_rules": FIRST_RULES if saved.choices.reading.first_rules else READING_RULES,
        "query_dialect": saved.query_dialect,
        "inputs": saved.inputs,
        "choices": choices,
        "resolved": {name: _without_code(getattr(resolved, name)) for name in OPEN_SETTINGS},
        "threshold_event": None if model.decision.event is None else schema.classes[model.decision.event],
        "pruning": asdict(model.pruning),
        "target": _field_record(replace(schema.target, extent=None)),
        "label_type": None if schema.regression else saved.resolved_label_type,
        "features": _feature_records(model),
        "distributions": distribution_records(saved.distributions),
        "trees": [_tree_record(tree, model.rows_are_weights) for tree in model.trees],
    }
    if saved.frame_names:
        record["frame_names"] = saved.frame_names
    if saved.test_sha256:
        record["test_sha256"] = saved.test_sha256
    lines = [f"{_json(key)}: {_json(value)}" for key, value in record.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def save(saved: Saved, path: Path) -> None:
    write_bytes(path, encoded(saved, path.parent))
