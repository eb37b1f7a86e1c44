"""A table under the user's choices: its training rows, and the rows held out to score on."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..base.errors import TreelabError, counted
from ..data.dataset import Dataset, Schema
from ..growing.training_set import TrainingSet
from ..io.roles import Roles, assign_roles
from ..io.sources import Source
from ..io.table import Table, Trained
from ..settings.choices import Choices
from ..settings.model_settings import Settings
from .folds import hold_out


def labelled_like(table: Table, schema: Schema, weight: str | None = None) -> tuple[Dataset, list[str]]:
    """Another table's rows that have a target, read as the training rows were; and the notes on them."""
    features, target = table.like(schema.features), table.target_like(schema.target)
    if target.missing == len(table):
        raise TreelabError(f"The target '{target.name}' is blank in every row of {table.name}.")
    weights = None if weight is None else table.names.get(weight)
    notes = table.notes([*features, target])
    notes += [f"{counted(target.missing, 'row')} with a blank {target.name} left out"] * bool(target.missing)
    dataset = Dataset.of(features, target, None if weights is None else table.column(weights)).labelled()
    return dataset, [f"{table.name}: {note}" for note in notes]


@dataclass(frozen=True, eq=False)
class Experiment:
    choices: Choices
    roles: Roles
    train: Dataset
    test: Dataset | None
    notes: list[str]

    @classmethod
    def open(cls, path: Path, choices: Choices) -> "Experiment":
        return cls.of(assign_roles(Table.read(Source.open(path), choices.reading), choices.columns), choices)

    @classmethod
    def of(cls, roles: Roles, choices: Choices) -> "Experiment":
        train, test, notes, scoring = roles.dataset, None, roles.notes, choices.scoring
        if scoring.test_size:
            kept, held, remarks = hold_out(train, scoring.test_size, choices.settings.seed)
            train, test, notes = train.take(kept).checked(), train.take(held), notes + remarks
        elif scoring.test:
            trained = Trained(choices.reading, [column.name for column in train.features], roles.table.nameless_width)
            table = Table.like_training(Path(scoring.test), trained)
            test, remarks = labelled_like(table, train.schema, choices.columns.weight)
            notes = notes + remarks
        return cls(choices, roles, train, test, notes)

    @property
    def table(self) -> Table:
        return self.roles.table

    @property
    def inputs(self) -> list[Path]:
        """The files that were read, which nothing may write over."""
        origin, test = self.table.origin, self.choices.scoring.test
        return ([origin.path] if origin else []) + ([Path(test)] if test else [])

    def forest_settings(self, trees: int = 100) -> Settings:
        """The settings for a forest beside the single tree."""
        settings = self.choices.settings
        return replace(settings, forest=settings.forest or trees, prune="auto", ccp_alpha=None, cp=None)

    @cached_property
    def training_set(self) -> TrainingSet:
        """The single tree's problem, whether or not a forest is asked for too."""
        return TrainingSet(self.train, replace(self.choices.settings, forest=None))
