"""The tree as JSON: a flat table of nodes."""

import json
import math
from collections.abc import Iterator
from typing import Any

from ..base.progress import checkpoint
from ..data.columns import ColumnKind
from ..data.dataset import Schema
from ..explain.labels import Words
from ..tree.decision import Decision
from ..tree.node import Node
from ..tree.split import Split
from .request import Export, ExportRequest


def split_record(schema: Schema, split: Split) -> dict[str, Any]:
    """A date, a time, a level or an infinite threshold is text. `categories` lists those of each branch."""
    field = schema.features[split.feature]
    record: dict[str, Any] = {"feature": field.name, "kind": split.kind_name, "threshold": None}
    if split.is_cut:
        is_json_number = field.kind is ColumnKind.NUMERIC and not field.clock and math.isfinite(split.threshold)
        record["threshold"] = split.threshold if is_json_number else field.show(split.threshold)
    if field.categorical and not split.is_on_blanks:
        record["categories"] = [
            [field.levels[level] for level in branch.holds.levels(len(field.levels))]
            for branch in split.branches(schema)
        ]
    return record


def _surrogate_record(schema: Schema, split: Split) -> dict[str, Any]:
    return split_record(schema, split) | {"flipped": split.flipped, "agreement": split.agreement}


def _class_figures(node: Node) -> dict[str, Any]:
    """`shares` are of the weight. Where that differs from the rows, their true `counts` and `rates` stand beside it."""

    def by_class(figures: list[float]) -> dict[str, float]:
        return dict(zip(node.tree.schema.classes, figures, strict=True))

    record: dict[str, Any] = {"shares": by_class(node.shares)}
    if node.is_weighted:
        record["counts"] = by_class(node.counts) if node.counts_known else None
        record["rates"] = by_class(node.rates) if node.counts_known else None
    return record


def _node_record(words: Words, node: Node) -> dict[str, Any]:
    schema = words.schema
    children = [child.id for child in node.children]
    record: dict[str, Any] = {
        "id": node.id,
        "parent": None if node.parent is None else node.parent.id,
        "depth": node.depth,
        "branch": words.branch_to(node),
        "rows": node.rows if node.rows_known else None,
        "weight": node.weight,
        "impurity": node.impurity,
        "prediction": node.prediction if schema.regression else schema.classes[int(node.prediction)],
        "children": children,
        "by_hand": node.by_hand,
    }
    if not schema.regression:
        record |= _class_figures(node)
    if node.split is None:
        record["stop"] = node.stop.name.lower()
        return record
    record |= split_record(schema, node.split)
    record["gain"] = node.gain
    record["surrogates"] = [_surrogate_record(schema, surrogate) for surrogate in node.surrogates]
    record["blanks"] = "shared" if node.default_branch is None else children[node.default_branch]
    return record


def _node_lines(request: ExportRequest) -> Iterator[str]:
    words = request.words()
    for number, tree in enumerate(request.trees, 1):
        which_tree = {"tree": number} if len(request.trees) > 1 else {}
        for node in tree:
            checkpoint()
            yield json.dumps(which_tree | _node_record(words, node), ensure_ascii=False)


def _decision_record(schema: Schema, decision: Decision) -> dict[str, Any]:
    """What a reader needs to decide a class from blended shares. `costs` is by the true class, then the said."""
    record: dict[str, Any] = {}
    if decision.costs is not None:
        record["costs"] = decision.costs.tolist()
    if decision.event is not None:
        record |= {"event": schema.classes[decision.event], "threshold": decision.threshold}
    return record


def as_json(request: ExportRequest) -> Export:
    schema = request.model.schema
    head = {
        "target": schema.target.name,
        "classes": schema.classes,
        "model": request.model.title,
        "pruning": str(request.model.pruning),
    }
    if schema.target.exposure:
        head["exposure"] = schema.target.exposure
    head |= _decision_record(schema, request.model.decision)
    # The head is left open, so that each node can have a line of its own.
    opening = json.dumps(head, ensure_ascii=False).removesuffix("}") + ', "nodes": ['
    return Export.of([opening, ",\n".join(_node_lines(request)), "]}"])
