"""Values that are not what they first seem: short years, times, codes, limits, answers and placeholders."""

import json
from dataclasses import replace
from datetime import time, timedelta

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import experiment_of, written
from treelab.core import TreeClassifier, TreelabError, read_table
from treelab.core.data.clock import Clock
from treelab.core.experiment import model_file
from treelab.core.export import FORMATS, export
from treelab.core.export.request import ExportRequest
from treelab.core.io.formats import delimited
from treelab.core.io.inference.centuries import choose_first_year, full_year
from treelab.core.io.inference.times import clock_seconds
from treelab.core.io.layout import LONG
from treelab.core.io.options import ReadOptions
from treelab.core.io.sources import Source
from treelab.core.io.table import Table
from treelab.core.models.model import fit
from treelab.core.workbench.manual_splits import typed_cut


def file_of(cells, name="x"):
    return written(f"{name}\ty\n" + "".join(f"{cell}\t{'ab'[2 * i >= len(cells)]}\n" for i, cell in enumerate(cells)))


def table_of(cells, name="x", **options):
    return Table.read(Source.open(file_of(cells, name)), ReadOptions(header=True, sep="tab", **options))


def column_of(cells, name="x", **options):
    return table_of(cells, name, **options).column(0)


def shown(column):
    return [column.show(row) for row in range(len(column.values))]


def codes(column):
    return [note.code for note in column.notes]


def fitted(cells):
    experiment = experiment_of(file_of(cells), header=True, sep="tab", prune="none", features=["x"])
    return experiment, fit(experiment.training_set)


def exported(model, name):
    return export(ExportRequest(model), FORMATS[name]).data.decode()


def predictor(model):
    module = {}
    exec(exported(model, "python"), module)
    return lambda value: module["predict"]({"x": value})


@pytest.mark.parametrize(
    "years",
    [
        range(1940, 2000),
        range(1915, 2006),
        range(1995, 2031),
        range(1928, 2028),
        [1930, 1945, 1962, 1980, 1999, 2015],
        [2026],
    ],
)
def test_short_years_stay_together_and_out_of_the_far_future(years):
    first_year = choose_first_year([year % 100 for year in years], [], today=2027)
    assert [full_year(year % 100, first_year) for year in years] == list(years)


def test_full_years_and_the_option_settle_the_century():
    assert shown(column_of(["07/18/05", "07/18/1906"])) == ["1905-07-18", "1906-07-18"]
    assert shown(column_of(["07/18/40", "07/18/41"], first_year=2000)) == ["2040-07-18", "2041-07-18"]


@pytest.mark.parametrize("century", ["", "19"])
def test_new_rows_have_the_century_of_training(century):
    _, model = fitted([f"07/18/{century}{year}" for year in range(10, 50, 5)])
    assert shown(model.read(table_of(["07/18/12"]))[1][0]) == ["1912-07-18"]
    assert predictor(model)("07/18/12") == "a"


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        (["17:05", "8:30", "24:00", "NA"], ["17:05", "08:30", "24:00", ""]),
        (["8:30 AM", "12:05 am", "12 PM", "1.15 p.m."], ["08:30", "00:05", "12:00", "13:15"]),
        (["2h 50m", "45m", "1 hour and 5 minutes", "PT1H30S", "2h05"], ["2h 50m", "45m", "1h 5m", "1h 30s", "2h 5m"]),
        (["0 days 02:50:00", "-1 days +23:00:00", "1 day, 0:00:01"], ["2h 50m", "-1h", "1d 1s"]),
        (["59:10", "1:02:03", "3:45.5"], ["59:10", "1:02:03", "3:45.5"]),
        (["26:00:00", "1:00:00"], ["1d 2h", "1h"]),
    ],
)
def test_times_are_ordered(cells, wanted):
    column = column_of(cells)
    assert column.field.clock
    assert shown(column) == wanted


@pytest.mark.parametrize(
    "cells", [["5m", "7m"], ["2H", "3S", "4D"], ["1:100", "1:200"], ["2:1", "0:0"], ["P1M", "P2M"]]
)
def test_other_things_are_no_times(cells):
    assert column_of(cells).field.clock is None


