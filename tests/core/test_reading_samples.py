"""`read_table` takes a sample's name, as the command line does."""

import pandas as pd
import pytest
from treelab.core import TreelabError, read_table
from treelab.sample_data import FOLDER


@pytest.mark.parametrize("name", ["sample:weather", "sample:weather.csv"])
def test_a_sample_is_read_by_its_name(name):
    pd.testing.assert_frame_equal(read_table(name), read_table(FOLDER / "weather.csv"))


def test_a_misspelt_sample_is_refused_with_the_likely_one():
    with pytest.raises(TreelabError, match="weather"):
        read_table("sample:wether")
