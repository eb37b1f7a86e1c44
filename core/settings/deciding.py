"""From the settings that name classes to the `Decision` that a tree carries."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.errors import TreelabError, listing
from ..base.notes import Setting
from ..data.dataset import Dataset
from ..tree.decision import Decision
from .costs import by_mistake, cost_matrix, require_known_mistakes
from .model_settings import Settings


def rarer_class(counts: Sequence[float]) -> int:
    """The event, where there are two classes and none is named. Of two as common, it is the second."""
    return 0 if counts[0] < counts[-1] else len(counts) - 1


def event_name(settings: Settings, train: Dataset) -> str:
    classes = train.schema.classes
    if settings.event is not None:
        return settings.event
    if len(classes) > 2:
        text = f" is the share of one class, and there are {len(classes):,}: {listing(classes)}. Name one with "
        raise TreelabError(Setting("threshold"), text, Setting("event"), ".", code="needs-event")
    return classes[rarer_class(np.bincount(train.target.values, train.counts, len(classes)).tolist())]


def turn_for_event(settings: Settings, train: Dataset) -> int:
    """What takes a direction of the event's share to one of the second class's, and back: -1 if they differ."""
    classes = train.schema.classes
    return -1 if len(classes) == 2 and event_name(settings, train) != classes[1] else 1


def spelled_out(settings: Settings, train: Dataset) -> Settings:
    """The settings with what they mean on these rows, so that they mean the same on any part of them."""
    if train.schema.regression:
        return settings
    if settings.cost:
        settings = replace(settings, cost=by_mistake(settings.cost, train.schema.classes))
    if settings.threshold is not None or (settings.monotone and len(train.schema.classes) == 2):
        settings = replace(settings, event=event_name(settings, train))
    return settings


def require_decidable(settings: Settings, train: Dataset) -> None:
    """Refuses a cost of an unknown class, and a threshold with no event. Regression is for the settings to refuse."""
    if settings.cost and not train.schema.regression:
        require_known_mistakes(settings.cost, train.schema.classes)
    spelled_out(settings, train)


def decision_among(classes: Sequence[str], settings: Settings) -> Decision:
    """For settings that are spelled out. A fold that lacks the event never says it, and needs no threshold."""
    costs = cost_matrix(settings.cost, classes) if settings.cost else None
    if settings.threshold is None or settings.event not in classes:
        return Decision(costs)
    return Decision(costs, float(settings.threshold), classes.index(settings.event))


def decision_for(train: Dataset, settings: Settings) -> Decision:
    return decision_among(train.schema.classes, spelled_out(settings, train))
