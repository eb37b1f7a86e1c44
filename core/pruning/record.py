"""How a tree was pruned, as a record. Programs go by its fields, and `str` gives it in words.

Model files hold the enums' values and the fields' names. A new field needs a default that is true of older trees.
"""

from dataclasses import dataclass
from enum import StrEnum


class Method(StrEnum):
    NONE = "none"
    COST_COMPLEXITY = "cost-complexity"
    EARLY = "early"
    PESSIMISTIC = "pessimistic"
    REDUCED_ERROR = "reduced-error"


class Scale(StrEnum):
    """What the price of a leaf is measured in."""

    ALPHA = "alpha"  # impurity for each unit of weight, as in scikit-learn
    CP = "cp"  # a share of the root's errors, as in rpart
    LOG_LOSS = "log-loss"  # bits for each unit of weight, whatever impurity grew the tree


class ChosenBy(StrEnum):
    USER = "user"
    CROSS_VALIDATION = "cross-validation"
    VALIDATION_FIFTH = "validation-fifth"


@dataclass(frozen=True)
class Strength:
    """The price of a leaf in cost-complexity pruning, and where it came from."""

    value: float
    scale: Scale = Scale.ALPHA
    chosen_by: ChosenBy = ChosenBy.USER
    folds: int | None = None

    @classmethod
    def validated(cls, value: float, folds: int) -> "Strength":
        if folds > 1:
            return cls(value, Scale.ALPHA, ChosenBy.CROSS_VALIDATION, folds)
        return cls(value, Scale.ALPHA, ChosenBy.VALIDATION_FIFTH)

    @property
    def validation(self) -> str:
        """What chose it, if the user did not."""
        if self.chosen_by is ChosenBy.CROSS_VALIDATION:
            return f"{self.folds}-fold cross-validation"
        return "a validation fifth of the training rows"

    def __str__(self) -> str:
        symbol = "cp" if self.scale is Scale.CP else "α"
        if self.chosen_by is ChosenBy.USER:
            return f"{symbol} = {self.value:g}"
        return f"{symbol} = {self.value:.3g} by {self.validation}"


@dataclass(frozen=True)
class PruningRecord:
    method: Method
    # False for a tree that was taken from the workbench before its last step.
    finished: bool = True
    strength: Strength | None = None
    confidence: float | None = None
    # How many training rows were kept from growing, to prune by.
    held_back_rows: int | None = None
    # How many rows the user named to prune by.
    named_rows: int | None = None
    # Whether the model is a forest, whose trees were pruned one by one.
    in_each_tree: bool = False
    # The second reason to keep a split: the strength, in log loss, at which the tree ranks or estimates best.
    ranking: float | None = None
    # Whether a strength was to be chosen by cross-validation, and there were too few rows for that.
    too_few_rows: bool = False

    def __str__(self) -> str:
        if not self.finished:
            return "not finished"
        if self.in_each_tree:
            return f"{self.method}, in each tree"
        if self.too_few_rows:
            return "none, as there are too few rows to cross-validate"
        words = [str(self.method)]
        if self.strength is not None:
            words.append(str(self.strength))
        if self.ranking is not None:
            words.append(f"sparing splits that rank at {self.ranking:.3g} bits")
        if self.confidence is not None:
            words.append(f"confidence {self.confidence:g}")
        if self.held_back_rows is not None:
            words.append(f"on {self.held_back_rows:,} training rows held back")
        if self.named_rows is not None:
            words.append(f"on {self.named_rows:,} validation rows")
        return ", ".join(words)


UNPRUNED = PruningRecord(Method.NONE)
TOO_FEW_ROWS = PruningRecord(Method.NONE, too_few_rows=True)
UNFINISHED = PruningRecord(Method.NONE, finished=False)
