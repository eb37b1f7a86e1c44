"""What a reader hands over for cells whose type its source declares."""

from datetime import time, timedelta

import numpy as np
from treelab.core.io.cells import Listed, Sheet, Verbatim, clock_text, percent_text
from treelab.core.io.options import ReadOptions
from treelab.core.io.table import Table

TODAY, FIRST = ReadOptions(), ReadOptions(first_rules=True)


def column(cells):
    return Table(Sheet(["x"], [cells], np.arange(len(cells))), TODAY).column(0)


def test_a_percentage_is_the_number_that_it_shows():
    assert column(Listed.of([percent_text(v, TODAY) for v in (0.07, 0.84125, 1)])).values.tolist() == [7, 84.125, 100]
    assert percent_text(0.84, FIRST) == "0.84"


def test_times_and_durations_are_written_apart():
    assert clock_text(time(8, 5, 3), TODAY) == "08:05:03"
    assert clock_text(timedelta(minutes=170), TODAY) == "2h 50m"
    assert clock_text(timedelta(minutes=170), FIRST) == "2:50:00"


def test_declared_text_is_neither_a_number_nor_a_blank():
    assert column(Verbatim.of(["1", "NA", "", "2"])).field.levels == ("1", "2", "NA")
