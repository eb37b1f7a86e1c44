"""Every line of a working is worked again from its printed text, as a student with a calculator would."""

import math
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from making import experiment_of
from treelab.core.analysis.gains import GainTable
from treelab.core.explain.labels import Words
from treelab.core.explain.prunes import prune_working
from treelab.core.explain.sums import compared, equation
from treelab.core.explain.working import working
from treelab.core.workbench.session import Session

AS_PYTHON = {",": "", "−": "-", "·": "*", "²": "**2", "log₂": "log2", "≤": "<=", "≥": ">="}
NUMBER = r"−?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?"
COMPARISON = re.compile(rf"({NUMBER}) ([<>≤≥]) [^\d−]*({NUMBER}(?: [+−] {NUMBER})?)")
CASES = {
    "id3": {"algorithm": "id3", "prune": "reduced-error"},
    "c45": {"algorithm": "c45"},
    "weighted c45": {"algorithm": "c45", "weight": "w"},
    "gini": {"ccp_alpha": 0.02},
    "cp": {"cp": 0.06, "weight": "w", "missing": "surrogate"},
    "squared error": {"task": "regression", "cp": 0.05},
    "absolute error": {"task": "regression", "criterion": "absolute_error", "cp": 0.05, "weight": "w"},
}


def as_python(text):
    for printed, python in AS_PYTHON.items():
        text = text.replace(printed, python)
    return text


def worked(text):
    return eval(as_python(text), {"log2": math.log2})


def random_table(seed, regression, rows=48):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": random.normal(size=rows).round(2), "k": random.choice(list("abcd"), rows)})
    signal = frame.x + (frame.k == "a") + random.normal(size=rows)
    frame["w"] = random.uniform(0.2, 3, rows)
    frame["y"] = (
        signal * 10.0 ** random.integers(-4, 8) if regression else np.array(list("pqr"))[np.digitize(signal, [0, 1])]
    )
    frame.loc[random.random(rows) < 0.15, "x"] = None
    frame.loc[random.random(rows) < 0.15, "k"] = None
    return frame.to_csv(index=False)


def lines_of(experiment):
    """The working of each prune, and of each feature near the top of the tree."""
    session = Session(experiment)
    session.run()
    training_set = session.timeline.training_set
    while session.timeline.prunes_done:
        if prune := session.view().prune:
            yield from prune_working(training_set, prune)
        session.back()
    tree = session.timeline.tree
    for node in tree.root.walk(2):
        if node.impurity > 0:
            table = GainTable.at(training_set, tree, node.id)
            for feature in range(len(table)):
                yield from working(Words(tree.schema), table, feature)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("case", CASES)
def test_each_line_is_true_of_its_printed_operands(case, seed):
    values = CASES[case]
    table = random_table(seed, regression="task" in values)
    lines = list(lines_of(experiment_of(table, target="y", features=["x", "k"], **values)))
    sums = [line.equation for line in lines if line.equation and line.equation.formula]
    assert len(sums) > 10
    for each in sums:
        result = Decimal(as_python(each.result))
        half_digit = 10.0 ** result.as_tuple().exponent / 2
        assert abs(worked(each.formula) - float(result)) <= half_digit * (1 + 1e-6), each
        assert not each.is_approximate, each
    for line in lines:
        if line.label in ("guard", "pruned", "raised") and (claim := COMPARISON.search(line.text)):
            assert worked(" ".join(claim.groups())), line


def test_operands_keep_their_usual_digits_where_those_add_up():
    assert equation("x", 0.152, lambda digits: digits.figure(0.9403) - digits.figure(0.7883)).formula == "0.940 − 0.788"


def test_a_sum_that_no_digits_can_bear_out_is_marked_as_approximate():
    lost_in_rounding = equation("x", 1.0, lambda digits: digits.figure(1e20 + 1) - digits.figure(1e20))
    assert lost_in_rounding.steps == ["= 1e+20 − 1e+20", "≈ 1.000"]


def test_figures_that_are_compared_get_the_digits_that_tell_them_apart():
    assert compared(12345.61, 12345.64, lambda left, right: left < right) == ("12,345.61", "12,345.64")