@given(st.sampled_from(Clock), st.integers(-(10**12), 10**12))
def test_a_time_that_is_shown_is_read_back(clock, micros):
    assert clock_seconds(clock.show(micros / 1e6), clock is Clock.STOPWATCH) == micros / 1e6


def test_a_cut_among_times_is_a_time():
    _, model = fitted(["8:00", "9:00", "17:00", "18:00"])
    assert "x ≤ 13:00" in exported(model, "rules")
    assert json.loads(exported(model, "json"))["nodes"][0]["threshold"] == "13:00"
    assert typed_cut(model.schema, 0, "1:30 pm").threshold == 13.5 * 3600
    with pytest.raises(TreelabError, match="a time such as 09:30"):
        typed_cut(model.schema, 0, "13")
    predict = predictor(model)
    assert [predict(value) for value in ("12:59 PM", time(13, 1), timedelta(hours=14))] == ["a", "b", "b"]
    with pytest.raises(ValueError, match="neither a time"):
        predict(13)


@pytest.mark.parametrize(
    ("cells", "first"),
    [(["8:00", "9:00", "17:00", "18:00"], time(8)), (["45m", "1h", "2h 5m", "3h"], timedelta(minutes=45))],
)
def test_times_go_through_pandas(cells, first):
    frame = read_table(file_of(cells))
    assert frame.x[0] == first
    tree = TreeClassifier(prune="none").fit(frame[["x"]], frame.y)
    assert tree.model_.schema.features[0].clock
    assert tree.predict(pd.DataFrame({"x": cells})).tolist() == list("aabb")
    with pytest.raises(TreelabError, match="in training, but holds '5'"):
        tree.predict(pd.DataFrame({"x": [5]}))


def test_leading_zeros_make_codes():
    assert column_of(["001", "1", "02134"]).field.levels == ("001", "1", "02134")
    assert column_of(["10001"] * (LONG + 1) + ["02134"]).field.levels == ("02134", "10001")
    assert not column_of(["01", "12"], name="birthMonth").field.categorical
    assert not column_of(["007.5", "010"]).field.categorical


@pytest.mark.parametrize("other", ["3", "", "NA", " 3 ", "#N/A"])
def test_a_late_leading_zero_makes_codes_in_a_large_file(monkeypatch, other):
    monkeypatch.setattr(delimited, "LARGE", 1000)
    cells = ["1", "20"] * 2000 + [other, "001"]
    assert {"001", "1", "20"} <= set(column_of(cells).field.levels)
    assert column_of(cells[:-1]).values.dtype.kind == "i"


def test_a_code_is_known_without_its_zeros():
    _, model = fitted(["007", "007", "010", "010"])
    assert shown(model.read(table_of(["10", "7"]))[1][0]) == ["010", "007"]
    assert predictor(model)("10") == "b"


def test_limits_stay_at_their_end():
    assert column_of(["<0.5", "0.5", "50", "> 50", "≥60", "70+"]).values.tolist() == [0.49999, 0.5, 50, 50.001, 60, 70]
    assert column_of(["<=50", ">50"]).field.categorical
    _, model = fitted(["2", "3", "3+", "3+"])
    assert model.predict(model.read(table_of(["3+"]))[0]).tolist() == [1]
    assert predictor(model)("3+") == "b"


def test_classes_may_hold_a_limit():
    experiment = experiment_of(file_of(["1", "2", ">2"] * 3), target="x")
    assert list(experiment.train.schema.classes) == ["1", "2", ">2"]


def test_yes_and_no_are_two_answers():
    assert column_of(["Y", "Yes", "Yes", "n", "No", "No"]).field.levels == ("No", "Yes")
    assert column_of(["yes", "TRUE", "1", "no", "0"]).distinct == 2
    assert column_of(["Y", "Yes", "N", "Maybe"]).distinct == 3
    assert column_of(["F", "N", "T", "Y"]).distinct == 4
    assert column_of(["Y", "Yes", "N", "No"], keep_case=True).distinct == 4
    _, model = fitted(["No", "No", "Yes", "Yes"])
    assert shown(model.read(table_of(["Y", "n"]))[1][0]) == ["Yes", "No"]
    assert predictor(model)("Y") == "b"


