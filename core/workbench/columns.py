"""The changes of choices that the keys on a column stand for."""

from collections.abc import Iterable
from typing import Any

from ..base.errors import TreelabError
from ..data.columns import ColumnKind
from ..experiment.experiment import Study


def _without(study: Study, names: Iterable[str], index: int) -> tuple[str, ...]:
    found = study.table.names.find_all(tuple(names))
    return tuple(study.table.sheet.names[other] for other in found if other != index)


def as_target(study: Study, index: int) -> dict[str, Any]:
    options = study.choices.columns
    return {
        "target": study.table.sheet.names[index],
        "task": None,
        "features": _without(study, options.features, index),
        "ignore": _without(study, options.ignore, index),
        "weight": None if index == study.roles.weight else options.weight,
    }


def toggled(study: Study, index: int) -> dict[str, Any]:
    """Turn a feature off, or bring a column in."""
    roles, options, names = study.roles, study.choices.columns, study.table.sheet.names
    if index in (roles.target, roles.weight):
        raise TreelabError(f"'{names[index]}' is the {roles.reasons[index]}, so it cannot be a feature.")
    if roles.features == [index]:
        raise TreelabError("A tree needs at least one feature.")
    # Named, so that the guess at the target cannot move when a column drops out.
    target = {"target": names[roles.target]}
    if index in roles.features and not options.features:
        return target | {"ignore": (*options.ignore, names[index])}
    return target | {"features": tuple(names[each] for each in sorted({*roles.features} ^ {index})), "ignore": ()}


def retyped(study: Study, index: int) -> dict[str, Any]:
    """Switch a column between number and category; for the target, switch the task."""
    roles, options, name = study.roles, study.choices.columns, study.table.sheet.names[index]
    values: dict[str, Any] = {"target": study.table.sheet.names[roles.target]}
    if index == roles.target and roles.as_read[index].field.kind is ColumnKind.NUMERIC:
        return values | {"task": "classification" if roles.regression else "regression"}
    values |= {kind: _without(study, getattr(options, kind), index) for kind in ("categorical", "numeric")}
    if not roles.as_read[index].field.categorical:
        values["categorical"] += (name,)
    elif study.table.column(index).field.categorical:
        values["numeric"] += (name,)
    if index in roles.features:
        # As categories it might pass for free text, and be set aside.
        values["features"] = tuple(study.table.sheet.names[each] for each in roles.features)
    return values
