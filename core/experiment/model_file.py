"""The .treelab file: JSON that holds a model's trees and the choices that made them, and no training rows.

docs/files.md gives the format. A change to it raises VERSION and adds a migration from the version before.
"""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..base.arrays import Array, starts
from ..base.errors import TreelabError
from ..base.files import write_bytes
from ..base.progress import checkpoint
from ..data.columns import ColumnKind, Field
from ..data.dataset import Schema
from ..io.sources import STANDARD_INPUT, Origin, read_bytes
from ..io.table import Trained
from ..models.model import Model
from ..settings.choices import Choices
from ..tree.checking import check_tree
from ..tree.records import Nodes, Tests, new_nodes, new_tests
from ..tree.tree import Tree
from .experiment import Experiment

FORMAT, VERSION, ENDING = "treelab", 1, ".treelab"
# The rest of a node and of a test follows from these, since nodes are written level by level.
NODE_FIELDS = (
    "children",
    "tests",
    "blank",
    "stop",
    "seed",
    "manual",
    "rows",
    "weight",
    "impurity",
    "weighted_gain",
    "value",
)
# The file's names for the fields, where they differ.
STORED_AS = {"weighted_gain": "drop", "rows": "size"}
TEST_FIELDS = ("feature", "kind", "cut", "rest", "flipped", "agreement", "members")


@dataclass(frozen=True, eq=False)
class Saved:
    """A model, and what is needed to go on working on it."""

    model: Model
    choices: Choices
    origin: Origin | None = None
    # The training table's count of columns, if it had no header; else 0.
    nameless_width: int = 0

    @property
    def trained(self) -> Trained:
        return Trained(self.choices.reading, [field.name for field in self.model.schema.features], self.nameless_width)

    @classmethod
    def of(cls, model: Model, experiment: Experiment) -> "Saved":
        origin = experiment.table.origin
        choices = replace(experiment.choices, settings=model.settings)
        return cls(
            model,
            choices,
            origin if origin and origin.path != STANDARD_INPUT else None,
            experiment.table.nameless_width,
        )


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        # Windows has no relative path from one drive to another.
        return path.resolve().as_posix()


def _listed(array: Array) -> list[Any]:
    """JSON has no infinity, so that is written as text."""
    values: list[Any] = array.tolist()
    return values if np.isfinite(array).all() else [value if math.isfinite(value) else str(value) for value in values]


def _tree_record(tree: Tree) -> dict[str, Any]:
    checkpoint()
    tree = tree.folded()
    return {
        "nodes": {STORED_AS.get(name, name): _listed(getattr(tree.nodes, name)) for name in NODE_FIELDS},
        "tests": {name: _listed(getattr(tree.tests, name)) for name in TEST_FIELDS},
        "members": tree.members.tolist(),
    }


def encoded(saved: Saved, folder: Path) -> bytes:
    model, schema, used = saved.model, saved.model.schema, set(saved.model.used)
    choices = {name: value for name, value in saved.choices.given.items() if name != "jobs"}
    if "test" in choices:
        choices["test"] = _relative(Path(choices["test"]), folder)
    # The categories of a feature that no split tests are training data that the model has no need of.
    features = [
        field if index in used else replace(field, levels=(), spellings=())
        for index, field in enumerate(schema.features)
    ]
    record = {
        "format": FORMAT,
        "version": VERSION,
        "data": saved.origin and {"path": _relative(saved.origin.path, folder), "sha256": saved.origin.sha256},
        "nameless_width": saved.nameless_width,
        "choices": choices,
        "pruning": model.pruning,
        "target": asdict(schema.target),
        "features": [vars(field) | {"blanks": index in schema.with_blanks} for index, field in enumerate(features)],
        "trees": [_tree_record(tree) for tree in model.trees],
    }
    parts = (
        f"{json.dumps(key)}: {json.dumps(value, allow_nan=False, separators=(',', ':'), default=np.generic.item)}"
        for key, value in record.items()
    )
    return ("{\n" + ",\n".join(parts) + "\n}\n").encode()


def save(saved: Saved, path: Path) -> None:
    write_bytes(path, encoded(saved, path.parent))


def _field(record: Mapping[str, Any]) -> Field:
    spellings = tuple((str(text), str(level)) for text, level in record["spellings"])
    levels = tuple(map(str, record["levels"]))
    if not {level for _, level in spellings} <= set(levels) or record["decimal"] not in (None, ".", ","):
        raise ValueError("a column's description contradicts itself")
    return Field(
        str(record["name"]),
        ColumnKind(record["kind"]),
        levels,
        spellings,
        bool(record["keep_case"]),
        record["decimal"],
        record["dayfirst"],
    )


def _fill(arrays: Nodes | Tests, names: tuple[str, ...], record: Mapping[str, Any]) -> None:
    for name in names:
        array = getattr(arrays, name)
        values = np.array(record[STORED_AS.get(name, name)], array.dtype)
        if values.shape != array.shape:
            raise ValueError(f"'{name}' has the wrong length")
        array[:] = values


def _tree(schema: Schema, record: Mapping[str, Any]) -> Tree:
    nodes, tests = (
        new_nodes(len(record["nodes"]["children"]), len(schema.classes)),
        new_tests(len(record["tests"]["kind"])),
    )
    _fill(nodes, NODE_FIELDS, record["nodes"])
    nodes.counts[:] = nodes.value[:, : len(schema.classes)]
    _fill(tests, TEST_FIELDS, record["tests"])
    nodes.first_child[:], nodes.first_test[:] = starts(nodes.children) + 1, starts(nodes.tests)
    tests.first_member[:] = starts(tests.members)
    tree = Tree(schema, nodes, tests, np.array(record["members"], np.int64))
    check_tree(tree)
    return tree.folded()


def _saved(record: Mapping[str, Any], folder: Path) -> Saved:
    with_blanks = frozenset(index for index, field in enumerate(record["features"]) if field["blanks"])
    schema = Schema(tuple(map(_field, record["features"])), _field(record["target"]), with_blanks)
    values = dict(record["choices"])
    if "test" in values:
        values["test"] = os.path.normpath(folder / values["test"])
    choices, trees = Choices().changed(values), [_tree(schema, tree) for tree in record["trees"]]
    choices.settings.resolved(schema.regression)
    if not trees:
        raise ValueError("it holds no tree")
    data = record["data"]
    origin = Origin(Path(os.path.normpath(folder.resolve() / data["path"])), str(data["sha256"])) if data else None
    return Saved(Model(trees, choices.settings, str(record["pruning"])), choices, origin, int(record["nameless_width"]))


def load(path: Path) -> Saved:
    data = read_bytes(path)
    try:
        record = json.loads(data)
    except (ValueError, RecursionError):
        raise TreelabError(f"{path} is not a treelab model, or it is cut off or damaged.") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise TreelabError(f"{path} is not a treelab model.")
    if isinstance(record.get("version"), int) and record["version"] > VERSION:
        raise TreelabError(
            f"{path} has format version {record['version']}, from a newer treelab; this one reads up to {VERSION}."
            " Upgrade treelab."
        )
    try:
        if record["version"] != VERSION:
            raise ValueError("its version is unknown")
        return _saved(record, path.parent)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise TreelabError(
            f"{path} is damaged: {f'it lacks {error}' if isinstance(error, KeyError) else error}."
        ) from None


def is_model(path: Path) -> bool:
    """Whether the file is a model and not a table, by its ending or by how it starts."""
    if path.suffix.lower() == ENDING:
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            return b"".join(stream.read(64).split()).startswith(b'{"format":"treelab"')
    except (OSError, ValueError):
        return False
