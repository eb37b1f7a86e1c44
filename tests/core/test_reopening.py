"""A saved model is put back with rows that may or may not be its own."""

from pathlib import Path

import numpy as np
import pytest
from making import ROOT, experiment_of, mixed, output_of, shape, written
from treelab.core import ForestClassifier, TreeClassifier, TreelabError, TreeRegressor, load
from treelab.core.experiment import model_file
from treelab.core.experiment.reopening import reopen, reopen_unaltered
from treelab.core.experiment.scores import all_scores
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.models.model import fit
from treelab.core.workbench.opening import Request, open_session

MODEL = Path("m.treelab")


def on(frame, opening=reopen):
    return opening(model_file.load(MODEL), MODEL, written(frame.to_csv(index=False)))


@pytest.mark.parametrize(
    "estimator",
    [
        TreeClassifier(max_depth=4),
        TreeClassifier(algorithm="c45"),
        TreeClassifier(max_depth=4, missing="surrogate", class_weight="balanced"),
        TreeClassifier(prune="reduced-error", missing="impute"),
        TreeRegressor(max_depth=3),
        TreeRegressor(max_depth=3, criterion="absolute_error"),
        ForestClassifier(3, max_depth=3),
    ],
)
def test_a_python_model_knows_its_own_rows(estimator):
    X, y = mixed(3, 120, classes=2 * hasattr(estimator, "predict_proba"))
    estimator.fit(X[:60], y[:60]).save(MODEL)
    table = X.assign(y=y)
    _, model, notes = on(table[:60], reopen_unaltered)
    assert notes == []
    assert list(map(shape, model.trees)) == list(map(shape, estimator.model_.trees))
    for other in (table, table[60:]):
        assert [note.code for note in on(other)[2]] == ["data-changed"]
        with pytest.raises(TreelabError, match="not what the model was trained on"):
            on(other, reopen_unaltered)


def test_the_cause_is_named():
    X, y = mixed(3, 60, classes=0)
    TreeRegressor(max_depth=2).fit(X[:30], y[:30]).save(MODEL)
    assert "60 training rows, where the model had 30" in str(on(X.assign(y=y))[2][0])
    assert "values of y differ" in str(on(X.assign(y=y + 1)[:30])[2][0])
    TreeRegressor(max_depth=2).fit(X, y, np.arange(1.5, 61)).save(MODEL)
    assert "lack the weights" in str(on(X.assign(y=y))[2][0])


def test_weights_are_found_again_by_their_name():
    X, y = mixed(3, 60)
    weights = (X.k.fillna(0) + 0.5).rename("exposure")
    TreeClassifier(max_depth=2).fit(X, y, weights).save(MODEL)
    assert on(X.assign(y=y, exposure=weights), reopen_unaltered)[2] == []
    assert "lack the weights" in str(on(X.assign(y=y))[2][0])


@pytest.mark.parametrize("path", sorted((ROOT / "tests" / "files").glob("*.treelab")), ids=lambda path: path.stem)
def test_an_older_file_knows_its_rows_by_its_counts(path):
    saved = model_file.load(path)
    lines = reopen(saved, path)[0].table.origin.path.read_text().splitlines()
    unmarked = model_file.Saved(saved.model, saved.choices)
    assert reopen_unaltered(unmarked, path, written("\r\n".join(lines)))[2] == []
    with pytest.raises(TreelabError, match="not what the model was trained on") as refusal:
        reopen_unaltered(unmarked, path, written("\n".join(lines[:-2])))
    assert "lack the weights" not in str(refusal.value)


def table_of(first, second):
    rows = (f"{first[row % 2]},{second[row % 3 == 0]},{'pq'[row % 2]}\n" for row in range(24))
    return "used,other,y\n" + "".join(rows)


KINDS = {"words": ("fir", "yew"), "numbers": (3, 8), "dates": ("2020-01-05", "2021-01-05"), "blank": ("", "")}


@pytest.mark.parametrize("scoring", [{}, {"test_size": 0.25}, {"test": "test.csv"}])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        *((KINDS[kind], KINDS["blank"]) for kind in ("words", "numbers", "dates")),
        (KINDS["words"], KINDS["numbers"]),
        (KINDS["words"], KINDS["dates"]),
        (KINDS["words"], ("yew", "yew")),
        (KINDS["words"], ("box", "YEW")),
    ],
)
def test_a_column_may_change_its_kind_or_lose_its_categories(before, after, scoring):
    written(table_of(before, before), "test.csv")
    experiment = experiment_of(table_of(before, before), prune="none", **scoring)
    model_file.save(model_file.Saved.of(fit(experiment.training_set), experiment), MODEL)
    written(table_of(after, before if "test" in scoring else after))
    reopened, model, notes = reopen(model_file.load(MODEL), MODEL)
    assert [note.code for note in notes] == ["data-changed"]
    assert model.schema.features[0] == experiment.train.schema.features[0]
    assert all_scores(model, reopened.train, reopened.test, None)
    assert export(ExportRequest(model, experiment=reopened), FORMATS["html"]).data
    session = open_session(Request(MODEL))
    session.change({"max_depth": 2})
    assert session.timeline.tree.nodes.rows[0] == len(reopened.train)


def test_held_out_rows_find_a_category_that_is_now_spelt_otherwise():
    experiment = experiment_of(table_of(KINDS["words"], (1, 1)), prune="none", test_size=0.25)
    model_file.save(model_file.Saved.of(fit(experiment.training_set), experiment), MODEL)
    written(table_of(("FIR", "YEW"), (1, 1)))
    reopened, model, notes = reopen_unaltered(model_file.load(MODEL), MODEL)
    assert [note.code for note in notes] == ["data-changed-harmlessly"]
    assert (model.predict(model.rows_of(reopened.test)) == reopened.test.target.values).all()


def test_saving_from_the_workbench_keeps_the_labels_and_the_inputs():
    X, y = mixed(0, 60)
    TreeClassifier(max_depth=2, ignore=["k"]).fit(X, y == 1).save(MODEL)
    session = open_session(Request(MODEL, data=written(X.assign(y=y == 1).to_csv(index=False))))
    session.change({"max_depth": 3})
    session.save(Path("again.treelab"))
    again = load("again.treelab")
    assert (again.predict(X.to_numpy()).dtype, list(again.feature_names_in_)) == (bool, list(X))


def test_thin_text_is_still_on_trial_so_that_folds_judge_it_as_before():
    text = "store,x,y\n" + "".join(f"s{row % 40},{row % 3},{'pq'[row % 2]}\n" for row in range(240))
    experiment = experiment_of(text, max_depth=1)
    model_file.save(model_file.Saved.of(fit(experiment.training_set), experiment), MODEL)
    assert reopen(model_file.load(MODEL), MODEL)[0].train.on_trial == experiment.train.on_trial == {"store"}


def test_a_model_finds_its_folder_of_parquet(tmp_path):
    X, y = mixed(0, 60)
    (tmp_path / "parts").mkdir()
    for number, rows in enumerate((slice(30), slice(30, 60))):
        X.assign(y=y)[rows].to_parquet(tmp_path / "parts" / f"{number}.parquet")
    output_of("fit", "parts", "--max-depth", 2, "-o", "m.treelab")
    path = tmp_path / "m.treelab"
    assert len(reopen_unaltered(model_file.load(path), path)[0].train) == 60
