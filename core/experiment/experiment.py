"""A table under the user's choices: its training rows, and the rows held out to score on."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..base.errors import TreelabError
from ..base.notes import Note
from ..data.dataset import Dataset, Schema
from ..growing.training_set import TrainingSet
from ..io.roles import Roles, assign_roles, blank_target_note
from ..io.sources import Source
from ..io.table import Table, Trained
from ..settings.choices import Choices
from ..settings.model_settings import Settings
from .folds import hold_out


def labelled_like(table: Table, schema: Schema, weight: str | None = None) -> tuple[Dataset, list[Note]]:
    """Another table's rows that have a target, read as the training rows were; and the notes on them."""
    features = table.like(schema.features)
    target = table.target_like(schema.target)
    if target.missing == len(table):
        raise TreelabError(f"The target '{target.name}' is blank in every row of {table.name}.", code="blank-target")
    notes = [*table.notes([*features, target])]
    if target.missing:
        notes.append(blank_target_note(target))
    weight_index = None if weight is None else table.names.get(weight)
    weights = None if weight_index is None else table.column(weight_index)
    dataset = Dataset.of(features, target, weights).labelled()
    return dataset, [note.about(table.name) for note in notes]


@dataclass(frozen=True, eq=False)
class Experiment:
    choices: Choices
    roles: Roles
    train: Dataset
    test: Dataset | None
    notes: list[Note]

    @classmethod
    def open(cls, path: Path, choices: Choices) -> "Experiment":
        return cls.of(assign_roles(Table.read(Source.open(path), choices.reading), choices.columns), choices)

    @classmethod
    def of(cls, roles: Roles, choices: Choices) -> "Experiment":
        rows, scoring = roles.dataset, choices.scoring
        if scoring.test_size:
            kept, held, notes = hold_out(rows, scoring.test_size, choices.settings.seed)
            return cls(choices, roles, rows.take(kept).checked(), rows.take(held), [*roles.notes, *notes])
        if scoring.test:
            trained = Trained(choices.reading, [column.name for column in rows.features], roles.table.nameless_width)
            table = Table.like_training(Path(scoring.test), trained)
            test, notes = labelled_like(table, rows.schema, choices.columns.weight)
            return cls(choices, roles, rows, test, [*roles.notes, *notes])
        return cls(choices, roles, rows, None, [*roles.notes])

    @property
    def table(self) -> Table:
        return self.roles.table

    @property
    def inputs(self) -> list[Path]:
        """The files that were read, which nothing may write over."""
        paths = []
        if self.table.origin:
            paths.append(self.table.origin.path)
        if self.choices.scoring.test:
            paths.append(Path(self.choices.scoring.test))
        return paths

    def forest_settings(self, trees: int = 100) -> Settings:
        """The settings for a forest beside the single tree."""
        settings = self.choices.settings
        return replace(settings, forest=settings.forest or trees, prune="auto", ccp_alpha=None, cp=None)

    @cached_property
    def training_set(self) -> TrainingSet:
        """The single tree's training set, whether or not a forest is asked for too."""
        return TrainingSet(self.train, replace(self.choices.settings, forest=None))
