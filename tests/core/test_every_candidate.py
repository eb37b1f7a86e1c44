import pytest
from making import DIABETES, TITANIC, WEATHER, experiment_of
from treelab.core.analysis.every_candidate import every_candidate
from treelab.core.analysis.gains import GainTable
from treelab.core.explain.candidate_table import CandidateTable
from treelab.core.explain.labels import Words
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


@pytest.mark.parametrize(
    ("targets", "values", "rule"),
    [
        ("bbaaaaba", {"monotone": {"x": "+"}, "event": "b"}, "monotone constraint"),
        ("baaaaaaa", {"min_samples_leaf": 2}, "branch's size"),
        ("00001323", {"criterion": "poisson"}, "count above zero"),
    ],
)
def test_a_candidate_that_gains_more_than_the_winner_says_why_it_lost(targets, values, rule):
    rows = "x,y\n" + "".join(f"{place}.5,{target}\n" for place, target in enumerate(targets))
    table = root_table(rows, **values)
    listed = CandidateTable(Words(table.training_set.schema), table, [0])
    [winner] = [each for each in listed if each.wins]
    better = [each for each in listed if each.gain > winner.gain + 1e-9]
    assert better
    assert better == [each for each in listed if each.remark == "ruled out"]
    assert rule in listed.caveat


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_without_limits_nothing_is_ruled_out(algorithm):
    table = root_table(TITANIC, algorithm=algorithm)
    assert CandidateTable(Words(table.training_set.schema), table, range(len(table))).caveat == ""
