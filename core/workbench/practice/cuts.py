"""The question of where to cut a number."""

import math
from dataclasses import dataclass

import numpy as np

from ...analysis.gains import GainTable
from ...analysis.profile import Cuts
from ...analysis.split_counts import SplitCounts
from ...base.text import figure
from ...data.columns import ColumnKind
from ...explain.constraints import Constraints, what_rules_out
from ...explain.labels import Words
from ...explain.lines import Line
from ..manual_splits import typed_cut
from .givens import MOST_VALUES, class_counts, has_few_whole_rows, held, target_values
from .questions import Question, Verdict
from .typed_numbers import readings

# Where there are too many cuts to try by hand, the best stands among so many.
SHORTLIST = 4


@dataclass(frozen=True, eq=False)
class _Cutting:
    words: Words
    table: GainTable
    cuts: Cuts
    best: SplitCounts

    @property
    def _values(self) -> list[float]:
        return list(self.table.training_set.distinct(self.cuts.feature)[self.cuts.ranks].tolist())

    def each_value(self) -> list[Line]:
        rows, feature = self.table.rows, self.cuts.feature
        keys = rows.keys(feature)

        def targets(rank: int) -> str:
            here = keys == rank
            if self.words.schema.regression:
                return f"y = {target_values(rows.target[here])}"
            weights = np.bincount(rows.target[here].astype(np.int64), rows.weight[here]).astype(np.float64)
            is_one_row = weights.sum() == weights.max() == 1
            return self.words.label(int(weights.argmax())) if is_one_row else class_counts(self.words, weights)

        ranks = self.cuts.ranks.tolist()
        entries = [
            f"{self.words.value(feature, value)}→{targets(rank)}"
            for value, rank in zip(self._values, ranks, strict=True)
        ]
        lines = [Line("in order", ";  ".join(entries))]
        if (keys < 0).any():
            lines.append(Line("blank", targets(-1)))
        return lines

    def shortlist(self) -> list[Line]:
        """One cut from each stretch of the values, so that neither its place nor its spacing marks the best."""
        best = self.cuts.place(self.best.split.threshold)
        best_gain = self._gain(self.best)
        chance = np.random.default_rng([len(self.cuts), self.cuts.feature])
        lines = []
        for stretch in np.array_split(np.arange(len(self.cuts)), min(SHORTLIST, len(self.cuts))):
            division = self.best
            if best not in stretch:
                division = self.table.rows.divide(self.cuts.split(int(chance.choice(stretch))))
            # A cut that gains more is one that is ruled out.
            if self._gain(division) <= best_gain:
                for branch in (0, 1):
                    side = self.words.side(division.split, branch)
                    lines.append(Line(side, held(self.words, self.table, division, branch + 1)))
        return lines

    def _gain(self, division: SplitCounts) -> float:
        return division.gain(self.table.training_set.criterion)

    def _thresholds(self, text: str) -> list[float]:
        field = self.words.schema.features[self.cuts.feature]
        if field.ordered:
            # A level may itself begin with < or =.
            return [typed_cut(self.words.schema, self.cuts.feature, text.lstrip(" ≤")).threshold]
        text = text.lstrip(" ≤<=")
        if field.clock or field.kind is ColumnKind.DATE:
            return [typed_cut(self.words.schema, self.cuts.feature, text).threshold]
        # A float would round a whole number of many digits.
        if text.isascii() and text.isdigit() and len(text) < 20:
            return [int(text)]
        return [typed.value for typed in readings(text)]

    def judge(self, text: str) -> Verdict:
        """Any threshold that divides the rows as the best does is right, and so is a cut that ties with it."""
        values = self._values
        inside = [threshold for threshold in self._thresholds(text) if values[0] <= threshold < values[-1]]
        if not inside:
            return Verdict(False, "That sends every row the same way. A cut lies between two neighbouring values.")
        places = [self.cuts.place(threshold) for threshold in inside]
        if self.cuts.place(self.best.split.threshold) in places:
            return Verdict(True)
        gain, best_gain = self._gain(self.table.rows.divide(self.cuts.split(places[0]))), self._gain(self.best)
        name = self.table.training_set.criterion.gain
        if math.isclose(gain, best_gain, rel_tol=1e-9, abs_tol=1e-12 * self.table.impurity):
            return Verdict(True, f"Your cut has the same {name}; the tree goes on with this one.")
        if gain > best_gain:
            rules = what_rules_out(self.table.training_set, [self.cuts.feature])
            return Verdict(False, f"That cut is ruled out by {rules}.")
        return Verdict(False, f"That cut's {name} is {figure(gain)}, and another's is larger.")


def cut_question(words: Words, table: GainTable, best: SplitCounts) -> Question | None:
    """None where there is nothing to choose: the split is no cut, the only cut, or one that was drawn at random."""
    if not best.split.is_cut or table.training_set.settings.splitter == "random":
        return None
    feature = best.split.feature
    cutting = _Cutting(words, table, Cuts.of(table.rows, feature), best)
    if len(cutting.cuts) < 2:
        return None
    name, gain = words.feature(feature), table.training_set.criterion.gain
    if has_few_whole_rows(table) or (not words.schema.regression and len(cutting.cuts) < MOST_VALUES):
        given, which = cutting.each_value(), "Which cut"
    else:
        given, which = cutting.shortlist(), "Which of these cuts"
    proviso = ""
    if feature in table.barred or table.training_set.criterion.for_counts:
        proviso = f" Pass over those that are ruled out by {what_rules_out(table.training_set, [feature])}."
    if feature in table.barred:
        proviso += f" Remember that {Constraints(words, table.training_set).promise(feature)}."
    return Question(
        subject=f"the best cut of {name}",
        text=f"{which} of {name} has the largest {gain}?{proviso} Type its threshold.",
        given=given,
        judge=cutting.judge,
        answer=words.split(best.split),
        working=[Line("cut", words.named(best.split))],
        feature=feature,
    )
