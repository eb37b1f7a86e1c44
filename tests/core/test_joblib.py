import threading

import joblib
import numpy as np
import pandas as pd
import pytest
from treelab.core import ForestClassifier
from treelab.core.base import parallel

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(60, 3)), columns=["a", "b", "c"])
Y = (X["a"] + RANDOM.normal(size=60) / 2 > 0).to_numpy()


@pytest.mark.parametrize("backend", ["multiprocessing", "loky", "threading"])
def test_every_backend_grows_the_same_forest(backend):
    alone = ForestClassifier(4, n_jobs=1).fit(X, Y)
    with joblib.parallel_config(backend=backend, n_jobs=2):
        forest = ForestClassifier(4).fit(X, Y)
    assert (forest.predict_proba(X) == alone.predict_proba(X)).all()


def test_one_configured_job_starts_no_thread(monkeypatch):
    started, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(thread) or start(thread))
    monkeypatch.setattr("treelab.core.growing.training_set.THREADED_CELLS", 0)
    monkeypatch.setattr("treelab.core.io.table.LONG", 0)
    monkeypatch.setattr(parallel, "_cores", lambda: 4)
    with joblib.parallel_config(n_jobs=1):
        ForestClassifier(4).fit(X, Y).predict(X)
    assert not started
    ForestClassifier(4).fit(X, Y)
    assert started


def test_a_given_count_overrules_the_configured_one():
    with joblib.parallel_config(n_jobs=3):
        assert (parallel.threads(None), parallel.threads(2)) == (3, 2)


def test_jobs_that_are_set_after_the_fit_hold_for_predicting():
    forest = ForestClassifier(2, n_jobs=2).fit(X, Y).set_params(n_jobs=1)
    assert forest.model_.settings.jobs == 1
