from dataclasses import replace

import numpy as np
import pytest
from making import DIABETES, IRIS, PENGUINS, TITANIC, WEATHER, experiment_of, model_of
from treelab.core.data.clock import HOUR, Clock
from treelab.core.data.columns import DAY, ColumnKind, Field
from treelab.core.tree.branches import Interval
from treelab.core.tree.routing import Rows
from treelab.core.workbench.map.axis import OFF_THE_MAP, Axis, Spread
from treelab.core.workbench.map.dots import by_density
from treelab.core.workbench.map.features import Axes, held_value, leading_axes
from treelab.core.workbench.map.plane import Mapper, Subject

NUMBER = Field("x", ColumnKind.NUMERIC)
DATE = Field("x", ColumnKind.DATE)


def subject_of(source, **values):
    return Subject.of_model(experiment_of(source, **values), model_of(source, **values))


def plane_of(subject, axes=None):
    axes = axes or leading_axes(subject.model)
    mapper = Mapper(subject.train)
    across, up = mapper.axis(subject, axes, axes.across, 40), mapper.axis(subject, axes, axes.up, 14)
    return mapper.plane(subject, axes, across, up)


def axis_of(field, values, size=60):
    return Axis.of(Spread(field, np.array(values, float)), size)


@pytest.mark.parametrize(
    ("source", "values"),
    [
        (TITANIC, {"max_depth": 4}),
        (TITANIC, {"max_depth": 3, "missing": "surrogate"}),
        (PENGUINS, {"algorithm": "c45"}),
        (DIABETES, {"max_depth": 3}),
        (IRIS, {"forest": 4}),
    ],
)
def test_each_cell_has_the_models_own_answer(source, values):
    subject = subject_of(source, **values)
    plane = plane_of(subject)
    across, up = np.meshgrid(plane.across.cell_values, plane.up.cell_values)
    columns = {feature: np.full(across.size, value) for feature, value in plane.held.items()}
    columns |= {plane.axes.across: across.ravel(), plane.axes.up: up.ravel()}
    assert np.allclose(plane.answers.reshape(across.size, -1), subject.model.answer(Rows(columns, across.size)))


@pytest.mark.parametrize(
    ("source", "values"),
    [(TITANIC, {"max_depth": 4}), (PENGUINS, {"algorithm": "c45"}), (WEATHER, {"algorithm": "id3"}), (IRIS, {})],
)
def test_the_held_values_bring_every_nodes_region_into_sight(source, values):
    subject = subject_of(source, **values)
    for node in subject.model.trees[0]:
        assert plane_of(replace(subject, cursor=node)).in_cursor.any()


def test_a_held_value_is_as_short_as_its_path_allows():
    values = np.array([0.1, 0.123456789, 0.9])
    assert held_value(values, NUMBER, []) == 0.1235
    assert held_value(values, NUMBER, [Interval(up_to=0.12347)]) == 0.12346
    assert held_value(values, NUMBER, [Interval(above=0.5)]) == 0.9
    assert np.isnan(held_value(values, NUMBER, [Interval(above=1)]))


def test_no_row_is_drawn_on_the_wrong_side_of_a_cut():
    values = np.linspace(0, 1, 200)
    axis = axis_of(NUMBER, values, 7).snapped([0.33, 0.8])
    stands_for = axis.cell_values[axis.cells(values, values)]
    for cut in (0.33, 0.8):
        assert np.array_equal(stands_for > cut, values > cut)


@pytest.mark.parametrize(
    ("field", "low", "high", "labels"),
    [
        (NUMBER, 0.1, 0.75, ["0.2", "0.4", "0.6"]),
        (replace(NUMBER, clock=Clock.TIME), HOUR, 23 * HOUR, ["06:00", "12:00", "18:00"]),
        (DATE, 10 * DAY, 1200 * DAY, ["1971", "1972", "1973"]),
        (DATE, 10 * DAY, 300 * DAY, ["1970-04", "1970-07", "1970-10"]),
        (DATE, 18_001 * DAY, 18_019 * DAY, ["2019-04-19", "2019-04-24", "2019-04-29"]),
    ],
)
def test_axes_are_marked_at_round_values(field, low, high, labels):
    assert list(axis_of(field, np.linspace(low, high, 19)).ticks(4).values()) == labels


@pytest.mark.parametrize(
    "values",
    [
        [5, 5],
        [np.nan, np.nan],
        [*range(20), np.inf, -np.inf, np.nan],
        [*range(20), 1.7e308, -1.7e308],
        [1e-320 * step for step in range(20)],
        [1 + 2e-16 * step for step in range(20)],
        [1e305 * step for step in range(1, 20)],
    ],
)
@pytest.mark.parametrize("size", [2, 30])
def test_every_number_has_a_cell(values, size):
    axis = axis_of(NUMBER, values, size)
    cells = axis.cells(axis.spread.values, np.full(len(values), 0.5))
    assert 0 <= cells.min() <= cells.max() < size == len(axis.cell_values)
    assert axis.ticks(4)


def test_an_axis_says_what_it_leaves_out():
    assert axis_of(NUMBER, [*range(500), 1e9]).caveat == "outliers at the ends"
    field = Field("x", ColumnKind.CATEGORICAL, tuple("abcd"))
    axis = axis_of(field, [0, 1, 1, 2, 3, 3], 2)
    assert axis.caveat == "the commonest 2 of 4"
    assert axis.ticks(2) == {0: "b", 1: "d"}
    assert axis.cell(2) == OFF_THE_MAP


def test_density_goes_by_the_cases_that_rows_stand_for():
    axis = axis_of(NUMBER, [0, 0, 0, 1], 2)
    dots = by_density(axis, axis, np.array([0.0, 0, 1, 0]), 2, np.array([1.0, 1, 50, 1]))
    assert np.array_equal(dots.target, [[1, np.nan], [np.nan, 0]], equal_nan=True)
    assert dots.level[0, 0] > dots.level[1, 1]


def test_turning_an_axis_skips_the_other():
    assert Axes(0, 1).turned(1, 0, 4) == Axes(2, 1)
    assert Axes(0, 1).turned(0, -1, 4) == Axes(0, 3)
    assert Axes(0, 1).turned(1, 0, 2) == Axes(1, 0)
    assert Axes(0, None).turned(1, 0, 1) == Axes(0, None)
