"""An estimator's gain table at any node."""

import json

import numpy as np
import pandas as pd
import pytest
from making import output_of
from treelab.core import TreeClassifier, TreelabError, TreeRegressor, load, read_table


def weather():
    frame = read_table("sample:weather")
    return frame, frame.pop("play")


def passengers():
    frame = read_table("sample:titanic").head(200)
    return frame[["Pclass", "Sex", "Age"]], frame.Survived


def test_the_roots_table_is_the_command_lines():
    X, y = weather()
    record = json.loads(output_of("gains", "sample:weather", "--algorithm", "id3", "--json"))
    frame = TreeClassifier(algorithm="id3").fit(X, y).gains(X, y)
    pd.testing.assert_frame_equal(frame, pd.DataFrame(record.pop("candidates")))
    assert frame.attrs == record


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "estimator",
    [
        TreeClassifier(max_depth=3),
        TreeClassifier(algorithm="c45", prune="none", max_depth=3),
        TreeClassifier(prune="reduced-error", max_depth=3),
        TreeClassifier(max_features=1, splitter="random", max_depth=3, random_state=4),
        TreeRegressor(max_depth=3),
    ],
    ids=repr,
)
def test_each_node_has_its_own_rows_and_its_split_wins_there(estimator, weighted, tmp_path):
    X, y = passengers()
    weights = np.arange(len(y)) % 3 + 0.5 if weighted else None
    estimator.fit(X, y, weights).save(tmp_path / "m.treelab")
    tree = load(tmp_path / "m.treelab")
    nodes = [tree.root_]
    for node in nodes:
        nodes.extend(node.children)
        figures = tree.gains(X, y, node, sample_weight=weights).attrs
        assert figures["rows"] == pytest.approx(node.rows)
        assert node.feature in (None, figures["chosen"])
    assert len(nodes) > 1


def test_a_branch_that_no_row_took_has_no_winner():
    X = pd.DataFrame({"a": list("xxxxyyyy"), "b": list("ppqqpqrr")})
    y = [0, 0, 1, 1, 2, 2, 2, 2]
    tree = TreeClassifier(algorithm="id3").fit(X, y)
    empty = tree.root_.children[0].children[2]
    assert empty.rows == 0 and tree.gains(X, y, empty).attrs["chosen"] is None


@pytest.mark.parametrize("node", [-1, 8, 1.0, "root"])
def test_what_is_no_node_is_refused(node):
    X, y = weather()
    with pytest.raises(TreelabError, match="numbered 0 to 7"):
        TreeClassifier(algorithm="id3").fit(X, y).gains(X, y, node)


def test_forgotten_weights_are_noticed():
    X, y = weather()
    with pytest.raises(TreelabError, match="weights"):
        TreeClassifier().fit(X, y, np.arange(1, 15)).gains(X, y)