def test_a_far_value_that_repeats_is_named():
    cells = [*range(10, 30), "-999.0", "-999.0"]
    (note,) = column_of(cells).notes
    assert note.overruled_by.value == ("-999",)
    assert column_of(cells, na_values=("-999",)).missing == 2
    assert codes(column_of([*range(10, 30), *[5000] * 3])) == ["far-off-value"]
    for ordinary in ([*range(10, 30), -999], [*range(90, 100), 99], [*range(500, 510), 0, 0, 0]):
        assert not column_of(ordinary).notes


def test_the_first_rules_read_as_they_did():
    assert shown(column_of(["07/18/40", "07/18/99"], first_rules=True)) == ["2040-07-18", "1999-07-18"]
    assert shown(column_of(["001", "1"], first_rules=True)) == ["1", "1"]
    assert column_of(["8:00", "9:00"], first_rules=True).field.categorical
    assert column_of(["Y", "Yes", "N", "No"], first_rules=True).distinct == 4
    assert column_of([*range(20), "<0.5"], first_rules=True).missing == 1


@pytest.mark.parametrize("first_rules", [False, True])
@pytest.mark.parametrize("cells", [["07/18/40", "07/18/99"], ["8:00", "9:00"], ["<1", "5"]])
def test_a_model_file_keeps_how_its_values_were_read(cells, first_rules, tmp_path):
    experiment, model = fitted(cells * 2 + cells[1:] * 4)
    saved = model_file.Saved.of(model, experiment)
    saved = replace(saved, choices=replace(saved.choices, reading=ReadOptions(first_rules=first_rules)))
    model_file.save(saved, tmp_path / "m.treelab")
    loaded = model_file.load(tmp_path / "m.treelab")
    assert loaded.model.schema.features == model.schema.features
    assert loaded.trained.options_for(b"").first_rules is first_rules


def test_timedelta_objects_are_durations():
    frame = pd.DataFrame({"x": pd.Series([timedelta(hours=hours) for hours in (1, 2, 3, 4)], dtype=object)})
    assert TreeClassifier().fit(frame, list("aabb")).model_.schema.features[0].clock is Clock.DURATION


def test_a_target_of_durations_says_its_unit():
    experiment = experiment_of(file_of(["1h", "2h 5m", "3h", "45m"]), target="x")
    assert "in-seconds" in [note.code for note in experiment.notes]


def test_a_padded_target_names_the_way_to_regression():
    with pytest.raises(TreelabError, match=r"leading zeros.*numeric"):
        experiment_of(file_of(["010", "020", "135"]), target="x", task="regression")


@pytest.mark.parametrize("space", ["\u202f", "\xa0"])
@pytest.mark.parametrize("form", ["1/{}/2020, 1:05 PM", "1:{} PM"])
def test_any_space_may_stand_before_pm(form, space):
    cells = [form.format(number) for number in range(10, 28)]
    odd, plain = column_of([cell.replace(" PM", f"{space}PM") for cell in cells]), column_of(cells)
    assert not odd.field.categorical
    assert (odd.field, odd.values.tolist()) == (plain.field, plain.values.tolist())


@pytest.mark.parametrize(
    "cells",
    [
        [" $1,234.50 ", " $(2.00)", " $-   "],
        [" $   1,234.50 ", " $      (2.00)", " $          -   "],
        ["1.234,50 €", "(2,00) €", " -   € "],
    ],
)
def test_the_accounting_format(cells):
    assert column_of(cells * 3).values.tolist() == [1234.5, -2, 0] * 3


def test_a_dash_without_a_currency_is_still_a_blank():
    assert column_of(["$1.50", "$2.50", "-"] * 3).missing == 3


@pytest.mark.parametrize("word", ["#NV", "#N/D", "#VALEUR!", "#Н/Д", "#ERROR!", "Err:502", "\\N"])
def test_an_error_in_any_language_is_no_category(word):
    cells = ["yes", "no", word] * 3
    assert column_of(cells).field.levels == ("no", "yes")
    assert word in column_of(cells, first_rules=True).field.levels
