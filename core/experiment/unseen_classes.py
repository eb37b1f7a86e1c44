"""Classes among the rows to score on that training never saw. Often they are known ones, spelt another way."""

import numpy as np

from ..base.errors import TreelabError, counted, did_you_mean, listing
from ..base.notes import Note
from ..data.dataset import Dataset

UNSEEN_CLASSES = "unseen-classes"


def _unseen(train: Dataset, test: Dataset) -> dict[str, int]:
    """Each such class, with its count of cases."""
    if train.schema.regression:
        return {}
    classes, seen = test.schema.classes, set(train.schema.classes)
    sizes = np.bincount(test.target.values, test.counts, len(classes))
    return {name: int(size) for name, size in zip(classes, sizes, strict=True) if size and name not in seen}


def _quoted(names: list[str]) -> str:
    return listing([f"'{name}'" for name in names])


def unseen_class_notes(train: Dataset, test: Dataset) -> list[Note]:
    unseen = _unseen(train, test)
    if not unseen:
        return []
    rows = counted(sum(unseen.values()), "held-out row")
    text = f"Training never saw {_quoted([*unseen])} as {train.target.name}, so the tree is wrong on {rows}."
    commonest = max(unseen, key=lambda name: unseen[name])
    return [Note(text, did_you_mean(commonest, train.schema.classes), code=UNSEEN_CLASSES)]


def require_a_seen_class(train: Dataset, test: Dataset, test_name: str) -> None:
    """With no class in common, a score of zero says nothing about the tree."""
    unseen = _unseen(train, test)
    if sum(unseen.values()) == test.case_count:
        raise TreelabError(
            f"No class of '{train.target.name}' in {test_name} was seen in training. It has {_quoted([*unseen])}, ",
            f"where training has {_quoted([*train.schema.classes])}.",
            code="no-class-seen",
        )
