import gzip
import re
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from making import CHINESE, TITANIC, experiment_of, model_of, written
from treelab.core import TreelabError, read_table
from treelab.core.io.formats import delimited
from treelab.core.io.options import ReadOptions
from treelab.core.io.role_guesses import Role, WhyTarget
from treelab.core.io.table import Table
from treelab.core.io.trained import Trained

CLEAN = "age,town,y\n31,Ely,a\n47,Rye,b\n52,Ely,a\n28,Rye,b\n33,Ely,a\n"


def same(path, clean=CLEAN, **options):
    pd.testing.assert_frame_equal(
        read_table(path, **options), read_table(written(clean, "clean.csv")), check_dtype=False
    )


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " ", ", ", "   ")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", ",\n")),
        "\ufeff" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Survey of 2021\n\n" + CLEAN,
        "Survey of 2021,,\n,,\n" + CLEAN + ",,\n,,\n",
        CLEAN + "\nSource: the parish register\n",
        CLEAN.replace("52,", "age,town,y\n52,"),
        CLEAN.replace("age,town", " age , town "),
        CLEAN.replace("52,Ely", "52, ELY "),
        re.sub(r"(\w+)", r'"\1"', CLEAN),
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(text):
    same(written(text))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CHINESE, "gbk"),
        (CHINESE, "utf-16"),
        ("色澤,根蒂,好瓜\n" + "青綠,蜷縮,是\n烏黑,硬挺,否\n" * 4, "big5"),
        ("天気,気温,遊ぶ\n" + "晴れ,暑い,いいえ\n曇り,涼しい,はい\n" * 4, "shift_jis"),
        ("café,prix €,y\n" + "crème,3,a\nthé,2,b\n" * 4, "cp1252"),
    ],
)
def test_encodings(text, encoding):
    same(written(text, encoding=encoding), text)


def test_any_other_encoding_can_be_named():
    text = "χρώμα,y\nμπλε,a\nγκρι,b\n"
    same(written(text, encoding="iso-8859-7"), text, encoding="iso-8859-7")


def test_gzip_parquet_and_arff():
    same(written(gzip.compress(CLEAN.encode()), "data.csv.gz"))
    pd.read_csv(written(CLEAN)).to_parquet("data.parquet")
    same("data.parquet")
    head = "% a comment\n@relation r\n@attribute age numeric\n@attribute 'town' {Ely,Rye}\n@attribute y {a,b}\n@data\n"
    same(written(head + CLEAN.partition("\n")[2], "data.arff"))


def test_a_workbooks_table_is_found_and_another_sheet_can_be_picked():
    with xlsxwriter.Workbook("book.xlsx", {"strings_to_numbers": True}) as book:
        book.add_worksheet("About").write_column(0, 0, ["note", "made up", "for a test"])
        sheet = book.add_worksheet("Data")
        for row, line in enumerate(CLEAN.splitlines(), 2):
            sheet.write_row(row, 1, line.split(","))
    same("book.xlsx")
    assert list(read_table("book.xlsx", sheet="About")) == ["note"]
    with pytest.raises(TreelabError, match="Did you mean 'Data'"):
        read_table("book.xlsx", sheet="Dta")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2,25"], [1.5, 2.25]),
        (["1.234,5", "7"], [1234.5, 7]),
        (["$1,200.50", "($3.00)"], [1200.5, -3]),
        (["10%", "2.5%"], [10, 2.5]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["inf", "-1e3"], [float("inf"), -1000]),
        (["2021-04-03", "2021-12-31 10:00"], [pd.Timestamp("2021-04-03"), pd.Timestamp("2021-12-31 10:00")]),
        (["03/04/2021", "25/04/2021"], [pd.Timestamp("2021-04-03"), pd.Timestamp("2021-04-25")]),
        (["Apr 3, 2021", "4 May 2021"], [pd.Timestamp("2021-04-03"), pd.Timestamp("2021-05-04")]),
        (["2", "4", "more"], ["2", "4", "more"]),
        (["None", "unknown", "some"], ["None", "unknown", "some"]),
        (["EU", "NA", "AS"], ["EU", "NA", "AS"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
    ],
)
def test_cells(cells, values):
    assert read_table(written("x;y\n" + "".join(f"{cell};a\n" for cell in cells))).x.tolist() == values


