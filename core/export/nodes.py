"""The tree as JSON: a flat table of nodes."""

import json
import math
from typing import Any

from ..base.progress import checkpoint
from ..data.columns import ColumnKind
from ..data.dataset import Schema
from ..explain.labels import Words
from ..tree.records import SHARED, Kind, Stop
from ..tree.split import Split, levels_in
from ..tree.tree import Tree
from .request import Export, ExportRequest


def split_record(schema: Schema, split: Split) -> dict[str, Any]:
    """A date or an infinite threshold is text. `categories` lists those of each branch."""
    field = schema.features[split.feature]
    record: dict[str, Any] = {"feature": field.name, "kind": split.kind.name.lower(), "threshold": None}
    if split.kind is Kind.CUT:
        plain = field.kind is ColumnKind.NUMERIC and math.isfinite(split.threshold)
        record["threshold"] = split.threshold if plain else field.show(split.threshold)
    elif split.kind is not Kind.KNOWN:
        count = len(field.levels)
        branches = range(count if split.kind is Kind.EACH else 2)
        record["categories"] = [
            [field.levels[level] for level in levels_in(split, branch, count)] for branch in branches
        ]
    return record


def _node_record(words: Words, tree: Tree, node: int) -> dict[str, Any]:
    checkpoint()
    nodes, schema = tree.nodes, tree.schema
    said = tree.predictions[node].item()
    record: dict[str, Any] = {
        "id": node,
        "parent": int(nodes.parent[node]) if node else None,
        "depth": int(nodes.depth[node]),
        "branch": words.branch(tree, node),
        "rows": float(nodes.rows[node]),
        "weight": float(nodes.weight[node]),
        "impurity": float(nodes.impurity[node]),
        "prediction": said if schema.regression else schema.classes[said],
        "children": list(tree.children(node)),
        "by_hand": bool(tree.by_hand[node]),
    }
    if not schema.regression:
        record["shares"] = dict(zip(schema.classes, tree.answers[node].tolist(), strict=True))
    if tree.is_leaf[node]:
        return record | {"stop": Stop(nodes.stop[node]).name.lower()}
    own, *others = tree.splits(node)
    return (
        record
        | split_record(schema, own)
        | {
            "gain": float(nodes.weighted_gain[node] / (nodes.weight[node] or 1)),
            "surrogates": [split_record(schema, s) | {"flipped": s.flipped, "agreement": s.agreement} for s in others],
            "blanks": "shared" if nodes.blank[node] == SHARED else tree.children(node)[nodes.blank[node]],
        }
    )


def as_json(request: ExportRequest) -> Export:
    words, schema = request.words(), request.model.schema
    head = {
        "target": schema.target.name,
        "classes": schema.classes,
        "model": request.model.title,
        "pruning": str(request.model.pruning),
    }
    rows = (
        json.dumps(
            ({"tree": number} if len(request.trees) > 1 else {}) | _node_record(words, tree, node), ensure_ascii=False
        )
        for number, tree in enumerate(request.trees, 1)
        for node in range(len(tree))
    )
    return Export.of([json.dumps(head, ensure_ascii=False)[:-1] + ', "nodes": [', ",\n".join(rows), "]}"])
