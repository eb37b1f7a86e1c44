"""The estimators' parameters, and the settings that they stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pandas.api.types import is_list_like
from sklearn.utils import check_random_state

from ..base.options import declared, is_whole, updated
from ..io.formats.frames import cell_text
from ..io.options import ColumnOptions, ReadOptions
from ..settings.model_settings import Settings, TreeSettings
from .inputs import orders_as_text

COLUMN_LISTS = ("features", "ignore", "categorical", "numeric")
ROW_ROLES = ("exposure", "count", "group", "time")
# The reading options that bear on a frame's cells. The others concern a file's layout.
WORD_LISTS = ("na_values", "not_na")
CELL_OPTIONS = (*WORD_LISTS, "keep_case", "decimal", "dayfirst", "first_year")


def cell_parameters(reading: ReadOptions) -> dict[str, Any]:
    """The parameters that read cells as these options do."""
    values = {option: getattr(reading, option) for option in CELL_OPTIONS}
    return values | {option: list(values[option]) or None for option in WORD_LISTS}


def _as_words(given: Any) -> list[str]:
    """One value or several, each as it stands in X."""
    if given is None:
        return []
    values = given if is_list_like(given) else [given]
    return [str(cell_text(value)) for value in values]


def _mistake_by_name(mistake: Any) -> str | tuple[str, ...]:
    """A class, or a pair of them, as it stands in y."""
    if isinstance(mistake, tuple):
        return tuple(str(cell_text(label)) for label in mistake)
    return str(cell_text(mistake))


# No dataclass here inherits from scikit-learn, which has no types: mypy would then let it take any keyword.
@dataclass(kw_only=True, eq=False, repr=False)
class Parameters(TreeSettings):
    # A class as it stands in y, where the settings hold its name.
    event: Any = None
    features: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    categorical: Sequence[str] | None = None
    numeric: Sequence[str] | None = None
    # How X's cells are read, in `fit` and at prediction: the command line's reading options of the same names.
    na_values: Sequence[str | float] | None = None
    not_na: Sequence[str] | None = None
    keep_case: bool = False
    decimal: str | None = None
    dayfirst: bool | None = None
    first_year: int | None = None
    # For each column of ordered categories, its levels from the lowest to the highest.
    ordinal: Mapping[str, Sequence[Any]] | None = None
    # The column of X that y was counted over. `predict` then gives a rate for each unit of it.
    exposure: str | None = None
    count: str | None = None
    group: str | None = None
    time: str | None = None
    # The rows of X, counted from 1, that early and reduced-error pruning judge by, such as "4,5,8-11".
    validation_rows: str | None = None
    # As in scikit-learn: 1, 0 or -1 for each column of X, for the value or for the share of the second class.
    monotonic_cst: Any = None
    # The folds that choose the pruning strength, in any form that scikit-learn takes.
    cv: Any = None
    random_state: Any = 0
    n_jobs: int | None = None

    def _event_name(self) -> str | None:
        return None if self.event is None else str(cell_text(self.event))

    def _settings(self) -> Settings:
        seed = self.random_state
        if not is_whole(seed):
            seed = check_random_state(seed).randint(2**31)
        values = {each.name: getattr(self, each.name) for each in declared(TreeSettings)}
        if isinstance(self.class_weight, Mapping):
            values["class_weight"] = {cell_text(name): weight for name, weight in self.class_weight.items()}
        if isinstance(self.cost, Mapping):
            values["cost"] = {_mistake_by_name(mistake): cost for mistake, cost in self.cost.items()}
        values["event"] = self._event_name()
        return updated(
            Settings(), values | {"seed": int(seed), "jobs": self.n_jobs, "forest": getattr(self, "n_estimators", None)}
        )

    def _read_options(self) -> ReadOptions:
        values = {option: getattr(self, option) for option in CELL_OPTIONS}
        return updated(ReadOptions(), values | {option: _as_words(values[option]) for option in WORD_LISTS})

    def _column_options(self) -> ColumnOptions:
        values = {option: getattr(self, option) for option in ROW_ROLES}
        values["ordinal"] = orders_as_text(self.ordinal)
        for option in COLUMN_LISTS:
            if (names := getattr(self, option)) is not None:
                values[option] = [names] if isinstance(names, str) else list(names)
        return updated(ColumnOptions(), values)


@dataclass(eq=False, repr=False)
class ForestParameters(Parameters):
    n_estimators: int = 100