def test_blanks_and_stray_words_are_reported():
    cells = [*map(str, range(20)), "", "?", "N/A", "#DIV/0!", "refused"]
    frame = read_table(written("x,y\n" + "".join(f"{cell},a\n" for cell in cells)))
    assert frame.x.isna().sum() == 5
    assert any("'refused' read as blank, on line 26" in note for note in frame.attrs["notes"])


def test_an_ambiguous_date_is_asked_about():
    path = written("day,y\n03/04/2021,a\n05/06/2021,b\n")
    with pytest.raises(TreelabError, match="dayfirst=True or dayfirst=False"):
        read_table(path)
    assert read_table(path, dayfirst=False).day[0] == pd.Timestamp("2021-03-04")


def test_a_file_with_no_header():
    frame = read_table(written(CLEAN.partition("\n")[2]))
    assert (list(frame), len(frame)) == (["c1", "c2", "c3"], 5)


def test_titanics_roles():
    roles = experiment_of(TITANIC).roles
    assert (roles.columns[roles.target].name, roles.task) == ("Survived", "classification")
    assert roles.set_aside == {
        "PassengerId": Role.IDENTIFIER,
        "Name": Role.ALL_DIFFERENT,
        "Ticket": Role.FREE_TEXT,
        "Cabin": Role.FREE_TEXT,
    }


def test_a_column_that_the_user_leaves_out_is_no_guess():
    roles = experiment_of(CLEAN, features=["age"]).roles
    assert roles.by_column == [Role.FEATURE, Role.NOT_CHOSEN, Role.TARGET]
    assert roles.why_target is WhyTarget.LAST_USABLE
    assert [note.code for note in roles.guesses] == ["target-guessed"]


def test_rows_with_a_blank_target_are_counted():
    experiment = experiment_of(CLEAN + "40,Ely,\n")
    assert len(experiment.train) == 5
    assert [str(note) for note in experiment.notes] == ["1 row with a blank y left out"]


@pytest.mark.parametrize(
    ("text", "code", "setting"),
    [
        ("Survey\n\n" + CLEAN, "title-skipped", "skip_rows"),
        (CLEAN.partition("\n")[2], "no-header", "header"),
        (CLEAN + "\nSource: the register\n", "rows-skipped", "keep_rows"),
        (CLEAN.replace("47", "N/A"), "blank-words", "not_na"),
        (CLEAN.replace("52,Ely", "52,ELY"), "spellings-merged", "keep_case"),
        (CLEAN.replace("47", "$47"), "units-dropped", "categorical"),
        (CLEAN.replace(",", ";").replace("47", "47,5"), "decimal-comma", "decimal"),
    ],
)
def test_a_guess_carries_its_code_and_the_setting_that_overrules_it(text, code, setting):
    notes = experiment_of(text).roles.notes
    assert [(note.code, note.overruled_by.name) for note in notes if note.overruled_by] == [(code, setting)]


@pytest.mark.parametrize("junk", ["", "Title\n\n"])
def test_the_reader_for_large_files_agrees_with_the_small_one(monkeypatch, junk):
    header, *lines = TITANIC.read_text("utf-8").splitlines(keepends=True)
    path = written(junk + header + "".join(lines * 3) + header + "".join(lines) + "\n\n")
    small = read_table(path)
    monkeypatch.setattr(delimited, "LARGE", 100_000)
    pd.testing.assert_frame_equal(read_table(path), small)
    assert len(small) == 4 * 891


