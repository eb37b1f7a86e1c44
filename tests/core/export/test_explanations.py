from making import TITANIC, experiment_of
from treelab.core.export.predictions import explanations
from treelab.core.models.model import fit
from treelab.core.tree import routing


def test_explanations_are_the_same_in_small_pieces(monkeypatch):
    experiment = experiment_of(TITANIC, features=["Age", "Sex"], missing="fractional", max_depth=3)
    model = fit(experiment.training_set)
    rows = model.rows_of(experiment.train)
    whole = explanations(model.trees[0], rows).texts(0, rows.size)
    assert sum("[Age is blank or unseen]" in text for text in whole) == 177
    monkeypatch.setattr(routing, "BATCH_CELLS", 1)
    monkeypatch.setattr(routing, "MOST_VISITS", 20)
    assert explanations(model.trees[0], rows).texts(0, rows.size) == whole
