import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import RFE, SelectFromModel
from treelab.core import TreeClassifier, load

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(60, 3)), columns=["a", "b", "c"])
Y = (X["a"] + RANDOM.normal(size=60) / 2 > 0).to_numpy()
PADDED = X.set_axis([" a ", "a", "c\t"], axis="columns")


@pytest.mark.parametrize("frame", [X, PADDED, X.assign(**{"": np.nan})])
def test_the_names_are_the_frames_own(frame, tmp_path):
    tree = TreeClassifier().fit(frame, Y)
    tree.save(tmp_path / "m.treelab")
    for each in (tree, load(tmp_path / "m.treelab")):
        assert list(each.feature_names_in_) == list(frame.columns)
        assert each.n_features_in_ == len(each.feature_importances_) == frame.shape[1]
        assert (each.predict(frame.iloc[:, ::-1]) == tree.predict(frame)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "selector", [SelectFromModel(TreeClassifier(), max_features=1), RFE(TreeClassifier(), n_features_to_select=1)]
)
def test_selectors_keep_the_names(selector):
    assert list(selector.set_output(transform="pandas").fit(PADDED, Y).transform(PADDED).columns) == [" a "]


def test_names_on_one_side_only_give_the_usual_warning():
    with pytest.warns(UserWarning, match="X does not have valid feature names, but TreeClassifier") as caught:
        TreeClassifier().fit(X, Y).predict(X.to_numpy())
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="X has feature names, but TreeClassifier was fitted without"):
        TreeClassifier().fit(X.to_numpy(), Y).predict(X)
