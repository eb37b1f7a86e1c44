"""Reading a model file. Nothing in it is trusted: whatever does not fit is reported as damage."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...base.arrays import Array, starts
from ...base.errors import TreelabError, listing
from ...base.options import is_whole
from ...criteria.function import UnsavedFunction
from ...data.dataset import Schema
from ...io.addresses import is_url
from ...io.options import ReadOptions
from ...io.sources import Origin, read_bytes
from ...models.model import Model
from ...pruning.record import ChosenBy, Method, PruningRecord, Scale, Strength
from ...settings.choices import FILE_OPTIONS, OPTIONS, Choices
from ...settings.deciding import decision_among
from ...settings.model_settings import Settings
from ...tree.checking import check_tree
from ...tree.decision import Decision
from ...tree.records import Band, new_nodes, new_tests
from ...tree.tree import Tree
from .columns import Record, optional, read_schema
from .distributions import read_distributions
from .layout import (
    ADDED_OPTIONS,
    BAND_ARRAYS,
    ENDING,
    FIRST_RULES,
    FORMAT,
    FUNCTION,
    NODE_ARRAYS,
    TEST_ARRAYS,
    UNDERSTOOD,
    UNSAVED_OPTIONS,
    VERSION,
)
from .migrations import migrated
from .saved import LabelType, Saved


def _located(recorded: str, folder: Path) -> str:
    return recorded if is_url(recorded) else os.path.normpath(folder / recorded)


def _with_criterion(values: Record) -> Record:
    """With a stand-in for a criterion that was a function."""
    if not isinstance(values.get("criterion"), dict):
        return values
    return {**values, "criterion": UnsavedFunction(str(values["criterion"][FUNCTION]))}


def _choices(record: Record, folder: Path, regression: bool) -> Choices:
    """Every option comes from the file, and none from today's defaults."""
    stored = _with_criterion(ADDED_OPTIONS | record["choices"])
    values = {name: stored[name] for name in OPTIONS if name not in UNSAVED_OPTIONS}
    for name in FILE_OPTIONS:
        if values[name]:
            values[name] = _located(values[name], folder)
    if isinstance(values["cost"], list):
        values["cost"] = {key if isinstance(key, str) else tuple(key): cost for key, cost in values["cost"]}
    reading = ReadOptions(first_rules=record.get("reading_rules", FIRST_RULES) == FIRST_RULES)
    choices = Choices(reading).changed(values)
    # A setting that was left to the algorithm stays so, unless the algorithm would now decide otherwise.
    today = vars(choices.settings.resolved(regression))
    resolved = _with_criterion(record["resolved"])
    changed_since = {name: then for name, then in resolved.items() if today.get(name, then) != then}
    choices = choices.changed(changed_since)
    # This refuses settings that clash.
    choices.settings.resolved(regression)
    return choices


def _strength(record: Record) -> Strength:
    return Strength(
        value=float(record["value"]),
        scale=Scale(record["scale"]),
        chosen_by=ChosenBy(record["chosen_by"]),
        folds=optional(int, record["folds"]),
    )


def _pruning(record: Record) -> PruningRecord:
    return PruningRecord(
        method=Method(record["method"]),
        finished=bool(record["finished"]),
        strength=optional(_strength, record["strength"]),
        confidence=optional(float, record["confidence"]),
        held_back_rows=optional(int, record["held_back_rows"]),
        in_each_tree=bool(record["in_each_tree"]),
        # A file without these was pruned by errors alone, on however few rows.
        ranking=optional(float, record.get("ranking")),
        named_rows=optional(int, record.get("named_rows")),
        too_few_rows=bool(record.get("too_few_rows")),
    )


def _fill(array: Array, record: Record, name: str) -> None:
    values = np.array(record[name], array.dtype)
    if values.shape != array.shape:
        raise ValueError(f"'{name}' has the wrong length")
    array[:] = values


def _decision(record: Record, schema: Schema, settings: Settings) -> Decision:
    if settings.threshold is not None:
        settings = replace(settings, event=record["threshold_event"])
        if settings.event not in schema.classes:
            raise ValueError("its threshold is for none of its classes")
    return decision_among(schema.classes, settings)


