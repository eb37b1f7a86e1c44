"""How a forest's trees combine.

The rule, which every export follows: a forest's answer for a row is the plain mean of its trees' answers, added up in
the trees' order. An answer is the row's class shares, or its value. The class is then decided from the mean shares, as
it is from one tree's (`tree/decision.py`). The trees do not vote.
"""

import numpy as np

from ..base.arrays import Array, Bools, Floats, Ints
from ..tree.routes import Routes
from ..tree.routing import Rows, summed_answers


def _mean(total: Floats, trees: Array) -> Floats:
    """NaN for a row that no tree answered for."""
    return np.asarray(total / np.where(trees > 0, trees, np.nan)[:, None])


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
        return _mean(self._total, self._trees)


def forest_answer(routes: Routes, rows: Rows, jobs: int | None) -> Floats:
    """Each row's class shares, or its value, as a matrix."""
    return summed_answers(routes, rows, jobs) / len(routes.ways.roots)


def out_of_bag_answer(routes: Routes, rows: Rows, left_out: Bools, jobs: int | None) -> Floats:
    """The same from only the trees that left each row out, by `left_out[tree, row]`."""
    return _mean(summed_answers(routes, rows, jobs, left_out), left_out.sum(axis=0))
