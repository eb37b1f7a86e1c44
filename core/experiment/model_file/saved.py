"""What a model file holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from ...data.dataset import Schema
from ...io.sources import STANDARD_INPUT, Origin
from ...io.table import Trained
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

    @classmethod
    def of(cls, model: Model, experiment: Experiment) -> "Saved":
        origin = experiment.table.origin
        if origin and origin.path == STANDARD_INPUT:
            origin = None
        choices = replace(experiment.choices, settings=model.settings)
        return cls(model, choices, origin, experiment.table.nameless_width)

    @property
    def trained(self) -> Trained:
        return Trained(self.choices.reading, [field.name for field in self.model.schema.features], self.nameless_width)

    @property
    def resolved_label_type(self) -> LabelType:
        return self.label_type or LabelType.as_written(self.model.schema)

    @property
    def labels(self) -> Sequence[Label]:
        """The classes, as the values that they were in training."""
        label_type = self.resolved_label_type
        return [label_type.label(name) for name in self.model.schema.classes]
