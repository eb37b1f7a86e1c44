"""Everything that the user has chosen, from how the file is read to how the tree is scored."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..base.errors import TreelabError
from ..base.notes import Setting
from ..base.options import Domain, count_or_share, declared, is_number, is_whole, option, updated, whole
from ..io.column_names import Names
from ..io.options import ColumnOptions, ReadOptions
from ..io.sources import Origin
from .model_settings import Settings
from .monotone import by_exact_names
from .row_numbers import ROW_NUMBERS

TEST_SIZE = Domain(
    "a share between 0 and 1, or a count of rows",
    lambda v: v >= 1 if is_whole(v) else is_number(v) and 0 < v < 1,
    count_or_share,
    "F",
)
FILE = Domain("a file's path", lambda v: isinstance(v, str), metavar="FILE")


@dataclass(frozen=True, kw_only=True)
class Scoring:
    test_size: float | None = option(
        None,
        TEST_SIZE,
        "Scoring",
        "Hold out this share of the rows, and score on it.",
        label="Held-out share",
        unset="none",
    )
    test: str | None = option(None, FILE, "Scoring", "Score on this file's rows.", label="Test file", unset="none")
    validation: str | None = option(
        None,
        FILE,
        "Pruning",
        "Early and reduced-error pruning judge by this file's rows.",
        label="Validation file",
        unset="none",
    )
    validation_rows: str | None = option(
        None,
        ROW_NUMBERS,
        "Pruning",
        "Early and reduced-error pruning judge by these rows, which are not trained on.",
        label="Validation rows",
        unset="a random third",
    )
    cv: int | None = option(
        None, whole(2), "Scoring", "Cross-validate with this many folds.", label="Cross-validation folds", unset="none"
    )


# The ways to give the rows to score on.
HOLD_OUTS = ("test", "test_size", "test_where")
# The options that name a file.
FILE_OPTIONS = ("test", "validation")
OPTIONS = {each.name: each for record in (ReadOptions, ColumnOptions, Settings, Scoring) for each in declared(record)}


def with_implied(settings: Settings, columns: ColumnOptions) -> Settings:
    """An exposure implies Poisson deviance, unless another criterion is named."""
    if columns.exposure is None or settings.criterion is not None:
        return settings
    return replace(settings, criterion="poisson")


@dataclass(frozen=True)
class Choices:
    reading: ReadOptions = field(default_factory=ReadOptions)
    columns: ColumnOptions = field(default_factory=ColumnOptions)
    settings: Settings = field(default_factory=Settings)
    scoring: Scoring = field(default_factory=Scoring)

    def files_with(self, origin: Origin | None) -> list[Path]:
        """The table's own file, and those that options name."""
        values = self.values
        named = [Path(values[name]) for name in FILE_OPTIONS if values[name]]
        return [origin.path, *named] if origin else named

    def changed(self, values: Mapping[str, Any]) -> "Choices":
        scoring = updated(self.scoring, values)
        in_force = self.values | dict(values)
        given = [Setting(name) for name in HOLD_OUTS if in_force[name]]
        if len(given) > 1:
            raise TreelabError(given[0], " and ", given[1], " each give the rows to score on; give one.")
        if scoring.validation and scoring.validation_rows:
            text = " each give the rows to prune by; give one."
            raise TreelabError(Setting("validation"), " and ", Setting("validation_rows"), text)
        columns = updated(self.columns, values)
        settings = with_implied(updated(self.settings, values), columns)
        return Choices(updated(self.reading, values), columns, settings, scoring)

    def without_classes(self) -> "Choices":
        """For another target: without the settings that speak of this one's classes."""
        dropped = ["event", "cost", "threshold", "monotone"]
        if isinstance(self.settings.class_weight, Mapping):
            dropped.append("class_weight")
        return self.changed(dict.fromkeys(dropped))

    def with_exact_names(self, names: Names) -> "Choices":
        """With the constrained columns spelled as the table spells them."""
        return self.changed({"monotone": by_exact_names(self.settings.monotone, names)})

    @property
    def values(self) -> dict[str, Any]:
        records = (self.reading, self.columns, self.settings, self.scoring)
        return {each.name: getattr(record, each.name) for record in records for each in declared(record)}

    @property
    def given(self) -> dict[str, Any]:
        """The values that are not the defaults."""
        return {name: value for name, value in self.values.items() if value != OPTIONS[name].default}
