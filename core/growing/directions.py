"""From the monotone constraints that the user named to the direction that the search keeps for each feature."""

import numpy as np

from ..base.arrays import Ints
from ..base.errors import TreelabError, listing
from ..base.notes import Setting
from ..data.dataset import Dataset
from ..settings.deciding import turn_for_event
from ..settings.model_settings import Settings
from ..settings.monotone import SIGNS


def _turn(dataset: Dataset, settings: Settings) -> int:
    """The search goes by the second class's share, which falls as the first one's rises."""
    classes = dataset.schema.classes
    if dataset.schema.regression:
        return 1
    if len(classes) > 2:
        why = f" needs a number or two classes to predict, and there are {len(classes):,}: {listing(classes)}."
        raise TreelabError(Setting("monotone"), why, code="clash")
    if len(classes) < 2:
        return 0
    return turn_for_event(settings, dataset)


def feature_directions(dataset: Dataset, settings: Settings, levels: Ints) -> Ints:
    """`levels` is 0 for each feature that the search cuts like a number."""
    directions = np.zeros(len(levels), np.int64)
    if not settings.monotone:
        return directions
    turn = _turn(dataset, settings)
    for feature, field in enumerate(dataset.schema.features):
        if field.name not in settings.monotone:
            continue
        if levels[feature]:
            why = f": the categories of {field.name} are in no order. Give them one with "
            raise TreelabError(Setting("monotone"), why, Setting("ordinal"), ".", code="clash")
        directions[feature] = turn * SIGNS[settings.monotone[field.name]]
    return directions
