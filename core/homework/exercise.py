"""An exercise: a small table, the tree that it grows, and a new row to send down it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..analysis.gains import GainTable
from ..base.errors import TreelabError, counted, listing
from ..base.notes import Setting
from ..data.columns import Column
from ..data.dataset import Dataset
from ..growing.grower import bare_root
from ..growing.training_set import TrainingSet
from ..models.single_tree import fit_tree
from ..pruning.record import Method
from ..settings.algorithms import Selection
from ..settings.model_settings import Settings
from ..tree.routing import Rows, Visits, predictions, visits
from ..tree.tree import Tree
from .new_row import new_row
from .pruning import method_asked, unroutable_rows

# The largest table that is set as it stands.
MOST_ROWS = 40
MOST_FEATURES = 10


@dataclass(frozen=True, eq=False)
class Exercise:
    training_set: TrainingSet
    # Counted from 1. None for a table that is set as it stands.
    variant: int | None = None
    # What the last question asks for, by the dataset's validation rows. All the others are about the unpruned tree.
    pruning: Method | None = None

    @cached_property
    def tree(self) -> Tree:
        tree, _ = fit_tree(self.training_set)
        return tree

    @cached_property
    def root_gains(self) -> GainTable:
        return GainTable(self.training_set, self.training_set.everything, bare_root(self.training_set).root)

    @cached_property
    def new_row(self) -> list[Column]:
        """Each feature's one cell."""
        generator = np.random.default_rng([self.training_set.settings.seed, self.variant or 0])
        return new_row(self.training_set.dataset, generator)

    @property
    def new_row_leaves(self) -> Visits:
        return visits(self.tree, Rows.of([self.tree], self.new_row, 1))

    @property
    def new_row_answer(self) -> float:
        """The class's code, or the value."""
        return float(predictions(self.tree, Rows.of([self.tree], self.new_row, 1))[0])


def by_hand(settings: Settings, regression: bool) -> Settings:
    """The settings that a student follows: the tree is grown whole, and nothing is left to chance."""
    by_chance = [
        (settings.method.selection is Selection.CHANCE, Setting("algorithm", settings.algorithm)),
        (settings.splitter == "random", Setting("splitter", "random")),
        (settings.max_features is not None, Setting("max_features")),
        (settings.forest is not None, Setting("forest")),
    ]
    for is_given, setting in by_chance:
        if is_given:
            raise TreelabError(setting, " draws at random, so no student could reach the key.", code="not-by-hand")
    if settings.missing == "surrogate":
        raise TreelabError(
            Setting("missing", "surrogate"),
            " is too long to work by hand. Choose another rule for blanks.",
            code="not-by-hand",
        )
    if settings.monotone:
        raise TreelabError(Setting("monotone"), " is too long to work by hand.", code="not-by-hand")
    if settings.class_weight is not None:
        raise TreelabError(
            "A sheet cannot show ",
            Setting("class_weight"),
            ". Put the weights in a column, and name it with ",
            Setting("weight"),
            ".",
            code="not-by-hand",
        )
    for name, value in (("cost", settings.cost), ("threshold", settings.threshold)):
        if value is not None:
            text = "On a sheet, a leaf predicts its commonest class. Leave out "
            raise TreelabError(text, Setting(name), ".", code="not-by-hand")
    if settings.prune == Method.EARLY and settings.max_leaf_nodes:
        raise TreelabError(
            "A sheet cannot set ",
            Setting("max_leaf_nodes"),
            " together with ",
            Setting("prune", "early"),
            ".",
            code="not-by-hand",
        )
    settings.resolved(regression)
    return replace(settings, prune="none")


def require_something_to_learn(dataset: Dataset) -> None:
    if dataset.target.distinct < 2:
        raise TreelabError(
            f"Every row has the same '{dataset.target.name}', so there is no tree to grow. Choose another ",
            Setting("target"),
            ".",
            code="no-exercise",
        )


def _check_validation(dataset: Dataset, pruning: Method | None) -> None:
    validation = dataset.validation
    if validation is None:
        if pruning:
            text = "The sheet has to show the rows to prune by. Name them with "
            raise TreelabError(text, Setting("validation_rows"), " or ", Setting("validation"), ".", code="no-exercise")
    elif pruning is None:
        early, late = Setting("prune", "early"), Setting("prune", "reduced-error")
        raise TreelabError("The validation rows need ", early, " or ", late, ".", code="no-exercise")
    elif len(validation) > MOST_ROWS:
        text = f"There are {len(validation):,} validation rows, and a sheet takes up to {MOST_ROWS}."
        raise TreelabError(text, code="too-large-by-hand")
    elif numbers := unroutable_rows(dataset, validation):
        raise TreelabError(
            "A sheet's validation rows may have no blank, and no category that the other rows lack. "
            f"These do: {listing(numbers)}.",
            code="not-by-hand",
        )


def as_it_stands(dataset: Dataset, settings: Settings) -> Exercise:
    """The exercise on the whole table."""
    require_something_to_learn(dataset)
    if len(dataset) > MOST_ROWS or len(dataset.features) > MOST_FEATURES:
        raise TreelabError(
            f"The table has {counted(len(dataset), 'row')} and {counted(len(dataset.features), 'feature')}, and a "
            f"sheet takes up to {MOST_ROWS} and {MOST_FEATURES}. ",
            Setting("variants", 1),
            " draws a small table from it.",
            code="too-large-by-hand",
        )
    pruning = method_asked(settings)
    _check_validation(dataset, pruning)
    return Exercise(TrainingSet(dataset, by_hand(settings, dataset.schema.regression)), pruning=pruning)
