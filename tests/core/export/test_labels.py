import sqlite3

import pandas as pd
import pytest
from treelab.core import TreeClassifier


@pytest.mark.parametrize("labels", [[False, True], ["1", "2"], [1.0, 2.0], [3, 4]])
def test_exported_code_answers_with_the_labels_own_type(labels):
    model = TreeClassifier().fit(pd.DataFrame({"x": [0.5, 1.5]}), labels)
    module = {}
    exec(model.export(format="python"), module)
    said = module["predict"]({"x": 2})
    assert (said, type(said)) == (labels[1], type(labels[1]))
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE data AS SELECT 2 AS x")
    assert database.execute(model.export(format="sql")).fetchone()[-1] == labels[1]
