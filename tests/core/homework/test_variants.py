from itertools import pairwise

import numpy as np
import pytest
from making import WEATHER, as_csv, experiment_of, written
from treelab.core.analysis.gains import GainTable
from treelab.core.base.errors import TreelabError
from treelab.core.homework.variants import draw_variants

SAMPLES = WEATHER.parent


def drawn(source, count, **values):
    experiment = experiment_of(source, **values)
    return draw_variants(experiment.train, experiment.choices, count).exercises


def records(dataset, names=None):
    columns = [each for each in (*dataset.features, dataset.target) if names is None or each.name in names]
    return [tuple(column.show(row) for column in columns) for row in range(len(dataset))]


def tables(exercises):
    return [records(exercise.training_set.dataset) for exercise in exercises]


@pytest.mark.parametrize(
    ("sample", "algorithm"),
    [("weather", "id3"), ("titanic", "c45"), ("titanic", "cart"), ("penguins", "c45-textbook"), ("diabetes", "cart")],
)
def test_variants_are_small_clear_and_unlike_their_neighbours(sample, algorithm):
    exercises = drawn(SAMPLES / f"{sample}.csv", 6, algorithm=algorithm)
    roots = [each.tree.schema.features[each.tree.root.split.feature].name for each in exercises]
    assert all(one != other for one, other in pairwise(roots))
    assert len({tuple(sorted(table)) for table in tables(exercises)}) == 6
    for exercise in exercises:
        tree = exercise.tree
        assert len(exercise.training_set.dataset) <= 12
        assert len(tree.schema.features) <= 3
        assert 2 <= len(tree) - tree.leaves <= 4
        assert all(exercise.root_gains.split(feature) for feature in range(len(tree.schema.features)))
        for node in (node for node in tree if not node.is_leaf):
            assert len({leaf.prediction for leaf in node.walk() if leaf.is_leaf}) > 1
            table = GainTable.at(exercise.training_set, tree, node.id)
            heeded = [feature for feature in range(len(table)) if not table.below_average(feature)]
            best, second, *_ = sorted([0, *np.nan_to_num(table.deciding.values[heeded])], reverse=True)
            assert best == table.deciding.values[node.split.feature]
            assert best - second >= 0.02


def test_a_large_source_gives_its_own_rows_and_blanks_only_when_asked():
    titanic = SAMPLES / "titanic.csv"
    source = experiment_of(titanic).train
    for exercise in drawn(titanic, 4):
        dataset = exercise.training_set.dataset
        assert set(records(dataset)) <= set(records(source, dataset.schema.names))
        assert not exercise.tree.schema.with_blanks
    with_blanks = drawn(titanic, 4, features=("Age", "Sex", "Pclass"), algorithm="id3", missing="fractional")
    assert any(exercise.tree.schema.with_blanks for exercise in with_blanks)


def test_the_seed_settles_the_variants_and_more_of_them_leave_the_first_alone():
    three = tables(drawn(WEATHER, 3, algorithm="id3", seed=5))
    assert tables(drawn(WEATHER, 5, algorithm="id3", seed=5))[:3] == three
    assert tables(drawn(WEATHER, 3, algorithm="id3", seed=6)) != three


@pytest.mark.parametrize(
    ("row", "why"),
    [
        (lambda n: ["xyz"[n % 3], "xyz"[n % 3], "pq"[n % 3 == 0]], "no split wins clearly"),
        (lambda n: ["xyz"[n % 3], "uv"[n % 2], "p"], "Every row has the same"),
        (lambda n: [f"k{n % 29}", f"m{n % 23}", "pq"[n % 2]], "too many categories"),
    ],
)
def test_a_source_that_cannot_give_variants_says_why(row, why):
    source = written(as_csv([["a", "b", "y"], *map(row, range(90))]))
    with pytest.raises(TreelabError, match=why):
        drawn(source, 2, algorithm="id3", target="y", features=("a", "b"))
