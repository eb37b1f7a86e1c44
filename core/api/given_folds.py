"""The folds that choose the pruning strength, from `cv` in any form that scikit-learn takes."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import check_cv

from ..base.arrays import Array, Ints
from ..base.errors import TreelabError
from ..base.notes import Setting
from ..base.options import is_whole
from ..data.dataset import Dataset
from ..experiment.folds import folds
from ..io.formats.frames import as_pandas
from .examples import Examples

NO_GROUPS = (
    " Give them to `fit` as `groups`, or name a column of X as `group`. A search passes `groups` on to its estimator"
    " only after sklearn.set_config(enable_metadata_routing=True)."
)


def _dealt_by_treelab(dataset: Dataset, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    if dataset.groups is None and dataset.times is None:
        raise TreelabError(
            Setting("cv", count),
            " deals whole rows, and these rows are counts of cases, which have to be divided. Leave it out.",
            code="cv-of-counts",
        )
    return [(fold.training.rows, fold.validation.rows) for fold in folds(dataset, count, seed)]


def _groups_to_split_by(groups: Any, given: Examples) -> Array | None:
    """The user's own values give the folds that the splitter gives elsewhere. It takes no blanks or mixed types."""
    if groups is None:
        return given.groups
    values = np.asarray(as_pandas(groups))
    is_plain = not pd.isna(values).any() and not pd.api.types.infer_dtype(values).startswith("mixed")
    return values if is_plain else given.groups


def _in_dataset(side: Any, place: Ints) -> Ints:
    """One side of a fold, which is row numbers or a mask over X, as rows of the dataset."""
    rows = np.asarray(side)
    if rows.size == 0:
        return place[:0]
    try:
        places: Ints = place[rows]
    except IndexError:
        text = f" must give row numbers below {len(place):,}, or masks with an entry for each row of X."
        raise TreelabError(Setting("cv"), text, code="bad-folds") from None
    return places[places >= 0]


def pruning_folds(cv: Any, given: Examples, X: Any, y: Array, groups: Any, seed: int) -> list[tuple[Ints, Ints]]:
    """The dataset's rows to grow on and to validate by. With none, the pruning deals its own."""
    dataset = given.dataset
    if cv is None:
        return []
    # This also refuses what is no number of folds.
    splitter = check_cv(cv, y, classifier=not dataset.schema.regression)
    if is_whole(cv) and not dataset.rows_are_independent:
        return _dealt_by_treelab(dataset, int(cv), seed)
    groups = _groups_to_split_by(groups, given)
    asks = getattr(splitter, "get_metadata_routing", None)
    if groups is None and asks and asks().consumes("split", ["groups"]):
        raise TreelabError(f"{type(splitter).__name__} needs groups.{NO_GROUPS}", code="needs-groups")
    # A splitter counts the rows of X, and the dataset lacks those without a time.
    place = np.full(len(y), -1)
    place[dataset.rows] = np.arange(len(dataset))
    found = [(_in_dataset(grow, place), _in_dataset(check, place)) for grow, check in splitter.split(X, y, groups)]
    if not found:
        text = " gives no folds. A generator serves one fit only: make a list of it."
        raise TreelabError(Setting("cv"), text, code="bad-folds")
    return found
