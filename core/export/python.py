"""The model as a Python module that needs only the standard library: a flat table of nodes, and one loop."""

import ast
import inspect
import math
import re
from collections.abc import Iterator

from ..base.progress import checkpoint
from ..data.clock import Clock
from ..data.columns import ColumnKind, Field, moment
from ..data.dataset import Schema
from ..io.inference import blanks_and_levels as cell_words
from ..io.inference import times
from ..io.inference.centuries import trained_first_year
from ..io.inference.like_training import levels_by_value
from ..io.inference.typed_levels import levels_by_truth_text
from ..io.options import ReadOptions
from ..tree.branches import Interval, Known, Levels
from ..tree.decision import TIED, Decision
from ..tree.split import Split
from ..tree.tree import Tree
from . import standalone
from .leaves import TIE_DIGITS, TIE_NUDGE
from .request import Export, ExportRequest

LEGEND = """\
# A leaf is a list: each class's share, or the one value. A split is (tests, children, blank_shares).
# The first test that can place the row picks a child; the tests after the first are surrogates.
# If none can, the row enters each child in blank_shares by that share."""


def _number(value: float) -> str:
    if math.isfinite(value):
        return repr(value)
    return f'float("{value}")'


def _feature(field: Field, reading: ReadOptions) -> str:
    if field.kind is ColumnKind.DATE:
        return repr({"kind": "date", "dayfirst": field.dayfirst, "first_year": trained_first_year(field, reading)})
    if field.clock:
        return repr({"kind": "time", "minutes_first": field.clock is Clock.STOPWATCH})
    if field.kind is ColumnKind.NUMERIC:
        return repr({"kind": "number", "decimal": field.decimal, "limits": dict(field.limits)})
    levels = {cell_words.level_key(level, field.keep_case): level for level in field.levels}
    levels |= {cell_words.level_key(text, field.keep_case): level for text, level in field.spellings}
    numbers = {value: field.levels[code] for value, code in levels_by_value(field).items() if math.isfinite(value)}
    for text, level in levels_by_truth_text(field).items():
        levels.setdefault(cell_words.level_key(text, field.keep_case), level)
    return repr({"kind": "category", "keep_case": field.keep_case, "levels": levels, "numbers": numbers})


def _threshold(field: Field, threshold: float) -> str:
    if field.kind is ColumnKind.DATE:
        return repr(moment(threshold)).removeprefix("datetime.")
    return _number(threshold)


def _test(schema: Schema, split: Split) -> str:
    """The source of (column, comparison, what to compare with), as `standalone._branch` reads it."""
    field = schema.features[split.feature]
    match [branch.holds for branch in split.branches(schema)]:
        case [Interval() as first, _] if not field.ordered:
            comparison = "<=" if first.above is None else ">"
            return f"({field.name!r}, {comparison!r}, {_threshold(field, split.threshold)})"
        case [Known(), _]:
            return repr((field.name, "known", None))
        case [Levels(codes=[level]), Levels(all_but=True)]:
            return repr((field.name, "==", field.levels[level]))
        case sets:
            count = len(field.levels)
            branch_of = {field.levels[level]: index for index, each in enumerate(sets) for level in each.levels(count)}
            return repr((field.name, "in", branch_of))


def _nodes(tree: Tree) -> Iterator[str]:
    yield "    {"
    for node in tree:
        checkpoint()
        if node.is_leaf:
            yield f"        {node.id}: {node.answer},"
        else:
            tests = ", ".join(_test(tree.schema, split) for split in node.splits)
            children = [child.id for child in node.children]
            yield f"        {node.id}: ([{tests}], {children}, {node.blank_shares}),"
    yield "    },"


def _standalone_source(with_leaf: bool) -> tuple[list[str], list[str]]:
    """The standard library imports and the functions of `standalone`, without their remarks to the linter."""
    source = re.sub(r"  # noqa.*", "", inspect.getsource(standalone))
    lines = source.splitlines()
    imports, functions = [], []
    for statement in ast.parse(source).body:
        text = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
        match statement:
            case ast.Import() | ast.ImportFrom(level=0):
                imports.append(text)
            case ast.FunctionDef(name=name) if with_leaf or name != standalone.predict_leaf.__name__:
                functions.append(text)
    return imports, functions


def _clock_source() -> list[str]:
    constants = [f"{name} = {value!r}" for name, value in times.CLOCK_CONSTANTS.items()]
    return ["# Times are compared as seconds.", *constants, f"\n\n{inspect.getsource(times.clock_seconds).rstrip()}"]


def _decision_source(decision: Decision) -> list[str]:
    costs = None if decision.costs is None else decision.costs.tolist()
    threshold = None if decision.threshold is None else (decision.event, float(decision.threshold))
    return [
        "# What a mistake costs, as COSTS[true class][said class]. With None, each costs 1.",
        f"COSTS = {costs!r}",
        "# The event's place in CLASSES, and the least share at which it is said.",
        f"THRESHOLD = {threshold!r}",
        f"TIED = {TIED!r}",
    ]


def as_python(request: ExportRequest) -> Export:
    schema = request.model.schema
    used = sorted({feature for tree in request.trees for feature in tree.used})
    imports, functions = _standalone_source(request.leaf)
    level_key = inspect.getsource(cell_words.level_key).rstrip()
    blanks = cell_words.blank_words(request.reading) | cell_words.GAP_WORDS
    lines = [
        '"""A model exported by treelab. Call predict(row) with a dict of {column name: value}."""',
        "",
        f"# {request.heading}",
        "",
        *imports,
        "",
        f"CLASSES = {request.labels!r}",
        *_decision_source(request.model.decision),
        *([f"TIE_DIGITS = {TIE_DIGITS!r}", f"TIE_NUDGE = {TIE_NUDGE!r}"] if request.leaf else ()),
        f"BLANKS = {sorted(blanks)!r}",
        "FEATURES = {",
        *(
            f"    {schema.features[feature].name!r}: {_feature(schema.features[feature], request.reading)},"
            for feature in used
        ),
        "}",
        LEGEND,
        "TREES = [",
        *(line for tree in request.trees for line in _nodes(tree)),
        "]",
        f"NEEDLESS_POINT = {cell_words.NEEDLESS_POINT!r}",
        *(_clock_source() if any(schema.features[feature].clock for feature in used) else ()),
        *(f"\n\n{function}" for function in [level_key, *functions]),
    ]
    return Export.of(lines)
