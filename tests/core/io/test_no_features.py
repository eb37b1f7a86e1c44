import numpy as np
import pytest
from making import experiment_of
from treelab.core import TreelabError


def test_with_only_thin_text_the_refusal_says_why():
    random = np.random.default_rng(0)
    rows = "".join(f"v{random.integers(100)},{random.choice(['y', 'n'])}\n" for _ in range(600))
    with pytest.raises(TreelabError, match=r"too few rows for each value of code \(\d+ values\)"):
        experiment_of("code,target\n" + rows)
