"""What a model file holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from ...analysis.distributions import Distribution, distributions_of
from ...data.dataset import Schema
from ...io.cells import names_by_place
from ...io.frame_table import FrameTable
from ...io.sources import STANDARD_INPUT, Origin
from ...io.table import Table
from ...io.trained import Trained
from ...models.model import Model
from ...settings.choices import Choices
from ..experiment import Experiment

Label = str | int | float | bool


class LabelType(StrEnum):
    """What the classes are to a program. Inside treelab they are always text."""

    TEXT = "text"
    WHOLE = "whole"
    FLOAT = "float"
    BOOLEAN = "boolean"

    @classmethod
    def as_written(cls, schema: Schema) -> "LabelType":
        """For classes that came from a file, where only their spelling tells."""
        return cls.WHOLE if all(isinstance(label, int) for label in schema.labels) else cls.TEXT

    @classmethod
    def of(cls, labels: Sequence[object]) -> "LabelType":
        """For classes that came from Python."""
        # To Python a bool is an int too, so it is asked about first.
        for kind, label_type in ((bool, cls.BOOLEAN), (int, cls.WHOLE), (float, cls.FLOAT)):
            if all(isinstance(label, kind) for label in labels):
                return label_type
        return cls.TEXT

    def suits(self, classes: Sequence[str]) -> bool:
        """Whether each class is a value of this type, and no two are the same value."""
        try:
            return len(set(map(self.label, classes))) == len(classes)
        except ValueError:
            return False

    def label(self, name: str) -> Label:
        """Raises ValueError if the class's name is not of this type."""
        if self is LabelType.WHOLE:
            return int(name)
        if self is LabelType.FLOAT:
            return float(name)
        if self is LabelType.BOOLEAN:
            if name.casefold() not in ("true", "false"):
                raise ValueError(f"the class '{name}' is neither true nor false")
            return name.casefold() == "true"
        return name


@dataclass(frozen=True, eq=False)
class Saved:
    """A model, and what is needed to go on working on it."""

    model: Model
    choices: Choices
    origin: Origin | None = None
    # The training table's count of columns, if it had no header; else 0.
    nameless_width: int = 0
    # None leaves it to how the classes are written. A classifier that was loaded always has one.
    label_type: LabelType | None = None
    # All the columns that an estimator was fitted on, used or not, in their order. None if no estimator made the model.
    inputs: tuple[str, ...] | None = None
    # The inputs as a frame spelt them, if that differs: a table's names are trimmed and made distinct.
    frame_names: tuple[str, ...] | None = None
    # The engine that ran the training query, if there was one.
    query_dialect: str | None = None
    # How the training rows fell in each used feature. None if that is unknown.
    distributions: Mapping[int, Distribution] | None = None
    # Of the test file as it was when the model was saved. None if there is none, or if that is unknown.
    test_sha256: str | None = None

    @classmethod
    def of(cls, model: Model, experiment: Experiment) -> "Saved":
        origin = experiment.table.origin
        if origin and origin.path == STANDARD_INPUT:
            origin = None
        choices = replace(experiment.choices, settings=model.settings)
        table = experiment.table
        saved = cls(model, choices, origin, table.nameless_width, query_dialect=table.sheet.query_dialect)
        saved = replace(saved, distributions=distributions_of(model, experiment.train))
        if experiment.test_origin:
            saved = replace(saved, test_sha256=experiment.test_origin.sha256)
        if isinstance(experiment.table, ReopenedTable):
            return saved._called_like(experiment.table.saved)
        if isinstance(table, FrameTable):
            return saved.called_like_frame(table)
        return saved

    def called_like_frame(self, table: FrameTable) -> "Saved":
        """With the frame's other columns as the inputs, and its type of labels, where those fit."""
        schema = self.model.schema
        saved = self
        if (labels := table.labels_of(schema.target)) is not None:
            label_type = LabelType.of(labels.tolist())
            saved = replace(saved, label_type=label_type if label_type.suits(schema.classes) else LabelType.TEXT)
        inputs = tuple(name for name in table.sheet.names if name != schema.target.name)
        if {field.name for field in schema.features} <= set(inputs):
            saved = replace(saved, inputs=inputs, frame_names=table.own_spellings(inputs))
        return saved

    def _called_like(self, earlier: "Saved") -> "Saved":
        """With the inputs and the type of labels that programs knew the earlier model by, where those still fit."""
        schema = self.model.schema
        if schema.target.name != earlier.model.schema.target.name:
            return self
        saved = self
        if earlier.label_type and not schema.regression and earlier.label_type.suits(schema.classes):
            saved = replace(saved, label_type=earlier.label_type)
        if earlier.inputs and {field.name for field in schema.features} <= set(earlier.inputs):
            saved = replace(saved, inputs=earlier.inputs, frame_names=earlier.frame_names)
        return saved

    @property
    def files(self) -> list[Path]:
        """Those that the model was trained, pruned or tested on, which nothing may write over."""
        return self.choices.files_with(self.origin)

    @property
    def trained(self) -> Trained:
        names = [field.name for field in self.model.schema.features]
        unused = set(names) - {names[feature] for feature in self.model.used}
        numeric = self.choices.columns.numeric
        return Trained(self.choices.reading, names, self.nameless_width, self.query_dialect, numeric, unused)

    @property
    def input_names(self) -> Sequence[str]:
        """The name of each column of an array to predict."""
        schema = self.model.schema
        if self.inputs is not None:
            return self.inputs
        if self.nameless_width:
            # An array has the training table's columns, less the target.
            return [name for name in names_by_place(self.nameless_width) if name != schema.target.name]
        return [field.name for field in schema.features]

    @property
    def resolved_label_type(self) -> LabelType:
        return self.label_type or LabelType.as_written(self.model.schema)

    @property
    def labels(self) -> Sequence[Label]:
        """The classes, as the values that they were in training."""
        label_type = self.resolved_label_type
        return [label_type.label(name) for name in self.model.schema.classes]


class ReopenedTable(Table):
    """A saved model's table. It outlasts every change of settings, so it carries what no table of cells can tell."""

    saved: Saved
