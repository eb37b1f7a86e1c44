import numpy as np
import pytest
from treelab.core.data.columns import NO_VALUE, blanks
from treelab.core.growing.ranking import rank

ROWS = 70_000
COLUMNS = {
    "all differ": lambda random: random.normal(size=ROWS),
    "single precision": lambda random: random.normal(size=ROWS).astype(np.float32),
    "a last bit apart": lambda random: 1 + random.integers(0, ROWS, ROWS) * 2.0**-52,
    "few, with rare ones and both zeros": lambda random: random.normal(size=ROWS).round(1),
    "many ties": lambda random: random.normal(size=ROWS).round(3),
    "extremes": lambda random: random.choice([-np.inf, np.inf, 5e-324, -0.0, 0.0, 1.7e308], ROWS),
    "small whole": lambda random: random.integers(-5, 500, ROWS),
    "sparse whole": lambda random: random.integers(0, 50, ROWS) * 10**9,
    "huge whole": lambda random: random.integers(0, 5000, ROWS) * 10**6 + 2**62,
    "a column of a matrix": lambda random: random.normal(size=(ROWS, 3))[:, 1],
}


@pytest.mark.parametrize("blank_share", [0, 0.3, 1])
@pytest.mark.parametrize("name", COLUMNS)
def test_ranks_are_places_among_the_distinct_values(name, blank_share):
    random = np.random.default_rng(0)
    values = COLUMNS[name](random)
    values[random.random(ROWS) < blank_share] = NO_VALUE if values.dtype.kind == "i" else np.nan
    ranks, wanted = np.empty(ROWS, np.int32), np.full(ROWS, -1)
    rank(values, ranks)
    wanted[~blanks(values)] = np.unique(values[~blanks(values)], return_inverse=True)[1]
    assert np.array_equal(ranks, wanted)
