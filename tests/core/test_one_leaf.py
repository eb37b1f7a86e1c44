import pytest
from making import TITANIC, experiment_of
from treelab.core.explain.leaf_reasons import why_one_leaf
from treelab.core.models.model import fit

NOISE = "x,y\n" + "".join(f"{row // 2}.5,{'ab'[row % 2]}\n" for row in range(60))


def note_for(source, **values):
    training_set = experiment_of(source, **values).training_set
    return why_one_leaf(training_set, fit(training_set))


@pytest.mark.parametrize(
    ("source", "values", "why", "what_to_try"),
    [
        (NOISE, {}, "10-fold cross-validation", "prune='none'"),
        (NOISE, {"algorithm": "id3"}, "No split gains enough", "algorithm='cart'"),
        ("x,y\n1.5,a\n2.5,a\n", {}, "same class", "target"),
        ("x,y\n5,a\n5,b\n5,a\n", {}, "two different values", "features"),
        (TITANIC, {"min_samples_leaf": 500}, "cannot fill two leaves", "min_samples_leaf"),
        (TITANIC, {"ccp_alpha": 1}, "did not pay", "ccp_alpha"),
    ],
)
def test_a_tree_of_one_leaf_says_why_and_what_to_try(source, values, why, what_to_try):
    text = str(note_for(source, **values))
    assert why in text
    assert what_to_try in text


def test_a_tree_with_a_split_has_nothing_to_explain():
    assert note_for(TITANIC, max_depth=1) is None
