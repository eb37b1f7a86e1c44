"""What stands beside a score, so that it is not taken for more than it is."""

import pytest
from making import experiment_of
from treelab.core.experiment.scores import all_scores
from treelab.core.explain.labels import Words
from treelab.core.explain.tables import score_grids
from treelab.core.models.model import fit


def scored(text, **values):
    experiment = experiment_of(text, **values)
    model = fit(experiment.training_set)
    return model, all_scores(model, experiment.train, experiment.test, experiment.choices.scoring.cv)


@pytest.mark.parametrize(
    ("values", "weighted"), [({"weight": "w"}, True), ({"count": "w"}, False), ({"class_weight": "balanced"}, False)]
)
def test_grids_say_what_is_weighted(values, weighted):
    model, scores = scored("x,w,y\n1,3,a\n2,5,a\n4,2,b\n", **values)
    assert ["weight" in grid.title for grid in score_grids(Words(model.schema), scores)] == [weighted, weighted]
