"""The record of how the training rows fell in each used column."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...analysis.distributions import Bins, Distribution
from ...data.columns import Field
from ...models.model import Model


def distribution_records(distributions: Mapping[int, Distribution] | None) -> list[dict[str, Any]] | None:
    if distributions is None:
        return None
    return [
        {"feature": feature, **vars(each.bins), "rows": [int(rows) for rows in each.rows]}
        for feature, each in distributions.items()
    ]


def _distribution(record: Mapping[str, Any], field: Field) -> Distribution:
    bins = Bins(tuple(map(float, record["edges"])), tuple(map(int, record["levels"])))
    rows = tuple(map(float, record["rows"]))
    edges_ascend = all(map(math.isfinite, bins.edges)) and list(bins.edges) == sorted(set(bins.edges))
    levels_exist = all(0 <= code < len(field.levels) for code in bins.levels)
    if not edges_ascend or not levels_exist or (field.categorical and bins.edges):
        raise ValueError(f"the bins of '{field.name}' do not suit it")
    if len(rows) != len(bins) + 1 or not all(0 <= each < math.inf for each in rows) or not any(rows):
        raise ValueError(f"the counts of '{field.name}' do not suit its bins")
    return Distribution(bins, rows)


def read_distributions(records: Sequence[Mapping[str, Any]] | None, model: Model) -> dict[int, Distribution] | None:
    """Older files did not keep them, and they are then unknown."""
    if records is None:
        return None
    if [record["feature"] for record in records] != model.used:
        raise ValueError("its distributions are not those of the columns that it uses")
    return {
        feature: _distribution(record, model.schema.features[feature])
        for feature, record in zip(model.used, records, strict=True)
    }
