"""The estimators' parameters, and the settings that they stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

from ..base.options import declared, is_whole, updated
from ..io.formats.frames import cell_text
from ..io.options import ColumnOptions
from ..settings.model_settings import Settings, TreeSettings
from .inputs import orders_as_text

COLUMN_LISTS = ("features", "ignore", "categorical")
ROW_ROLES = ("exposure", "count", "group", "time")


def _mistake_by_name(mistake: Any) -> str | tuple[str, ...]:
    """A class, or a pair of them, as it stands in y."""
    if isinstance(mistake, tuple):
        return tuple(str(cell_text(label)) for label in mistake)
    return str(cell_text(mistake))


@dataclass(kw_only=True, eq=False, repr=False)
class Parameters(TreeSettings, BaseEstimator):  # type: ignore[misc]
    # A class as it stands in y, where the settings hold its name.
    event: Any = None
    features: Sequence[str] | None = None
    ignore: Sequence[str] | None = None
    categorical: Sequence[str] | None = None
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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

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

    def _column_options(self) -> ColumnOptions:
        values = {option: getattr(self, option) for option in ROW_ROLES}
        values["ordinal"] = orders_as_text(self.ordinal)
        for option in COLUMN_LISTS:
            if (names := getattr(self, option)) is not None:
                values[option] = [names] if isinstance(names, str) else list(names)
        return updated(ColumnOptions(), values)
