import pytest
from making import DIABETES, TITANIC, WEATHER, experiment_of
from treelab.core.analysis.every_candidate import every_candidate
from treelab.core.analysis.gains import GainTable
from treelab.core.growing.grower import bare_root


def root_table(path, **values):
    training_set = experiment_of(path, **values).training_set
    return GainTable.at(training_set, bare_root(training_set), 0)


def test_each_outlook_against_the_rest_leaves_its_gini():
    outlook = every_candidate(root_table(WEATHER, one_hot=True), 0)
    assert outlook.after == pytest.approx([10 / 14 * 0.5, 16 / 35, 124 / 315])


@pytest.mark.parametrize(
    ("path", "values"),
    [
        (TITANIC, {}),
        (TITANIC, {"algorithm": "id3"}),
        (TITANIC, {"one_hot": True, "missing": "surrogate"}),
        (TITANIC, {"features": ["Cabin", "Pclass"], "missing": "fractional"}),
        (TITANIC, {"target": "Fare"}),
        (DIABETES, {"criterion": "absolute_error", "features": ["age"]}),
    ],
)
def test_the_best_candidate_is_the_searchs_and_each_is_what_its_split_does(path, values):
    table = root_table(path, **values)
    criterion = table.training_set.criterion
    for feature in range(len(table)):
        candidates = every_candidate(table, feature)
        if not table.split(feature).is_on_blanks:
            assert candidates.gain.max() == pytest.approx(table.net_gain[feature])
        for place in {0, len(candidates) // 2, len(candidates) - 1}:
            counts = table.rows.divide(candidates.split(place))
            assert candidates.after[place] == pytest.approx(counts.after(criterion))
            assert candidates.gain[place] == pytest.approx(counts.gain(criterion), abs=1e-9)


def test_a_feature_with_one_value_has_none():
    assert every_candidate(root_table("a,b,y\n5,1,p\n5,7,q\n"), 0) is None
