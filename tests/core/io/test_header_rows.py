import pandas as pd
import pytest
import xlsxwriter
from making import experiment_of, written
from small_tables import rows, sheet
from treelab.core import read_table

QUALTRICS = "Q1,Q2,Q3\nHow old?,How packed?,Again?\n" + ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in "123") + "\n"
MONKEY = "id,How do you travel?,,,Again?\n,Car,Bus,Bike,Response\n"
ORANGE = "y\tsize\tcode\tname\tw\nd\tc\td\ts\tc\nclass\t\t\tmeta\tweight\n"


class TestHeaderRows:
    @pytest.mark.parametrize("count", [1, 3, 30])
    @pytest.mark.parametrize("head", [QUALTRICS, "Q1,Q2,Q3\n,Response,Response\n", "Q1,Q2,Q3\nc,d,d\n,,class\n"])
    def test_an_exports_further_rows_are_no_data(self, head, count):
        read = sheet(head + rows(count))
        assert (read.names, len(read.lines)) == (["Q1", "Q2", "Q3"], count)

    @pytest.mark.parametrize(
        "head",
        [
            QUALTRICS.replace("How old?", '"How old?\nIn years"'),
            QUALTRICS.replace("Again?\n", "Again?\n\n"),
            "Q1,Q2,Q3\n-,,\n",
            "Q1,Q2,Q3\nc,d,d\n\n,,class\n",
        ],
    )
    def test_an_untidy_header_keeps_its_first_row(self, head):
        read = sheet(head + rows())
        assert (read.names, len(read.lines)) == (["Q1", "Q2", "Q3"], 30)

    def test_a_comment_with_a_word_for_each_column_is_no_header(self):
        assert sheet("# Made today\nQ1\tQ2\tQ3\n" + rows(30, "{word}\t{y}\t{y}")).names == ["Q1", "Q2", "Q3"]

    def test_questions_over_words_alone(self):
        text = "Q1,Q2\nHow was it packed?,Again?\n" + rows(30, "{word},{y}")
        assert len(sheet(text).lines) == 30
        assert len(sheet(text, keep_rows=True).lines) == 31

    @pytest.mark.parametrize("first", ["1,rare,odd", "refused,plain,a", "<0.5,rare,odd", ",rare,a", ",rare,"])
    def test_an_odd_first_row_is_data(self, first):
        assert len(sheet(f"size,note,y\n{first}\n" + rows()).lines) == 31

    def test_one_letter_codes_are_not_oranges(self):
        assert len(sheet("a,b,y\n" + "c,d,s\nc,m,w\nd,m,s\n" * 5).lines) == 15

    def test_options_under_one_question_are_named_by_both(self):
        text = MONKEY + rows(15, "{n},Car,,Bike,{y}") + rows(15, "{n},,Bus,,{y}")
        names = ["id", *(f"How do you travel? {way}" for way in ("Car", "Bus", "Bike")), "Again?"]
        assert (sheet(text).names, len(sheet(text).lines)) == (names, 30)
        with xlsxwriter.Workbook("book.xlsx", {"strings_to_numbers": True}) as book:
            page = book.add_worksheet()
            for index, line in enumerate(text.splitlines()):
                page.write_row(index, 0, line.split(","))
        pd.testing.assert_frame_equal(read_table("book.xlsx"), read_table(written(text)))

    def test_years_under_one_name(self):
        read = sheet("note,sales,,y\n,2020,2021,\n" + rows(30, "{word},{n},{n}.5,{y}"))
        assert (read.names, len(read.lines)) == (["note", "sales 2020", "sales 2021", "y"], 30)

    def test_oranges_declarations(self):
        text = ORANGE + rows(30, "{y}\t{n}\t{n}\t{word}\t2")
        read = sheet(text)
        assert (read.target, read.weight, read.declared, len(read.lines)) == ("y", "w", {0, 2}, 30)

    @pytest.mark.parametrize("title", ["", "Census,of towns\n", "Census,of towns,England\n\n"])
    @pytest.mark.parametrize("names", ["2011,2021", "2021,2011", "2020-01-22,2020-01-23"])
    def test_years_and_dates_as_names(self, title, names):
        read = sheet(f"{title}town,{names},grew\nAsh,1.2,1.9,yes\nElm,8.4,7.7,no\nFir,3.3,3.6,yes\nOak,5.1,4.8,no\n")
        assert (read.names, len(read.lines)) == (["town", *names.split(","), "grew"], 4)

    def test_oranges_meta_columns_are_set_aside(self):
        text = "y\tsize\tleak\tskip\nd\tc\td\tc\nclass\t\tmeta\ti\n" + rows(30, "{y}\t{n}\t{y}\t{n}")
        assert list(experiment_of(text).roles.set_aside) == ["leak", "skip"]
        assert experiment_of(text, features=["leak"]).roles.features == [2]

    def test_years_over_years_are_data(self):
        assert not sheet("Ash,1950,2011,odd\nElm,1961,2001,no\nFir,1933,1999,no\nOak,1948,2020,no\n").header


def test_an_older_models_files_are_read_as_they_were():
    assert len(sheet(QUALTRICS + rows(), first_rules=True).lines) == 32
    assert not sheet("town,2011,2021\nAsh,1.2,1.9\nElm,8.4,7.7\nFir,3.3,3.6\n", first_rules=True).header
