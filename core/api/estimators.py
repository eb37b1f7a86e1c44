"""scikit-learn estimators. They take DataFrames with text and blanks as they are."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from ..base.options import declared
from ..experiment import model_file
from ..settings.costs import Costs, by_mistake
from ..settings.model_settings import TreeSettings
from .docstrings import with_parameters
from .many_trees import ManyTrees
from .one_tree import OneTree
from .parameters import COLUMN_LISTS, ROW_ROLES, cell_parameters
from .tasks import Classifier, Regressor


@with_parameters
class TreeClassifier(Classifier, OneTree):
    """One decision tree for classes.

    X may hold text, categories, dates and blanks, with no encoding.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    classes_ : ndarray
        The labels of y, sorted.
    root_ : TreeNode
        The root, from which to walk the tree.
    set_aside_, notes_
        The columns left out, each with its reason; and what was guessed about the columns.

    Examples
    --------
    >>> from treelab.core import TreeClassifier, read_table
    >>> X = read_table("sample:weather")
    >>> y = X.pop("play")
    >>> tree = TreeClassifier(algorithm="id3").fit(X, y)
    >>> tree.predict(X.head(3)).tolist()
    ['no', 'no', 'yes']
    """


@with_parameters
class TreeRegressor(Regressor, OneTree):
    """One regression tree.

    X may hold text, categories, dates and blanks, with no encoding.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    root_ : TreeNode
        The root, from which to walk the tree.
    set_aside_, notes_
        The columns left out, each with its reason; and what was guessed about the columns.

    Examples
    --------
    >>> from treelab.core import TreeRegressor, read_table
    >>> X = read_table("sample:diabetes")
    >>> y = X.pop("progression")
    >>> tree = TreeRegressor(max_depth=1).fit(X, y)
    >>> [round(child.prediction) for child in tree.root_.children]
    [110, 193]
    """


@with_parameters
class ForestClassifier(Classifier, ManyTrees):
    """A random forest for classes.

    X may hold text, categories, dates and blanks, with no encoding.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    classes_ : ndarray
        The labels of y, sorted.
    roots_ : tuple of TreeNode
        Each tree's root.
    oob_score_ : float
        The accuracy on the rows that each tree never drew.
    set_aside_, notes_
        The columns left out, each with its reason; and what was guessed about the columns.

    Examples
    --------
    >>> from treelab.core import ForestClassifier, read_table
    >>> X = read_table("sample:weather")
    >>> y = X.pop("play")
    >>> ForestClassifier(10).fit(X, y).predict_proba(X).shape
    (14, 2)
    """


@with_parameters
class ForestRegressor(Regressor, ManyTrees):
    """A random forest for regression.

    X may hold text, categories, dates and blanks, with no encoding.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    roots_ : tuple of TreeNode
        Each tree's root.
    oob_score_ : float
        The R² on the rows that each tree never drew.
    set_aside_, notes_
        The columns left out, each with its reason; and what was guessed about the columns.

    Examples
    --------
    >>> from treelab.core import ForestRegressor, read_table
    >>> X = read_table("sample:diabetes")
    >>> y = X.pop("progression")
    >>> ForestRegressor(5, max_depth=2).fit(X, y).predict(X).shape
    (442,)
    """


AnyEstimator = TreeClassifier | TreeRegressor | ForestClassifier | ForestRegressor


def _costs_by_label(costs: Costs, saved: model_file.Saved) -> dict[Any, float]:
    """With the classes as they stand in y."""
    label = saved.resolved_label_type.label
    given = by_mistake(costs, saved.model.schema.classes)
    return {label(key) if isinstance(key, str) else tuple(map(label, key)): cost for key, cost in given.items()}


def load(path: str | os.PathLike[str]) -> AnyEstimator:
    """The fitted estimator in a model file, from `save`, the command line or the workbench.

    Parameters
    ----------
    path : str or path
        A .treelab file. It holds no code, so opening it runs none.

    Returns
    -------
    TreeClassifier, TreeRegressor, ForestClassifier or ForestRegressor
        With the saved one's parameters, but for `cv` and `n_jobs`.

    Examples
    --------
    >>> TreeClassifier(max_depth=1).fit(X, y).save("stump.treelab")
    >>> load("stump.treelab")
    TreeClassifier(max_depth=1)
    """
    return estimator_of(model_file.load(Path(path)))


def estimator_of(saved: model_file.Saved) -> AnyEstimator:
    """The fitted estimator whose parameters are the saved choices."""
    schema, settings = saved.model.schema, saved.model.settings
    values = {each.name: getattr(settings, each.name) for each in declared(TreeSettings)}
    values |= {option: getattr(saved.choices.columns, option) for option in ROW_ROLES}
    values |= cell_parameters(saved.choices.reading)
    values["validation_rows"] = saved.choices.scoring.validation_rows
    orders = saved.choices.columns.ordinal or {}
    values["ordinal"] = {name: order for name, order in orders.items() if name != schema.target.name} or None
    for option in COLUMN_LISTS:
        # On the command line these may name the target, which is no column of X.
        values[option] = [name for name in getattr(saved.choices.columns, option) if name != schema.target.name] or None
    estimator: AnyEstimator
    if settings.forest:
        forest = ForestRegressor if schema.regression else ForestClassifier
        estimator = forest(**values, n_estimators=settings.forest, random_state=settings.seed)
    else:
        tree = TreeRegressor if schema.regression else TreeClassifier
        estimator = tree(**values, random_state=settings.seed)
    classes = None
    if not schema.regression:
        classes = np.array(saved.labels, object if saved.resolved_label_type is model_file.LabelType.TEXT else None)
    if settings.event in schema.classes:
        estimator.event = saved.resolved_label_type.label(str(settings.event))
    if settings.cost:
        estimator.cost = _costs_by_label(settings.cost, saved)
    estimator._adopt(saved, classes_=classes)
    return estimator
