"""The counts of a level: a tally for each value of each feature at each node.

A *pair* is one feature at one node, and a *run* is a pair's rows that share a key.
"""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, Ints
from .level import Level


@dataclass(frozen=True, eq=False)
class Runs:
    # For each pair that has a known value: its feature, its node, and where its runs stand.
    feature: Ints
    node: Ints
    first: Ints
    length: Ints
    blanks: Floats  # [statistic, pair]
    # For each run, by pair and then by key: the key, one of its rows, and its tally.
    key: Ints
    row: Ints
    tally: Floats  # [statistic, run]


def _openings(values: Ints) -> Ints:
    """Where each stretch of equal values begins."""
    opens = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=opens[1:])
    return np.flatnonzero(opens)


def count_runs(level: Level, features: Ints) -> Runs:
    """One sort groups the rows, each as a whole number made of its pair, its key and its place in the level."""
    row_count = len(level.rows)
    entries = level.data.ranks[features].take(level.rows, axis=1).astype(np.int64)
    # A blank's -1 becomes 0.
    entries += 1
    key_bits = int(entries.max()).bit_length()
    place_bits = row_count.bit_length()
    entries <<= place_bits
    entries += (level.node << key_bits + place_bits) + np.arange(row_count)
    entries.sort(axis=1)
    entries += (np.arange(len(features)) * len(level) << key_bits + place_bits)[:, None]

    places = entries.ravel() & (1 << place_bits) - 1
    pair_and_key = entries.ravel() >> place_bits
    openings = _openings(pair_and_key)
    run_of_entry = np.arange(len(openings)).repeat(np.diff(openings, append=len(places)))
    tally = level.tally(run_of_entry, len(openings), places)
    pair = pair_and_key[openings] >> key_bits
    key = (pair_and_key[openings] & (1 << key_bits) - 1) - 1

    blanks = np.zeros((len(tally), len(features) * len(level)))
    if (is_blank := key < 0).any():
        blanks[:, pair[is_blank]] = tally[:, is_blank]
        known = np.flatnonzero(~is_blank)
        tally = tally.take(known, axis=1)
        pair, key, openings = pair[known], key[known], openings[known]
    first = _openings(pair)
    feature_place, node = np.divmod(pair[first], len(level))
    return Runs(
        feature=features[feature_place],
        node=node,
        first=first,
        length=np.diff(first, append=len(pair)),
        blanks=blanks.take(pair[first], axis=1),
        key=key,
        row=level.rows[places[openings]],
        tally=tally,
    )
