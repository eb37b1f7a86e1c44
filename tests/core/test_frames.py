"""Frames of every library, and values that two libraries write in two ways."""

from datetime import date, time, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from making import mixed, shape
from treelab.core import TreeClassifier, TreelabError, TreeRegressor
from treelab.core.io.formats.frames import frame_sheet
from treelab.core.io.options import ColumnOptions, ReadOptions
from treelab.core.io.table import Table

LIBRARIES = {
    "polars": pl.from_pandas,
    "arrow": pa.table,
    "batch": pa.RecordBatch.from_pandas,
    "pandas on arrow": lambda frame: pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype),
}


@pytest.fixture(params=LIBRARIES)
def convert(request):
    return LIBRARIES[request.param]


def test_every_library_gives_the_same_tree_and_matches_by_name(convert):
    X, y = mixed(0, 80)
    X["k"] = X.k.astype("Int64")
    X["code"] = pd.Categorical(np.where(y, "01", "02")[::-1])
    X["flag"] = (X.u > 0).astype("boolean").mask(X.v.isna())
    X["day"] = [date(2020, 1, 1 + row % 9) for row in range(80)]
    wanted = TreeClassifier(max_depth=4).fit(X, y)
    model = TreeClassifier(max_depth=4).fit(convert(X), convert(y.to_frame())["y"])
    assert model.model_.schema.features == wanted.model_.schema.features
    assert shape(model.model_.trees[0]) == shape(wanted.model_.trees[0])
    assert list(model.feature_names_in_) == list(X)
    assert model.classes_.dtype == np.int64
    assert (model.predict(convert(X[X.columns[::-1]])) == wanted.predict(X)).all()
    with pytest.raises(TreelabError, match="needs 'u'"):
        model.predict(convert(X.rename(columns={"u": "w"})))


def test_long_whole_numbers_stay_apart_beside_a_null():
    X = pl.DataFrame({"n": [2**60, 2**60 + 1, None] * 4})
    assert TreeClassifier(prune="none").fit(X, list("abb") * 4).predict(X).tolist() == list("abb") * 4


@pytest.mark.parametrize(
    "y",
    [
        pl.Series("ill", [True, False] * 3),
        pd.Series([True, False] * 3, name="ill", dtype="boolean"),
        pl.Series("ill", ["1", "0"] * 3, pl.Categorical),
        pd.Series([1, 0] * 3, name="ill", dtype="Int64"),
    ],
)
def test_a_series_gives_the_target_its_name_and_type(y):
    X = [[1], [2]] * 3
    model = TreeClassifier(prune="none").fit(X, y)
    assert model.model_.schema.target.name == "ill"
    assert repr(model.predict(X).tolist()) == repr(y.to_list())


def test_what_cannot_be_read_is_refused():
    with pytest.raises(TreelabError, match="NaN in row 2"):
        TreeRegressor().fit([[1], [2]], pl.Series([1, None]))
    with pytest.raises(TreelabError, match="Collect it"):
        TreeRegressor().fit(pl.LazyFrame({"x": [1, 2]}), [1, 2])
    with pytest.raises(TreelabError, match="'x' is of type Object"):
        TreeRegressor().fit(pl.DataFrame({"x": [object(), object()]}), [1, 2])


def test_declared_categories_that_differ_by_case_stay_apart(convert):
    X = convert(pd.DataFrame({"allele": pd.Categorical(["a", "A"] * 10)}))
    model = TreeClassifier(prune="none").fit(X, [0, 1] * 10)
    assert model.predict(pd.DataFrame({"allele": ["A", "a"]})).tolist() == [1, 0]


def test_other_declared_categories_are_still_found_in_any_case():
    model = TreeClassifier(prune="none").fit(pd.DataFrame({"tree": pd.Categorical(["fir", "yew"])}), [0, 1])
    assert model.predict(pd.DataFrame({"tree": ["YEW", "Fir"]})).tolist() == [1, 0]


TRUTHS = [[True, False], [1, 0], [1.0, 0.0], ["TRUE", "false"], ["1", "0"], pd.Categorical([1, 0])]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("trained", TRUTHS)
@pytest.mark.parametrize("asked", TRUTHS)
def test_one_and_zero_are_true_and_false(trained, asked):
    model = TreeClassifier(prune="none").fit(pd.DataFrame({"flag": trained}), ["on", "off"])
    assert model.predict(pd.DataFrame({"flag": asked})).tolist() == ["on", "off"]


