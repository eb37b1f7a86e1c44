import numpy as np
import pytest
from making import as_csv, experiment_of, mixed, model_of, shape, written
from sklearn import metrics
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score, train_test_split
from treelab.core import TreeClassifier, TreeRegressor
from treelab.core.experiment import model_file
from treelab.core.experiment.importance import by_permutation
from treelab.core.experiment.metrics import headline_figure
from treelab.core.experiment.scores import all_scores, cross_validate, node_scores
from treelab.core.models.model import fit
from treelab.core.tree.routing import answer


def text_of(X, y):
    return X.assign(y=y).to_csv(index=False)


@pytest.mark.parametrize("classes", [2, 4])
def test_class_scores_are_scikit_learns(classes):
    X, y = mixed(0, 300, classes)
    w = np.random.default_rng(0).uniform(1, 3, 300)
    experiment = experiment_of(text_of(X.assign(w=w), y), max_depth=3, test_size=0.3, weight="w", seed=4)
    model = fit(experiment.training_set)
    score = all_scores(model, experiment.train, experiment.test, None)["test"]
    X_train, X_test, y_train, truth, w_train, w = train_test_split(X, y, w, test_size=0.3, random_state=4, stratify=y)
    same = TreeClassifier(max_depth=3).fit(X_train, y_train, w_train)
    said, shares = same.predict(X_test), same.predict_proba(X_test)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        truth, said, average="macro", sample_weight=w, zero_division=0
    )
    assert score.figures == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, said, sample_weight=w),
            "baseline": np.average(truth == np.bincount(y_train, w_train).argmax(), weights=w),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "roc_auc": metrics.roc_auc_score(
                truth, shares[:, 1] if classes == 2 else shares, sample_weight=w, multi_class="ovr"
            ),
        }
    )
    assert score.confusion == pytest.approx(metrics.confusion_matrix(truth, said, sample_weight=w))
    assert node_scores(model.trees[0], experiment.test).figure[0] == pytest.approx(score.figures["accuracy"])


@pytest.mark.parametrize(
    ("key", "scoring"),
    [
        ("accuracy", "accuracy"),
        ("rmse", "neg_root_mean_squared_error"),
        ("mae", "neg_mean_absolute_error"),
        ("r2", "r2"),
    ],
)
def test_cross_validation_is_cross_val_score(key, scoring):
    X, y = mixed(1, classes=3 * (key == "accuracy"))
    experiment = experiment_of(text_of(X, y), max_depth=3, missing="impute", seed=2)
    kind, folds = (TreeClassifier, StratifiedKFold) if key == "accuracy" else (TreeRegressor, KFold)
    theirs = cross_val_score(
        kind(max_depth=3, missing="impute"), X, y, cv=folds(4, shuffle=True, random_state=2), scoring=scoring
    )
    assert cross_validate(experiment.train, experiment.choices.settings, 4).figures[key] == pytest.approx(
        abs(theirs.mean())
    )


@pytest.mark.parametrize(
    "settings", [{}, {"missing": "impute"}, {"algorithm": "c45"}, {"prune": "reduced-error"}, {"missing": "surrogate"}]
)
@pytest.mark.parametrize("classes", [0, 2])
def test_nothing_in_the_held_out_rows_reaches_the_tree(settings, classes):
    if not classes and "algorithm" in settings:
        settings = {"criterion": "absolute_error", "max_depth": 3}
    X, y = mixed(2, 100, classes)
    experiment = experiment_of(text_of(X, y), test_size=0.3, **settings)
    before = fit(experiment.training_set)
    X.loc[experiment.test.rows, ["u", "k", "c", "v"]] = [1e6, 2.25, "secret", np.nan]
    if not classes:
        y[experiment.test.rows] = -1e6
    after = model_of(text_of(X, y), test_size=0.3, **settings)
    assert shape(after.trees[0]) == shape(before.trees[0])
    assert b"secret" not in model_file.encoded(model_file.Saved.of(after, experiment), written("").parent)


def test_a_class_that_only_the_test_file_has_counts_as_wrong():
    test = written(as_csv([("y", "x"), ("A", 1), ("c", 9), ("", 1)]), "test.csv")
    experiment = experiment_of("x,y\n1,a\n1,a\n9,b\n9,b\n", test=str(test))
    score = all_scores(fit(experiment.training_set), experiment.train, experiment.test, None)["test"]
    assert (score.rows, score.figures["accuracy"], list(score.classes)) == (2, 0.5, ["a", "b", "c"])


def test_a_class_with_one_row_does_not_stop_a_hold_out():
    experiment = experiment_of("x,y\n" + "1,a\n9,b\n" * 5 + "5,c\n", test_size=0.25)
    assert len(experiment.test) == 3
    assert experiment.notes[0].code == "unstratified"


def test_shuffling_finds_the_feature_that_matters():
    X, _ = mixed(3, blanks=0)
    experiment = experiment_of(text_of(X, X.u > 0), max_depth=2)
    losses = by_permutation(fit(experiment.training_set), experiment.train)
    assert losses[0] == pytest.approx(0.5, abs=0.1)
    assert not losses[1:].any()


def test_out_of_bag_answers_are_not_training_answers():
    X, y = mixed(4, 120)
    text = text_of(X, np.random.default_rng(0).permutation(y))
    scores = all_scores(model_of(text, forest=15), experiment_of(text).train, None, None)
    assert scores["train"].figures["accuracy"] > 0.9 > 0.65 > scores["oob"].figures["accuracy"]


def test_the_headline_figure_is_weighted_accuracy_or_rmse():
    said, truth, weight = np.array([0, 1, 1]), np.array([0, 1, 3]), np.array([1.0, 1.0, 2.0])
    assert headline_figure(False, said, truth) == 2 / 3
    assert headline_figure(False, said, truth, weight) == 0.5
    assert headline_figure(True, said, truth, weight) == pytest.approx(2**0.5)
    assert headline_figure(True, said * 1e110, truth * 1e110, weight * 1e110) == pytest.approx(2**0.5 * 1e110)


def test_a_forest_answers_with_the_mean_of_its_trees():
    text = text_of(*mixed(5, 60))
    forest = model_of(text, forest=3, max_depth=2)
    rows = forest.rows_of(experiment_of(text).train)
    assert forest.answer(rows) == pytest.approx(np.mean([answer(tree, rows) for tree in forest.trees], axis=0))
