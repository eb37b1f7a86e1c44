"""Numbers that a text format declares to be numbers, so that there is nothing to guess about them."""

from collections.abc import Sequence

import numpy as np

from ...data.columns import NO_VALUE, ColumnKind
from ..cells import Cells, Listed, Typed


def typed_numbers(digits: Sequence[str | bytes | None]) -> Typed | None:
    """A blank is empty or None. Raises ValueError if any other is not a number.

    None for whole numbers so long that floats would merge them. Those are read as in any table.
    """
    try:
        values = np.array([int(text) if text else NO_VALUE for text in digits], np.int64)
    except ValueError:
        values = np.array([float(text or "nan") for text in digits])
    except OverflowError:
        return None
    return Typed(ColumnKind.NUMERIC, values)


def number_cells(texts: Sequence[str]) -> Cells:
    return typed_numbers(texts) or Listed.of(texts)
