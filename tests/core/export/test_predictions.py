from making import TITANIC, experiment_of, model_of
from treelab.core.export.predictions import Wanted, explanations, predict_table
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


def test_the_score_names_classes_that_training_never_saw():
    model = model_of("k,y\n" + "u,high\nv,low\n" * 3, max_depth=1)
    _, notes = predict_table(model, experiment_of("k,y\n" + "u,high.\nv,low\n" * 2).table, Wanted())
    assert str(notes[-1]) == "Training never saw 'high.' as y, so the model is wrong on 2 rows. Did you mean 'high'?"
