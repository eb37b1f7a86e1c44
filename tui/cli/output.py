"""What the commands print: results on standard output, and notes on standard error."""

import json
import math
import sys
from collections.abc import Iterable
from typing import Any

from ...core.base.notes import Part
from ...core.base.text import printable
from ...core.explain.tables import Grid, laid_out
from .naming import with_flags

MOST_NOTES = 30


def print_notes(notes: Iterable[Part]) -> None:
    listed = list(notes)
    for note in listed[:MOST_NOTES]:
        print(f"note: {printable(with_flags(note))}", file=sys.stderr)
    if len(listed) > MOST_NOTES:
        print(
            f"note: … and {len(listed) - MOST_NOTES:,} more; `treelab describe --json` lists them all", file=sys.stderr
        )


def print_grid(grid: Grid) -> None:
    print()
    if grid.title:
        print(grid.title)
    for line in laid_out(grid):
        print(line)


def _plain(value: Any) -> Any:
    """JSON has no NaN or infinity: the one becomes null, and the other text."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(float(value))
    return value


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(_plain(record), indent=2, ensure_ascii=False))