def test_true_is_no_age():
    model = TreeClassifier(prune="none").fit(pd.DataFrame({"age": [1, 70]}), ["young", "old"])
    with pytest.raises(TreelabError, match="held numbers in training"):
        model.predict(pd.DataFrame({"age": [True, False]}))


def test_predicting_reads_only_the_columns_that_the_tree_uses():
    X = pd.DataFrame({"used": [1.0, 2, 8, 9], "unused": 0.0})
    tree = TreeClassifier(prune="none").fit(X, [0, 0, 1, 1])
    assert tree.predict(X.assign(unused=1j)).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("blocks", [1, 3])
def test_a_large_frame_of_numbers_is_not_copied(blocks):
    parts = [pd.DataFrame(np.ones((100_000, 12 // blocks))).add_prefix(f"p{part}_") for part in range(blocks)]
    frame = pd.concat(parts, axis="columns")
    for name, cells in zip(frame, frame_sheet(frame).cells, strict=True):
        assert np.shares_memory(cells.values, frame[name].to_numpy())


@pytest.mark.parametrize("reading", [{}, {"keep_case": True}, {"na_values": ("False",)}])
def test_a_wide_frame_of_several_types_reads_as_its_columns_do_as_objects(reading):
    numbers = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 20)))
    parts = [numbers.add_prefix("x"), pd.DataFrame({"word": ["a", "b"] * 15}), (numbers > 0).add_prefix("is")]
    frame = pd.concat(parts, axis="columns").assign(always=True, never=False)
    as_objects = frame.astype(dict.fromkeys(frame.select_dtypes(bool), object))
    tables = [Table(frame_sheet(each), ReadOptions(**reading)) for each in (frame, as_objects)]
    together = tables[0].columns(ColumnOptions())
    for place, column in enumerate(together):
        alone = tables[1].column(place)
        assert column.field == alone.field
        assert column.field.extent == alone.field.extent
        assert np.array_equal(column.values, alone.values, equal_nan=True)
    assert np.array_equal(together[19].values, numbers[19])


@pytest.mark.parametrize("dtype", [int, "uint8", float, bool])
def test_sparse_dummies_give_the_dense_ones_tree(dtype):
    X, y = pd.DataFrame({"plan": list("abcabcaab")}), list("xyyxyyxxy")
    sparse, dense = (pd.get_dummies(X, sparse=is_sparse, dtype=dtype) for is_sparse in (True, False))
    tree = TreeClassifier().fit(sparse, y)
    assert tree.export(format="rules") == TreeClassifier().fit(dense, y).export(format="rules")
    assert tree.predict(sparse).tolist() == y


@pytest.mark.parametrize(
    "y",
    [
        *(pd.Series(pd.to_timedelta([1, 1, 2, 2], "h")).dt.as_unit(unit) for unit in ("s", "us", "ns")),
        [timedelta(hours=hours) for hours in (1, 1, 2, 2)],
        pd.Series([time(1), time(1), time(2), time(2)]),
    ],
)
def test_a_target_of_times_is_in_seconds(y):
    X = [[1], [2], [3], [4]]
    tree = TreeRegressor(max_depth=1).fit(X, y)
    assert tree.predict([[1], [4]]).tolist() == [3600, 7200]
    assert tree.score(X, y) == 1


def test_a_used_column_that_stands_twice_at_prediction_is_refused():
    X = pd.DataFrame({"x": [1, 2, 6, 9], "unused": 0})
    tree = TreeClassifier().fit(X, list("aabb"))
    assert tree.predict(X[["unused", "x", "unused"]]).tolist() == list("aabb")
    with pytest.raises(TreelabError, match="2 columns named 'x'"):
        tree.predict(X[["x", "x"]])
    padded = X.rename(columns={"x": " x"})
    with pytest.raises(TreelabError, match="2 columns named ' x'"):
        TreeClassifier().fit(padded, list("aabb")).predict(padded[[" x", " x"]])


@pytest.mark.parametrize(("trained", "later"), [(int, bool), (bool, int), (bool, float)])
def test_segments_take_ones_for_true_and_the_reverse(trained, later):
    X, y = [[1], [2], [6], [9], [9]], pd.Series([0, 0, 0, 1, 1])
    table = TreeClassifier().fit(X, y.astype(trained)).segments(X, y.astype(later))
    assert table.actual.tolist() == [1, 0]