@pytest.mark.parametrize(
    ("middle", "end"),
    [
        (",,,\n", ""),
        ("Second part,,,\nname,age,size,mark\n", ""),
        ("", "Total,9,9.5,\n" + ",,,\n" * 6),
        ('Ely,3,1.5, "a"\n', ""),
        ('"Ely, ",3,1.5,"a, ""b"" c"\n', ""),
    ],
)
def test_the_two_readers_agree_where_the_last_column_is_often_blank(monkeypatch, middle, end):
    half = "Ely,31,1.5,\nRye,,2.5,a\nRye,47,,b\n" * 600
    path = written("name,age,size,mark\n" + half + middle + half + end)
    small = read_table(path)
    monkeypatch.setattr(delimited, "LARGE", 1000)
    large = read_table(path)
    pd.testing.assert_frame_equal(large, small)
    assert [note for note in large.attrs["notes"] if "skipped" in note] == [
        note for note in small.attrs["notes"] if "skipped" in note
    ]


@pytest.mark.parametrize(
    ("text", "values", "words"),
    [
        ("", {}, "empty"),
        ("a,b,y\n", {}, "no rows"),
        (CLEAN + "1,2,3,4\n" + "31,Ely,a\n" * 4, {}, "line 7 has 4 cells"),
        (CLEAN.replace("47,Rye", '47,"Rye'), {}, "line 3 opens a quote"),
        (CLEAN, {"target": "twon"}, "Did you mean 'town'"),
        (CLEAN, {"task": "regression"}, "does not suit regression"),
        (CLEAN.replace("31", "-31"), {"weight": "age"}, "negative"),
        ("x,y\n" + "".join(f"{n % 7},k{n}\n" for n in range(1001)), {"target": "y"}, "up to 1,000"),
        ("," * 100_001 + "\n", {}, "up to 100,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(text, values, words):
    with pytest.raises(TreelabError, match=words):
        experiment_of(text, **values)


PIECES = [*'0123456789,,,;\t|"\n\n\n\r .-e%$/:abNA', "é", "\0", "2021-04-03", "1e999", "inf", "9" * 25, "\ufeff"]
STARTS = [
    b"",
    b"PK\x03\x04",
    b"PAR1",
    b"\x1f\x8b",
    b"@relation x\n@attribute a real\n@data\n",
    b"\xff\xfe",
    b"\xd0\xcf\x11\xe0",
]


@given(
    st.lists(
        st.binary(max_size=60)
        | st.lists(st.sampled_from(PIECES), max_size=60).map(lambda pieces: "".join(pieces).encode()),
        min_size=6,
        max_size=6,
    ),
    st.sampled_from(STARTS),
)
def test_arbitrary_bytes_give_a_tree_or_a_message(files, start):
    for data in [*files, start + files[0]]:
        with suppress(TreelabError):
            assert model_of(Path(written(data))).leaves >= 1


class TestFilesToPredict:
    def read(self, data, **trained):
        trained = {"options": ReadOptions(), "names": ["c2", "c3", "c4"], "width": 4} | trained
        table = Table.like_training(written(data, "new.csv"), Trained(**trained))
        return {name: cells.texts(0, 9) for name, cells in zip(table.sheet.names, table.sheet.cells, strict=True)}

    def test_with_no_header_an_empty_column_keeps_its_place(self):
        assert self.read("a,1,,3\n")["c4"] == ["3"]

    def test_with_no_header_only_a_last_column_that_is_no_feature_may_be_absent(self):
        assert self.read("1,2,3\n", names=["c1", "c2", "c3"])["c3"] == ["3"]
        with pytest.raises(TreelabError, match="no telling which is which"):
            self.read("1,2,3\n")
        assert self.read("c4,c2\n1,2\n")["c4"] == ["1"]

    @pytest.mark.parametrize("encoding", ["iso-8859-7", "utf-8"])
    def test_the_training_files_encoding_is_remembered(self, encoding):
        options = ReadOptions(encoding="iso-8859-7")
        assert self.read("x,y\nμπλε,a\n".encode(encoding), options=options, names=["x"], width=0)["x"] == ["μπλε"]
