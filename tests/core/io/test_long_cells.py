import csv
import subprocess
import sys

import pytest
from making import written
from treelab.core import TreelabError, read_table
from treelab.core.io.formats.long_cells import NO_LIMIT, long_cells_allowed


@pytest.fixture
def low_limit():
    before = csv.field_size_limit(1000)
    yield 1000
    csv.field_size_limit(before)


def test_importing_leaves_the_limit_alone():
    program = "import csv; csv.field_size_limit(77); from treelab.core import *; print(csv.field_size_limit())"
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"77"


def test_a_long_cell_is_read_and_the_limit_put_back(low_limit):
    long = "a" * 200_000
    assert read_table(written(f"text,y\n{long},1\nb,2\n")).text[0] == long
    assert csv.field_size_limit() == low_limit


def test_a_refusal_puts_the_limit_back(low_limit):
    with pytest.raises(TreelabError):
        read_table(written("a,b,y\n"))
    assert csv.field_size_limit() == low_limit


def test_the_limit_stays_lifted_until_the_last_reader_ends(low_limit):
    first, second = long_cells_allowed(), long_cells_allowed()
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert csv.field_size_limit() == NO_LIMIT
    assert csv.field_size_limit() == low_limit
