import base64
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
import sklearn
from making import WEATHER
from sklearn.pipeline import make_pipeline
from treelab.core import ForestClassifier, TreeClassifier, TreeRegressor, read_table


@pytest.fixture
def weather():
    X = read_table(WEATHER)
    return X, X.pop("play")


def test_a_fitted_tree_shows_as_its_picture(weather):
    tree = TreeClassifier(algorithm="id3").fit(*weather)
    bundle = tree._repr_mimebundle_(include=None, exclude=None)
    svg = bundle["image/svg+xml"]
    assert "outlook" in "".join(ElementTree.fromstring(svg).itertext())
    assert base64.b64decode(re.search('base64,(.*?)"', bundle["text/html"]).group(1)).decode() == svg
    assert tree._repr_html_() == bundle["text/html"]
    assert bundle["text/plain"] == repr(tree)


def test_the_picture_brings_its_own_background_and_keeps_text_as_text():
    y = pd.Series([1.0, 1.0, 5.0, 5.0], name='"><b>价')
    bundle = TreeRegressor(prune="none").fit([[1], [2], [3], [4]], y)._repr_mimebundle_()
    assert ElementTree.fromstring(bundle["image/svg+xml"]).find(".//{*}polygon").get("fill") == "white"
    assert ElementTree.fromstring(bundle["text/html"] + "</img>").get("alt").startswith(y.name)


def test_the_others_show_their_parameters(weather):
    for estimator in (
        TreeClassifier(),
        ForestClassifier(3).fit(*weather),
        make_pipeline(TreeClassifier()).fit(*weather),
    ):
        bundle = estimator._repr_mimebundle_()
        assert set(bundle) == {"text/plain", "text/html"}
        assert "max_depth" in bundle["text/html"]
        assert "max_depth" in estimator._repr_html_()


def test_scikit_learn_s_text_display_is_heeded(weather):
    tree = TreeClassifier().fit(*weather)
    with sklearn.config_context(display="text"):
        assert tree._repr_mimebundle_() == {"text/plain": repr(tree)}
        assert not hasattr(tree, "_repr_html_")
