"""How a forest's trees combine.

The rule, which every export follows: a forest's answer for a row is the plain mean of its trees' answers, added up in
the trees' order. An answer is the row's class shares, or its value. The class is then decided from the mean shares, as
it is from one tree's (`tree/decision.py`). The trees do not vote.
"""

from collections.abc import Sequence

import numpy as np

from ..base import jit
from ..base.arrays import Floats, Ints
from ..base.parallel import map_threads, threads
from ..tree.routing import Rows, answer
from ..tree.tree import Tree

# Each thread answers for this many trees before they are added up, which bounds the memory.
TREES_PER_THREAD = 4


class CombinedAnswers:
    """Gathers the answers of one tree after another."""

    def __init__(self, rows: int, width: int) -> None:
        self._total = np.zeros((rows, width))
        self._trees = np.zeros(rows)

    def add(self, answers: Floats, rows: Ints | slice = slice(None)) -> None:
        """One tree's answers, for all the rows or for some."""
        self._total[rows] += answers
        self._trees[rows] += 1

    def result(self) -> Floats:
        """NaN for a row that no tree answered for."""
        trees = np.where(self._trees > 0, self._trees, np.nan)
        return self._total / trees[:, None]


def forest_answer(trees: Sequence[Tree], rows: Rows, jobs: int | None) -> Floats:
    """Each row's class shares, or its value, as a matrix."""
    compiled = jit.expect(10 * rows.size * len(trees))
    workers = threads(jobs) if compiled else 1
    batch = TREES_PER_THREAD * workers
    combined = CombinedAnswers(rows.size, trees[0].nodes.value.shape[1])
    for start in range(0, len(trees), batch):
        # The results come in the trees' order, so that the threads cannot change the last digit.
        for answers in map_threads(lambda tree: answer(tree, rows, 1), trees[start : start + batch], workers):
            combined.add(answers)
    return combined.result()
