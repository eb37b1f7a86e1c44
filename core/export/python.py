"""The model as a Python module that needs only the standard library: a flat table of nodes, and one loop."""

import inspect
import math
import re
from collections.abc import Iterator

from ..base.progress import checkpoint
from ..data.columns import ColumnKind, Field, moment
from ..io.inference import blanks_and_levels as cell_words
from ..io.inference.infer_types import levels_by_value
from ..tree.records import Kind
from ..tree.split import Split
from ..tree.tree import Tree
from . import standalone
from .request import Export, ExportRequest

LEGEND = """\
# A leaf is a list: each class's share, or the one value. A split is (tests, children, blank_shares).
# The first test that can place the row picks a child; the tests after the first are surrogates.
# If none can, the row enters each child in blank_shares by that share."""


def _number(value: float) -> str:
    return repr(value) if math.isfinite(value) else "math.inf" if value > 0 else "-math.inf"


def _feature(field: Field) -> str:
    if field.kind is ColumnKind.DATE:
        return repr({"kind": "date", "dayfirst": field.dayfirst})
    if field.kind is ColumnKind.NUMERIC:
        return repr({"kind": "number", "decimal": field.decimal})
    levels = {cell_words.level_key(level, field.keep_case): level for level in field.levels}
    numbers = {value: field.levels[code] for value, code in levels_by_value(field).items() if math.isfinite(value)}
    return repr({"kind": "category", "keep_case": field.keep_case, "levels": levels, "numbers": numbers})


def _test(field: Field, split: Split) -> str:
    if split.kind is Kind.CUT:
        dated = field.kind is ColumnKind.DATE
        cut = repr(moment(split.threshold)).removeprefix("datetime.") if dated else _number(split.threshold)
        return f"({field.name!r}, {'>' if split.flipped else '<='!r}, {cut})"
    if split.kind is Kind.KNOWN:
        return repr((field.name, "known", None))
    if split.kind is Kind.LEVEL:
        return repr((field.name, "==", field.levels[int(split.threshold)]))
    if split.kind is Kind.EACH:
        return repr((field.name, "in", {level: branch for branch, level in enumerate(field.levels)}))
    return repr(
        (
            field.name,
            "in",
            {field.levels[level]: side for side, own in enumerate((split.left, split.right)) for level in own},
        )
    )


def _nodes(tree: Tree) -> Iterator[str]:
    yield "    {"
    for node in range(len(tree)):
        checkpoint()
        if tree.is_leaf[node]:
            yield f"        {node}: {tree.answers[node].tolist()},"
        else:
            tests = ", ".join(_test(tree.schema.features[split.feature], split) for split in tree.splits(node))
            yield f"        {node}: ([{tests}], {list(tree.children(node))}, {tree.blank_shares(node)}),"
    yield "    },"


def as_python(request: ExportRequest) -> Export:
    schema = request.model.schema
    used = sorted({feature for tree in request.trees for feature in tree.used})
    source = re.sub(r"  # noqa.*", "", inspect.getsource(standalone))
    imports = source[source.index("import math") : source.index("from ..io")]
    blanks = cell_words.blank_words(request.reading) | cell_words.GAP_WORDS
    lines = [
        '"""A model exported by treelab. Call predict(row) with a dict of {column name: value}."""',
        "",
        f"# {request.heading}",
        "",
        imports + f"CLASSES = {list(schema.labels)!r}",
        f"BLANKS = {sorted(blanks)!r}",
        "FEATURES = {",
        *(f"    {schema.features[feature].name!r}: {_feature(schema.features[feature])}," for feature in used),
        "}",
        LEGEND,
        "TREES = [",
        *(line for tree in request.trees for line in _nodes(tree)),
        "]",
        f"NEEDLESS_POINT = {cell_words.NEEDLESS_POINT!r}\n\n",
        inspect.getsource(cell_words.level_key) + source.partition("# END OF MODEL\n")[2].rstrip(),
    ]
    return Export.of(lines)
