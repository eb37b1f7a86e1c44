import joblib
import numpy as np
import pytest
from making import mixed, shape
from treelab.core import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor

UNPRUNED = [(TreeClassifier, {}), (TreeClassifier, {"algorithm": "id3"}), (TreeRegressor, {})]


def fitted(kind, settings, X, y, weights=None):
    return kind(prune="none", **settings).fit(X, y, weights).model_.trees[0]


def table(kind, seed):
    return mixed(seed, 90, classes=0 if kind is TreeRegressor else 3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("kind", "settings"), UNPRUNED)
class TestUnprunedTrees:
    def test_row_order(self, kind, settings, seed):
        X, y = table(kind, seed)
        order = np.random.default_rng(seed).permutation(len(y))
        assert shape(fitted(kind, settings, X.iloc[order], y.iloc[order])) == shape(fitted(kind, settings, X, y))

    @pytest.mark.parametrize("factor", [3, 1e-7])
    def test_scaled_weights(self, kind, settings, seed, factor):
        X, y = table(kind, seed)
        weights = np.random.default_rng(seed).integers(1, 4, len(y))
        assert shape(fitted(kind, settings, X, y, factor * weights)) == shape(fitted(kind, settings, X, y, weights))

    def test_monotone_transforms(self, kind, settings, seed):
        X, y = table(kind, seed)
        plain, bent = fitted(kind, settings, X, y), fitted(kind, settings, X.assign(u=np.exp(X.u), v=X.v**3), y)
        assert bent.tests.feature.tolist() == plain.tests.feature.tolist()
        assert bent.answers == pytest.approx(plain.answers)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (TreeClassifier, {}),
        (TreeClassifier, {"algorithm": "c45", "min_samples_leaf": 200}),
        (TreeClassifier, {"algorithm": "cls", "max_depth": 6}),
        (TreeClassifier, {"missing": "surrogate", "max_leaf_nodes": 40}),
        (TreeRegressor, {"splitter": "random", "max_depth": 8}),
        (ForestClassifier, {"n_estimators": 5, "max_depth": 6}),
        (ForestRegressor, {"n_estimators": 5, "max_depth": 6}),
    ],
)
def test_thread_count(compiled, kind, settings):
    X, y = mixed(0, 150_000, classes=3 if hasattr(kind, "predict_proba") else 0)
    one, three = (kind(n_jobs=jobs, **settings).fit(X, y) for jobs in (1, 3))
    assert [shape(tree) for tree in one.model_.trees] == [shape(tree) for tree in three.model_.trees]
    assert (one.predict(X) == three.predict(X)).all()


def test_a_dask_cluster_grows_the_same_forest():
    from distributed import Client, LocalCluster

    X, y = mixed(0, 80)
    here = ForestClassifier(6).fit(X, y)
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        there = ForestClassifier(6).fit(X, y)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert [shape(tree) for tree in there.model_.trees] == [shape(tree) for tree in here.model_.trees]
    assert there.oob_score_ == here.oob_score_


@pytest.mark.parametrize("algorithm", ["cart", "c45"])
def test_sparing_memory_changes_no_tree(algorithm, monkeypatch):
    X, y = table(TreeClassifier, 0)
    settings = {"algorithm": algorithm}
    usual = fitted(TreeClassifier, settings, X, y)
    monkeypatch.setattr("treelab.core.growing.grower.HEAVY_ROWS", 0)
    monkeypatch.setattr("treelab.core.growing.grower.SUBTREE_CELLS", 0)
    monkeypatch.setattr("treelab.core.growing.samples.MANY_ROWS", 0)
    assert shape(fitted(TreeClassifier, settings, X, y)) == shape(usual)
