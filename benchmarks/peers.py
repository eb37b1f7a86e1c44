"""One tree from each tool, on the same rows, depth and cores. Each fit includes that tool's own encoding."""

import os
from collections.abc import Callable
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import xgboost
import ydf
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tables import Task
from treelab.core import TreeClassifier, TreeRegressor

CORES = os.cpu_count() or 1
Predict = Callable[[Any], Any]
Fit = Callable[[Task, int | None, str | None], Predict]


def treelab(task: Task, depth: int | None, criterion: str | None) -> Predict:
    kind = TreeRegressor if task.regression else TreeClassifier
    return kind(max_depth=depth, prune="none", criterion=criterion).fit(task.X, task.y, task.weights).predict


def scikit_learn(task: Task, depth: int | None, criterion: str | None, one_hot: bool = False) -> Predict:
    kind = DecisionTreeRegressor if task.regression else DecisionTreeClassifier
    tree = kind(max_depth=depth, **({"criterion": criterion} if criterion else {}))
    if not isinstance(task.X, pd.DataFrame):
        return tree.fit(task.X, task.y, task.weights).predict
    encoder = (
        OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        if one_hot
        else OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    )
    columns = make_column_transformer((encoder, make_column_selector(dtype_exclude="number")), remainder="passthrough")
    return make_pipeline(columns, tree).fit(task.X, task.y).predict


def _as_regression(task: Task, predict: Predict) -> Predict:
    """Squared error on a 0/1 target ranks splits just as Gini does."""
    return predict if task.regression else lambda X: predict(X) > 0.5


def xgboost_exact(task: Task, depth: int | None, criterion: str | None) -> Predict:
    settings = {
        "tree_method": "exact",
        "max_depth": depth or 200,
        "eta": 1,
        "lambda": 0,
        "min_child_weight": 0,
        "nthread": CORES,
    }
    booster = xgboost.train(settings, xgboost.DMatrix(task.X, task.y, weight=task.weights, nthread=CORES), 1)
    return _as_regression(task, booster.inplace_predict)


def lightgbm_binned(task: Task, depth: int | None, criterion: str | None) -> Predict:
    settings = {
        "num_leaves": 2 ** (depth or 17),
        "max_depth": depth or -1,
        "learning_rate": 1,
        "min_data_in_leaf": 1,
        "verbose": -1,
        "num_threads": CORES,
    }
    return _as_regression(
        task, lightgbm.train(settings, lightgbm.Dataset(task.X, task.y, weight=task.weights), 1).predict
    )


def ydf_cart(task: Task, depth: int | None, criterion: str | None) -> Predict:
    def columns(X: Any) -> dict[str, Any]:
        return {f"x{place}": column for place, column in enumerate(X.T)}

    weights = {} if task.weights is None else {"w": task.weights}
    learner = ydf.CartLearner(
        label="y",
        task=ydf.Task.REGRESSION if task.regression else ydf.Task.CLASSIFICATION,
        weights="w" if weights else None,
        # YDF counts the root as a level.
        max_depth=depth + 1 if depth else -1,
        min_examples=1,
        validation_ratio=0.0,
        num_threads=CORES,
    )
    model = learner.train(columns(task.X) | {"y": task.y} | weights, verbose=0)
    return lambda X: model.predict(columns(X)) if task.regression else model.predict_class(columns(X)).astype(np.int64)


def exact_peers(task: Task, criterion: str | None) -> dict[str, Fit]:
    """One XGBoost tree is the same kind of tree only for Gini on two classes, and for squared error."""
    peers: dict[str, Fit] = {"scikit-learn": scikit_learn, "YDF": ydf_cart}
    like = criterion is None and (task.regression or task.y.max() == 1)
    return peers | {"XGBoost": xgboost_exact} if like else peers
