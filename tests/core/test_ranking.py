import numpy as np
import pytest
from treelab.core.base import jit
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
    "close together, with one far off": lambda random: np.append(1e9 + random.random(ROWS - 1), -1e300),
    "a long tail": lambda random: random.lognormal(sigma=20, size=ROWS),
    "a column of a matrix": lambda random: random.normal(size=(ROWS, 3))[:, 1],
}


def column_of(name, blank_share):
    random = np.random.default_rng(0)
    values = COLUMNS[name](random)
    values[random.random(ROWS) < blank_share] = NO_VALUE if values.dtype.kind == "i" else np.nan
    return values


def assert_ranked(columns):
    ranks = np.empty((len(columns), len(columns[0])), np.int32)
    rank(columns, ranks)
    for values, own in zip(columns, ranks, strict=True):
        wanted = np.full(len(values), -1)
        wanted[~blanks(values)] = np.unique(values[~blanks(values)], return_inverse=True)[1]
        assert np.array_equal(own, wanted)


@pytest.fixture(params=["by NumPy", "by the kernel"])
def either_way(request):
    if request.param == "by the kernel":
        request.getfixturevalue("compiled")


@pytest.mark.parametrize("blank_share", [0, 0.3, 1])
@pytest.mark.parametrize("name", COLUMNS)
def test_ranks_are_places_among_the_distinct_values(name, blank_share, either_way):
    assert_ranked([column_of(name, blank_share)])


@pytest.mark.parametrize("rows", [1, 2, 33, 1000])
@pytest.mark.parametrize("blank_share", [0, 0.3])
def test_short_columns_are_ranked_together(rows, blank_share, either_way):
    assert_ranked([column_of(name, blank_share)[-rows:] for name in COLUMNS])


@pytest.mark.parametrize("rows", [1, 2, 300])
def test_the_kernel_keeps_within_its_arrays(rows, monkeypatch):
    monkeypatch.setattr(jit, "expect", lambda work: True)
    monkeypatch.setattr(jit, "call", lambda work, kernel, *arguments: kernel(*map(jit.plain, arguments)))
    assert_ranked([column_of(name, 0.1)[-rows:] for name in COLUMNS])
