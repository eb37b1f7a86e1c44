"""The changes of choices that the keys on a column stand for."""

from collections.abc import Iterable
from typing import Any

from ..base.errors import TreelabError
from ..data.columns import ColumnKind
from ..experiment.experiment import Experiment


def _without(experiment: Experiment, names: Iterable[str], index: int) -> tuple[str, ...]:
    found = experiment.table.names.find_all(tuple(names))
    return tuple(experiment.table.sheet.names[other] for other in found if other != index)


def as_target(experiment: Experiment, index: int) -> dict[str, Any]:
    options, names = experiment.choices.columns, experiment.table.names
    row_roles = {"weight": options.weight, "count": options.count, "group": options.group, "time": options.time}
    freed = {option: None for option, name in row_roles.items() if name and names.get(name) == index}
    return freed | {
        # It belongs to the counts that were the target.
        "exposure": options.exposure if index == experiment.roles.target else None,
        "target": experiment.table.sheet.names[index],
        "task": None,
        "features": _without(experiment, options.features, index),
        "ignore": _without(experiment, options.ignore, index),
    }


def toggled(experiment: Experiment, index: int) -> dict[str, Any]:
    """Turn a feature off, or bring a column in."""
    roles, options, names = experiment.roles, experiment.choices.columns, experiment.table.sheet.names
    if roles.by_column[index].bars_a_feature:
        raise TreelabError(f"'{names[index]}' is the {roles.by_column[index].note}, so it cannot be a feature.")
    if roles.features == [index]:
        raise TreelabError("A tree needs at least one feature.")
    # Named, so that the guess at the target cannot move when a column drops out.
    target = {"target": names[roles.target]}
    if index in roles.features and not roles.options.features:
        return target | {"ignore": (*options.ignore, names[index])}
    features = [each for each in roles.features if each != index]
    if index not in roles.features:
        in_table_order = features == sorted(features)
        features = sorted([*features, index]) if in_table_order else [*features, index]
    return target | {"features": tuple(names[each] for each in features), "ignore": ()}


def retyped(experiment: Experiment, index: int) -> dict[str, Any]:
    """Switch a column between number and category, or take its order away; for the target, switch the task."""
    roles, options, name = experiment.roles, experiment.choices.columns, experiment.table.sheet.names[index]
    values: dict[str, Any] = {"target": experiment.table.sheet.names[roles.target]}
    if index == roles.target and roles.as_read[index].field.kind is ColumnKind.NUMERIC:
        return values | {"task": "classification" if roles.regression else "regression"}
    values["categorical"] = _without(experiment, options.categorical, index)
    values["numeric"] = _without(experiment, options.numeric, index)
    if roles.as_read[index].field.ordered:
        orders = options.ordinal or {}
        kept = {other: order for other, order in orders.items() if experiment.table.names.get(other) != index}
        values["ordinal"] = kept or None
        values["categorical"] += (name,)
    elif not roles.as_read[index].field.categorical:
        values["categorical"] += (name,)
    elif experiment.table.column(index).field.categorical:
        values["numeric"] += (name,)
    if index in roles.features:
        # As categories it might pass for free text, and be set aside.
        values["features"] = tuple(experiment.table.sheet.names[each] for each in roles.features)
    return values