def _tree(schema: Schema, decision: Decision, record: Record) -> Tree:
    stored = record["nodes"]
    nodes = new_nodes(len(stored["children"]), len(schema.classes))
    for name in NODE_ARRAYS:
        _fill(getattr(nodes, name), stored, name)
    _fill(nodes.rows, stored, "weight" if stored["rows"] is None else "rows")
    if stored["counts"] is None:
        nodes.counts[:] = np.nan
    else:
        _fill(nodes.counts, stored, "counts")
    nodes.floor[:], nodes.ceiling[:] = Band()
    for name in BAND_ARRAYS:
        if name in stored:
            _fill(getattr(nodes, name), stored, name)
    nodes.first_child[:] = starts(nodes.children) + 1
    nodes.first_test[:] = starts(nodes.tests)

    tests = new_tests(len(record["tests"]["kind"]))
    for name in TEST_ARRAYS:
        _fill(getattr(tests, name), record["tests"], name)
    tests.first_member[:] = starts(tests.members)

    tree = Tree(schema, nodes, tests, np.array(record["members"], np.int64), decision)
    check_tree(tree)
    # This fills in each node's parent and depth.
    return tree.folded()


def _origin(record: Record | None, folder: Path) -> Origin | None:
    if not record:
        return None
    return Origin(Path(_located(record["path"], folder.resolve())), str(record["sha256"]))


def _label_type(record: Record, schema: Schema) -> LabelType | None:
    if schema.regression:
        return None
    label_type = LabelType(record["label_type"])
    if not label_type.suits(schema.classes):
        raise ValueError(f"its classes are not distinct values of the type '{label_type}'")
    return label_type


def _inputs(record: Record, schema: Schema) -> tuple[str, ...] | None:
    # Older files did not keep them.
    if record.get("inputs") is None:
        return None
    inputs = tuple(map(str, record["inputs"]))
    if not {field.name for field in schema.features} <= set(inputs):
        raise ValueError("its inputs lack one of its features")
    return inputs


def _frame_names(record: Record) -> tuple[str, ...] | None:
    # Without the key, the inputs are spelt as the frame spelt them.
    if record.get("frame_names") is None:
        return None
    if len(record["frame_names"]) != len(record["inputs"]):
        raise ValueError("its frame's names do not match its inputs")
    return tuple(map(str, record["frame_names"]))


def _saved(record: Record, folder: Path) -> Saved:
    schema = read_schema(record)
    choices = _choices(record, folder, schema.regression)
    decision = _decision(record, schema, choices.settings)
    trees = [_tree(schema, decision, tree) for tree in record["trees"]]
    if not trees:
        raise ValueError("it holds no tree")
    rows_are_weights = any(tree["nodes"]["rows"] is None for tree in record["trees"])
    model = Model(trees, choices.settings, _pruning(record["pruning"]), rows_are_weights=rows_are_weights)
    return Saved(
        model=model,
        choices=choices,
        origin=_origin(record["data"], folder),
        nameless_width=int(record["nameless_width"]),
        label_type=_label_type(record, schema),
        inputs=_inputs(record, schema),
        frame_names=_frame_names(record),
        # A file without the key had no query.
        query_dialect=record.get("query_dialect"),
        distributions=read_distributions(record.get("distributions"), model),
        # Older files did not keep it.
        test_sha256=optional(str, record.get("test_sha256")),
    )


def _parsed(path: Path) -> dict[str, Any]:
    data = read_bytes(path)
    try:
        record = json.loads(data)
    except (ValueError, RecursionError):
        raise TreelabError(f"{path} is not a treelab model, or it is cut off or damaged.", code="not-a-model") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise TreelabError(f"{path} is not a treelab model.", code="not-a-model")
    return record


def _refuse_newer(record: Record, path: Path) -> None:
    version = record.get("version")
    if is_whole(version) and record["version"] > VERSION:
        raise TreelabError(
            f"{path} has format version {version}, from a newer treelab; this one reads up to {VERSION}."
            " Upgrade treelab.",
            code="newer-model",
        )
    needs = record.get("needs")
    if isinstance(needs, list) and (unknown := sorted(set(map(str, needs)) - UNDERSTOOD)):
        raise TreelabError(
            f"{path} is from a newer treelab, and needs what this one lacks: {listing(unknown)}. Upgrade treelab.",
            code="newer-model",
        )


def load(path: Path) -> Saved:
    record = _parsed(path)
    _refuse_newer(record, path)
    try:
        return _saved(migrated(record), path.parent)
    except KeyError as error:
        raise TreelabError(f"{path} is damaged: it lacks {error}.", code="damaged-model") from None
    except TreelabError as error:
        raise TreelabError(f"{path} is damaged: ", error.note, code="damaged-model") from None
    except (AttributeError, IndexError, OverflowError, TypeError, ValueError) as error:
        raise TreelabError(f"{path} is damaged: {error}.", code="damaged-model") from None


def is_model(path: Path) -> bool:
    """Whether the file is a model and not a table, by its ending or by how it starts."""
    if path.suffix.lower() == ENDING:
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            start = stream.read(64)
    except (OSError, ValueError):
        return False
    without_spaces = b"".join(start.split())
    return without_spaces.startswith(b'{"format":"treelab"')
