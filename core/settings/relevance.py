"""Which options can change anything, given the algorithm, the task, the pruning and the file in hand."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..criteria import criterion_for
from ..io.cells import Sheet
from ..io.formats.workbook.values import SheetValues
from .algorithms import ALGORITHMS, Branching, Cutting
from .choices import HOLD_OUTS

TEXT_OPTIONS = ("sep", "encoding")
# What a file with named, typed columns settles for itself.
LAYOUT_OPTIONS = (*TEXT_OPTIONS, "sheet", "header", "skip_rows", "keep_rows")


def idle_settings(in_force: Mapping[str, Any]) -> Iterator[str]:
    """`in_force` holds every option's value, with the tree's defaults filled in."""
    method = ALGORITHMS[in_force["algorithm"]]
    if method.criterion:
        yield "criterion"
    if method.branching is Branching.EACH_LEVEL:
        yield "one_hot"
    if method.cutting is Cutting.PENALISED:
        yield "splitter"
    if criterion_for(in_force["criterion"]).regression:
        yield from ("class_weight", "event", "cost", "threshold")
    yield from _idle_pruning(in_force)
    if any(in_force[name] for name in HOLD_OUTS):
        yield from (name for name in HOLD_OUTS if not in_force[name])


def _idle_pruning(in_force: Mapping[str, Any]) -> Iterator[str]:
    # A forest's trees are pruned only at a strength that is given.
    if in_force["forest"]:
        yield "prune"
    takes_strength = in_force["forest"] or in_force["prune"] == "cost-complexity"
    if not takes_strength or in_force["cp"] is not None:
        yield "ccp_alpha"
    if not takes_strength or in_force["ccp_alpha"] is not None:
        yield "cp"
    if in_force["prune"] != "pessimistic":
        yield "confidence"
    takes_rows = in_force["prune"] in ("early", "reduced-error")
    if not takes_rows or in_force["validation_rows"]:
        yield "validation"
    if not takes_rows or in_force["validation"]:
        yield "validation_rows"


def idle_reading(sheet: Sheet) -> tuple[str, ...]:
    if sheet.before_query is not None:
        return idle_reading(sheet.before_query)
    if sheet.is_database:
        return tuple(name for name in LAYOUT_OPTIONS if name != "sheet")
    if sheet.native is not None:
        return TEXT_OPTIONS if isinstance(sheet.native, SheetValues) else LAYOUT_OPTIONS
    return ("sheet",) if sheet.separator else ()
