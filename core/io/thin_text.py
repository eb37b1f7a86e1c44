"""Text with only a few rows for each value, such as store codes. It is used only if it is seen to predict."""

import re
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.errors import listing
from ..base.notes import Note, Setting
from ..data.columns import Column, as_floats, blanks
from ..data.dataset import Cases, Dataset
from ..data.dealing import Fold, deal

LEAST_ROWS_A_VALUE = 3
# People's names and their remarks may tell rows apart, but nothing carries over from them to other people.
PERSONAL_NAME = re.compile(
    r"^((first|last|full|given|family|sur|user|customer|client|patient|employee|student)[\W_]?)?name$"
    r"|e-?mail$|phone$|comments?$|notes?$|remarks?$|姓名",
    re.IGNORECASE,
)
MOST_WORDS = 4
FOLDS = 5
ENOUGH_ROWS = 20_000
MOST_CLASSES = 20
# Each value's mean is drawn towards the mean of all by this many rows.
PRIOR_ROWS = 2
# A split among hundreds of values fits noise easily, so the column must be worth that risk, and clearly.
LEAST_SHARE_EXPLAINED = 0.05
LEAST_STANDARD_ERRORS = 3


def is_thin(column: Column) -> bool:
    """For a column that has too many values to be used on sight: whether it deserves a trial."""
    if len(column.values) - column.missing < LEAST_ROWS_A_VALUE * column.distinct:
        return False
    words = np.mean([len(level.split()) for level in column.field.levels[:1000]])
    return bool(words <= MOST_WORDS) and not PERSONAL_NAME.search(column.name)


def _outcomes(target: Column, training_rows: Ints) -> list[Floats]:
    """The target as numbers: itself, or 0 and 1 for each of the commonest classes."""
    if not target.field.categorical:
        values = as_floats(target.values)
        return [values / (np.abs(values[training_rows]).max() or 1)]
    commonest = np.argsort(-np.bincount(target.values[training_rows]), kind="stable")[:MOST_CLASSES]
    return [(target.values == code).astype(np.float64) for code in commonest]


def _losses(column: Column, outcomes: list[Floats], fold: Fold) -> Floats:
    """Each validation row's squared error under the mean of all, and under the mean of its own value."""
    training, validation = fold
    codes = column.values[training.rows]
    sizes = np.bincount(codes, training.counts, column.distinct)
    losses = np.zeros((2, len(validation.rows)))
    for outcome in outcomes:
        sums = np.bincount(codes, training.counts * outcome[training.rows], column.distinct)
        mean = sums.sum() / sizes.sum()
        means = (sums + PRIOR_ROWS * mean) / (sizes + PRIOR_ROWS)
        truth = outcome[validation.rows]
        losses += [(truth - mean) ** 2, (truth - means[column.values[validation.rows]]) ** 2]
    return losses


def predicts(column: Column, dataset: Dataset, training: Cases, seed: int) -> bool:
    """Whether the column's values tell the target of rows held out from `training`. No other row has a say."""
    outcomes = _outcomes(dataset.target, training.rows)
    losses = np.empty((2, 0))
    counts = np.empty(0)
    for fold in deal(dataset, training.where(~blanks(column.values[training.rows])), FOLDS, seed):
        losses = np.hstack([losses, _losses(column, outcomes, fold)])
        counts = np.append(counts, fold.validation.counts)
        if len(counts) >= ENOUGH_ROWS:
            break
    if not len(counts):
        return False
    without, with_column = losses
    gains = without - with_column
    gain = np.average(gains, weights=counts)
    standard_error = np.sqrt(np.average((gains - gain) ** 2, weights=counts) / counts.sum())
    worthwhile = LEAST_SHARE_EXPLAINED * np.average(without, weights=counts)
    return bool(gain > max(worthwhile, LEAST_STANDARD_ERRORS * standard_error))


def thin_text_note(column: Column) -> Note:
    return Note(
        f"{column.name} has {column.distinct:,} values with few rows each. It is used, because it predicts rows ",
        "held out from training",
        code="thin-text-used",
        overruled_by=Setting("ignore"),
    )


def failed_trial_words(columns: Sequence[Column]) -> str:
    named = listing([f"{column.name} ({column.distinct:,} values)" for column in columns], 4)
    return f"There are too few rows for each value of {named}, and a trial on held-out rows showed no clear gain."
