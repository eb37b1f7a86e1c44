"""Numbers that a text format declares to be numbers, so that there is nothing to guess about them."""

from collections.abc import Sequence

import numpy as np

from ...data.columns import NO_VALUE, ColumnKind
from ..cells import Cells, Listed, Typed


def number_cells(texts: Sequence[str]) -> Cells:
    """A blank is the empty text. Raises ValueError if any other is not a number."""
    try:
        values = np.array([int(text) if text else NO_VALUE for text in texts], np.int64)
    except ValueError:
        values = np.array([float(text or "nan") for text in texts])
    except OverflowError:
        # Floats would merge whole numbers this long, so they are read as those of any table are.
        return Listed.of(texts)
    return Typed(ColumnKind.NUMERIC, values)
