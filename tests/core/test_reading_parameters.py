import pandas as pd
import pytest
from sklearn.base import clone
from treelab.core import TreeClassifier, TreelabError, load
from treelab.core.api.own_rows import own_rows

# The parameters; the training cells of the classes 0 and 1; and a new cell of class 1, which is else read otherwise.
CASES = [
    ({"na_values": ["-999"]}, [1, 2, 3], [8, 9, -999], -999),
    ({"na_values": ["gone", "lost"]}, ["1", "2", "3"], ["8", "9", "gone"], "lost"),
    ({"not_na": ["NA"]}, ["x", "x", None], ["NA", "NA", "NA"], "NA"),
    ({"keep_case": True}, ["low"] * 3, ["LOW"] * 3, "LOW"),
    ({"decimal": ","}, ["1", "2", "3"], ["8", "9", "10"], "1.500"),
    ({"dayfirst": True}, ["01/02/2020"] * 3, ["01/08/2020"] * 3, "02/09/2020"),
    ({"first_year": 1930}, ["25/01/31"] * 3, ["25/01/99"] * 3, "25/01/29"),
    ({"numeric": ["x"]}, ["1", "2", "3"], ["9", "many", "lots"], "plenty"),
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("parameters", "first", "second", "new"), CASES)
def test_a_reading_option_holds_in_fitting_and_predicting(parameters, first, second, new, tmp_path):
    X, y = pd.DataFrame({"x": (first + second) * 4}), [0, 0, 0, 1, 1, 1] * 4
    tree = TreeClassifier(prune="none", missing="learned", **parameters).fit(X, y)
    tree.save(tmp_path / "m.treelab")
    loaded = load(tmp_path / "m.treelab")
    assert loaded.get_params() == tree.get_params()
    for each in (tree, loaded, clone(loaded).fit(X, y)):
        assert each.score(X, y) == 1
        assert each.predict(pd.DataFrame({"x": [new]})).tolist() == [1]
        assert own_rows(each, X, y).difference is None


def test_a_blank_may_be_given_as_the_number_that_it_is():
    tree = TreeClassifier(na_values=-999).fit([[1], [2], [-999], [4]], [0, 0, 1, 1])
    assert tree.model_.schema.with_blanks == {0}


def test_a_bad_reading_option_is_refused_by_name():
    with pytest.raises(TreelabError, match="decimal must be"):
        TreeClassifier(decimal=";").fit([[1], [2]], [0, 1])
