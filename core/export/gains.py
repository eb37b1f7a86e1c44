"""A node's gain table as plain records, for JSON and for DataFrames."""

from typing import Any

from ..analysis.gains import GainTable
from ..criteria.entropy import ENTROPY
from ..criteria.gini import GINI
from ..explain.candidate_table import CandidateTable
from ..explain.labels import Words
from ..explain.reasons import why_feature
from .nodes import split_record


def impurities_of(table: GainTable) -> dict[str, float]:
    own = table.training_set.criterion
    impurities = {own.name: table.impurity}
    if not own.regression:
        impurities |= {each.name: table.impurity_by(each) for each in (ENTROPY, GINI)}
    return impurities


def gain_record(words: Words, table: GainTable) -> dict[str, Any]:
    schema = table.training_set.schema
    candidates = []
    for feature in table.ranked():
        split = table.split(feature)
        record = split_record(schema, split) if split else {"feature": schema.features[feature].name, "threshold": None}
        record |= dict.fromkeys(("gain", "gain_ratio", "gini_decrease"))
        record |= {key: float(measure.values[feature]) for key, measure in table.measures.items()}
        record["split"] = words.split(split) if split else None
        record["reason"] = why_feature(words, table, feature).worded(words.naming)
        candidates.append(record)
    chosen = None if table.winner is None else schema.features[table.winner].name
    return (
        {"rows": table.size, "entropy": None, "gini": None}
        | impurities_of(table)
        | {"chosen": chosen, "candidates": candidates}
    )


def candidate_records(words: Words, listed: CandidateTable) -> list[dict[str, Any]]:
    records = []
    for row in range(len(listed)):
        candidate = listed[row]
        figures = {
            "split": words.split(candidate.split),
            "after": candidate.after,
            "decrease": candidate.gain,
            "best": candidate.is_best,
            "ruled_out": candidate.is_ruled_out,
        }
        records.append(split_record(words.schema, candidate.split) | figures)
    return records
