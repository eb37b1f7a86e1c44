"""Letting the csv module read a cell of any length, only while treelab reads."""

import csv
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# The most that a C long holds on every platform.
NO_LIMIT = 2**31 - 1

# The limit belongs to the whole process. So the first reader lifts it, and the last one to finish puts it back.
_lock = threading.Lock()
_readers = 0
_limit_before = 0


@contextmanager
def long_cells_allowed() -> Iterator[None]:
    global _readers, _limit_before
    with _lock:
        if _readers == 0:
            _limit_before = csv.field_size_limit(NO_LIMIT)
        _readers += 1
    try:
        yield
    finally:
        with _lock:
            _readers -= 1
            if _readers == 0:
                csv.field_size_limit(_limit_before)
