"""What a model would say, and what that would cost, under each threshold on its share of the event."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Array, Floats
from ..models.model import Model
from ..tree.decision import TIED
from .round_numbers import roundest
from .segments import Tally, ratio
from .targeting import Targeting

# Shares that are closer than this make one point, since no threshold would part them reliably.
LEAST_GAP = 4 * TIED


@dataclass(frozen=True)
class Selection:
    """The rows for which the event is said, and the rest, by their true counts."""

    # None stands for a model that has none, and says the likeliest or the cheapest class.
    threshold: float | None
    selected: Tally
    total: Tally
    # Of all mistakes. None if the model has no costs.
    cost: float | None

    @property
    def passed_over(self) -> Tally:
        return Tally(self.total.rows - self.selected.rows, self.total.events - self.selected.events)

    @property
    def share(self) -> float:
        return ratio(self.selected.rows, self.total.rows)

    @property
    def captured(self) -> float:
        return ratio(self.selected.events, self.total.events)

    @property
    def false_alarm_rate(self) -> float:
        return ratio(self.selected.others, self.total.others)

    @property
    def lift(self) -> float:
        return ratio(self.selected.rate, self.total.rate)


def _costs_of(model: Model, truth: Array, said: Array | int, cases: Floats) -> Floats:
    """Each row's. A class that training never saw has the code -1, which finds a last row of ones."""
    costs = model.decision.costs
    if costs is None:
        return np.zeros(len(truth))
    return np.asarray(np.vstack([costs, np.ones(len(costs))])[truth, said] * cases)


@dataclass(frozen=True, eq=False)
class Thresholds:
    """The choices on some labelled rows. Step 0 selects nobody, and step n the first n of the curves' points."""

    event: int
    curves: Targeting
    # The greatest share at each point. `curves.scores` holds the least, which differs by float noise at most.
    greatest: Floats
    # By step. None if the model has no costs.
    costs: Floats | None
    # What the model does as it stands.
    present: Selection

    @classmethod
    def of(cls, model: Model, event: int, answers: Floats, truth: Array, cases: Floats) -> "Thresholds":
        """From rows, or groups of rows: the model's answer for each, its true class's code and its count of cases."""
        answers, truth, cases = answers[cases > 0], truth[cases > 0], cases[cases > 0]
        is_event = truth == event
        shares = np.unique(answers[:, event])
        gaps = np.diff(shares) > LEAST_GAP
        least, greatest = shares[np.append(True, gaps)], shares[np.append(gaps, True)]
        places = np.searchsorted(greatest, answers[:, event])
        curves = Targeting.of_rows(least[places], is_event, cases)

        said = model.decided(answers)
        selected = Tally(float(cases @ (said == event)), float(cases @ ((said == event) & is_event)))
        own_threshold = model.decision.threshold if model.decision.event == event else None
        present = Selection(own_threshold, selected, curves.total, None)
        if model.decision.costs is None:
            return cls(event, curves, greatest[::-1], None, present)

        otherwise = replace(model.decision, threshold=np.inf, event=event).said(model.schema, answers)
        if_selected = np.bincount(places, _costs_of(model, truth, event, cases))[::-1]
        if_passed_over = np.bincount(places, _costs_of(model, truth, otherwise, cases))
        costs = np.append(0, if_selected.cumsum()) + np.append(0, if_passed_over.cumsum())[::-1]
        present = replace(present, cost=float(_costs_of(model, truth, said, cases).sum()))
        return cls(event, curves, greatest[::-1], costs, present)

    @classmethod
    def of_leaves(cls, model: Model, event: int) -> "Thresholds":
        """Of a single tree's training rows, from its counts alone."""
        tree = model.trees[0]
        counts = tree.nodes.counts[tree.is_leaf]
        leaves, classes = np.nonzero(counts)
        return cls.of(model, event, tree.answers[tree.is_leaf][leaves], classes, counts[leaves, classes])

    @property
    def steps(self) -> range:
        """Those that a threshold can reach. None leaves out a row whose share is 1."""
        return range(0 if self.greatest[0] < 1 - LEAST_GAP else 1, len(self.curves) + 1)

    @property
    def cheapest(self) -> int | None:
        """The step of least cost; of several, that which selects the fewest."""
        return None if self.costs is None else self.steps[int(self.costs[self.steps.start :].argmin())]

    def step_of(self, threshold: float) -> int:
        return int(np.count_nonzero(self.curves.scores >= threshold - TIED))

    def step_nearest(self, selection: Selection) -> int:
        """The step that selects about as many rows."""
        rows = np.append(0, self.curves.selected)[self.steps.start :]
        return self.steps[int(np.abs(rows - selection.selected.rows).argmin())]

    def threshold_at(self, step: int) -> float:
        """The shortest number that selects these rows and no others."""
        if step == len(self.curves):
            return 0.0
        least_selected = float(self.curves.scores[step - 1]) + TIED / 2 if step else 1.0
        return roundest(float(self.greatest[step]) + 2 * TIED, least_selected)

    def at_step(self, step: int) -> Selection:
        curves = self.curves
        selected = Tally(0.0, 0.0)
        if step:
            events = float(curves.true_positives[step - 1])
            selected = Tally(events + float(curves.false_positives[step - 1]), events)
        cost = None if self.costs is None else float(self.costs[step])
        return Selection(self.threshold_at(step), selected, curves.total, cost)

    def at(self, threshold: float) -> Selection:
        return replace(self.at_step(self.step_of(threshold)), threshold=threshold)
