import pickle

import pytest
from sklearn.exceptions import InconsistentVersionWarning
from treelab.core import TreeClassifier, TreelabError

X, Y = [[1], [2], [3], [4]], [0, 0, 1, 1]


@pytest.mark.filterwarnings("error")
def test_a_pickle_of_this_version_opens_in_silence():
    assert pickle.loads(pickle.dumps(TreeClassifier().fit(X, Y))).predict(X).tolist() == Y


def test_a_pickle_of_another_version_warns(monkeypatch):
    monkeypatch.setattr("treelab.core.api.fitted.treelab_version", lambda: "0.0.7")
    data = pickle.dumps(TreeClassifier().fit(X, Y))
    with pytest.warns(InconsistentVersionWarning, match="pickled by treelab 0.0.7.*`save`.*`load`"):
        assert pickle.loads(data).predict(X).tolist() == Y


def test_a_pickle_of_the_first_release_says_what_to_do():
    # Such a pickle starts by naming its class.
    with pytest.raises(TreelabError, match=r"0\.1\.0.*`save`.*`load`"):
        pickle.loads(b"ctreelab.core.estimators\nTreeClassifier\n.")
