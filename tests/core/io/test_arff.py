import pandas as pd
import pytest
from making import experiment_of, written
from treelab.core import TreelabError, read_table
from treelab.core.io.options import ColumnOptions, ReadOptions
from treelab.core.io.role_guesses import WhyTarget
from treelab.core.io.roles import assign_roles
from treelab.core.io.sources import Source
from treelab.core.io.table import Table


def one_attribute(declaration, *values):
    return written(f"@relation r\n@attribute x {declaration} % a remark\n@data\n" + "\n".join(values))


@pytest.mark.parametrize(
    ("declaration", "values", "expected"),
    [
        ("{NA, Yes, yes, '?'}", ["NA", "Yes", "yes", "'?'", "?"], ["NA", "Yes", "yes", "?", None]),
        ("{Y, Yes, N}", ["Y", "Yes", "N"], ["Y", "Yes", "N"]),
        ("string", ["007", "12", "null"], ["007", "12", "null"]),
        ("string", [r"'a\tb'", r"'it\'s 5%'", r"'\u00e9'", "'{5}'"], ["a\tb", "it's 5%", "é", "{5}"]),
        ("integer [0, 9]", ["007", "<null>"], [7, None]),
        ("date 'yy/MM/dd'", ["20/02/01", "?"], [pd.Timestamp("2020-02-01"), None]),
        ("date \"dd.MM.yyyy'T'h:mm a\"", ["'03.04.2021T5:06 PM'"], [pd.Timestamp("2021-04-03 17:06")]),
        ("date yyyyMMdd", ["20210403"], [pd.Timestamp("2021-04-03")]),
        ("date", ["2021-04-03T01:02:03"], [pd.Timestamp("2021-04-03 01:02:03")]),
    ],
)
def test_declarations_win_over_guesses(declaration, values, expected):
    column = read_table(one_attribute(declaration, *values)).x
    assert [None if pd.isna(value) else value for value in column] == expected


def test_values_that_break_their_declaration():
    assert "'c' is not among its labels" in read_table(one_attribute("{a, b}", "a", "c")).attrs["notes"][0]
    with pytest.raises(TreelabError, match="declares dates as yyyy-MM-dd"):
        read_table(one_attribute("date yyyy-MM-dd", "03/04/2021"))
    with pytest.raises(TreelabError, match="relational"):
        read_table(one_attribute("relational", "'1,2'"))


WEIGHTED = "@relation r\n@attribute a real\n@attribute y {p,q}\n@data\n1,p,{5}\n{0 2, 1 q}, {0.5} % why\n3,q\n"
KEEL = "@relation r\n@attribute y {p,q}\n@attribute class real[0,9]\n@inputs class\n@outputs y\n@data\np, 1\nq, 2.5\n"


def test_row_weights_weigh_and_are_never_a_feature():
    weighted, plain = experiment_of(WEIGHTED), experiment_of(WEIGHTED, weight="none")
    assert weighted.train.weights.tolist() == [5, 0.5, 1]
    assert "weight-declared" in [note.code for note in weighted.notes]
    assert plain.train.weights is None
    for experiment in (weighted, plain):
        assert (experiment.train.target.name, [column.name for column in experiment.train.features]) == ("y", ["a"])


def test_keel_names_the_target_unless_the_user_does():
    roles = experiment_of(KEEL).roles
    assert (roles.target, roles.why_target) == (0, WhyTarget.DECLARED)
    assert experiment_of(KEEL, target="class").roles.target == 1


def test_an_old_model_reads_as_it_did():
    def table_of(path):
        return Table.read(Source.open(path), ReadOptions(first_rules=True))

    assert assign_roles(table_of(written(KEEL)), ColumnOptions()).target == 1
    assert table_of(one_attribute("{NA, b}", "NA", "b")).column(0).missing == 1
    assert table_of(one_attribute("string", "7", "12")).column(0).values.tolist() == [7, 12]
