import pytest
from rich.cells import cell_len
from treelab.core.base.text import width


@pytest.mark.parametrize("text", ["plain", "色泽", "e\u0301", "ที่นี่", "👍🏽", "👨\u200d👩\u200d👧", "a\u200bb", "≤…★"])
def test_text_is_as_wide_as_the_screen_draws_it(text):
    assert width(text) == cell_len(text)
