import pandas as pd
import pytest
from making import written
from small_tables import rows, sheet
from treelab.core import TreelabError, read_table
from treelab.core.io.formats import delimited


class TestQuotes:
    @pytest.mark.parametrize("separator", [",", "\t", ";"])
    @pytest.mark.parametrize(
        "joined",
        [
            '1,"quick fix,a\n2,screen 15",b\n',
            '1,"quick fix,a\n' + rows(9) + '\n2,screen 15",b\n',
            '1,plain,"a\n2,screen 15",b\n',
            '1,",a\n2,",b\n',
            '1,plain,"\n2,boxed,"\n',
            '1,","\n',
        ],
    )
    def test_a_quote_that_joins_rows_is_refused(self, joined, separator):
        with pytest.raises(TreelabError, match=r"line 32 .*quote"):
            sheet(("size,note,y\n" + rows() + joined + rows()).replace(",", separator))

    @pytest.mark.parametrize("before", [5, 4000])
    def test_in_a_large_file_too(self, monkeypatch, before):
        monkeypatch.setattr(delimited, "LARGE", 1000)
        with pytest.raises(TreelabError, match=f"line {before + 2} opens a quote"):
            sheet("size,note,y\n" + rows(before) + '1,"quick fix,a\n2,screen 15",b\n' + rows(4000))

    @pytest.mark.parametrize(
        "cell", ["two\nlines", "12 High St, Flat 4\nEly, Cambs", "\nset off\n", "a, b\n\nc\r\nd, e, f", ",", ",\n"]
    )
    def test_a_true_cell_of_several_lines_is_read(self, cell):
        read = sheet("size,note,y\n" + rows() + f'1,"{cell}",a\n' + rows())
        assert (len(read.lines), read.cells[1].texts(30, 31)) == (61, [cell])

    def test_a_ditto_mark_between_spaces_is_refused(self):
        with pytest.raises(TreelabError, match=r"line 32 .* ditto"):
            sheet("size note y\n" + rows(30, "{n} {word} {y}") + '1 " a\n')

    def test_a_doubtful_cell_is_named(self):
        read = sheet("size,note,y\n" + rows() + '1,"12 High St, Flat 4\nEly, Cambs",a\n')
        assert [note.code for note in read.notes] == ["lines-joined"]


class TestFullWidth:
    CLEAN = "天气,风,打球\n晴,大,否\n晴,小,是\n雨,大,否\n阴,小,是\n"

    @pytest.mark.parametrize(
        "text",
        [
            CLEAN.replace(",", "，"),
            CLEAN.replace(",", "；"),
            CLEAN.replace(",", "，", 2),
            CLEAN.replace("雨,", "雨，"),
            CLEAN.replace("大,", "大，").replace("小,", "小，").replace("风,", "风，"),
            CLEAN.replace(",", "， "),
            "标题,\n,\n" + "".join(line.replace(",", "，", 1) for line in CLEAN.splitlines(keepends=True)),
        ],
    )
    def test_they_part_cells(self, text):
        pd.testing.assert_frame_equal(read_table(written(text)), read_table(written(self.CLEAN, "clean.csv")))

    def test_a_late_one_is_refused(self):
        with pytest.raises(TreelabError, match="line 402 has a full-width"):
            sheet("size,note,y\n" + rows(400) + "1，plain,a\n")

    def test_in_prose_and_in_quotes_they_are_text(self):
        assert sheet("评论,y\n" + "很好，喜欢,是\n" * 5).cells[0].texts(0, 1) == ["很好，喜欢"]
        assert sheet("评论，y\n" + '"很好，喜欢"，是\n' * 5).cells[0].texts(0, 1) == ["很好，喜欢"]


def test_a_large_file_keeps_its_headers_declarations(monkeypatch):
    monkeypatch.setattr(delimited, "LARGE", 1000)
    read = sheet("y,size,note\nd,c,d\nclass,,\n" + rows(4000, "{y},{n},{word}"))
    assert (read.target, len(read.lines), read.lines[0]) == ("y", 4000, 4)


POLISH = "wiek,miasto,y\n" + "31,Kraków,a\n47,Gdańsk,b\n52,Wrocław,a\n" * 4


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16-le", "utf-16-be"])
def test_more_encodings(encoding):
    assert sheet(POLISH, encoding=encoding).cells[1].texts(0, 3) == ["Kraków", "Gdańsk", "Wrocław"]


def test_western_text_is_not_taken_for_windows_1250():
    text = "edad,lugar,y\n" + rows(30, "{n},España,{y}") + rows(30, "{n},Paris,{y}")
    assert sheet(text, encoding="cp1252").cells[1].texts(0, 1) == ["España"]


def test_an_older_models_files_are_read_as_they_were():
    assert len(sheet("size,note,y\n" + rows() + '1,",a\n2,",b\n', first_rules=True).lines) == 31
    assert sheet(POLISH, encoding="cp1250", first_rules=True).cells[1].texts(1, 2) != ["Gdańsk"]


@pytest.mark.parametrize("header", ["size,kind", '"size","kind"'])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_that_are_joined_with_their_byte_order_marks(header, encoding):
    part = f"{header}\r\n" + "".join(f"{row}.5,{'pq'[row % 2]}\r\n" for row in range(30))
    table = read_table(written(part.encode(encoding) * 2))
    assert (len(table), sorted(set(table.kind))) == (60, ["p", "q"])


@pytest.mark.parametrize(
    ("separator", "late_row", "rows_kept"),
    [(",", "NA,NA,NA", 1), (",", "1.5,NA,NA", 1), (",", ",,", 0), (",", '1.5,2.5,  "3.5"', 1), ("|", "---|---|---", 0)],
)
def test_a_late_row_is_read_in_a_large_file_as_in_a_small_one(separator, late_row, rows_kept, monkeypatch):
    numbers = "".join(f"{row}.5,0.25,{row % 7}.5\n" for row in range(3000)).replace(",", separator)
    path = written(f"a{separator}b{separator}c\n{numbers}{late_row}\n{numbers}")
    small = read_table(path)
    monkeypatch.setattr(delimited, "LARGE", 1000)
    large = read_table(path)
    assert len(large) == 6000 + rows_kept
    pd.testing.assert_frame_equal(large, small)


@pytest.mark.parametrize("step", ["D", "25h"])
@pytest.mark.parametrize("first", ["age", "joined", "number plate"])
def test_a_printed_frame_whose_dates_stand_close_to_their_neighbour(first, step):
    joined = pd.date_range("2020-01-01", periods=12, freq=step)
    plates = [f"AB {number}" for number in range(100, 112)]
    frame = pd.DataFrame({"age": range(31, 43), "joined": joined, "number plate": plates, "y": list("ab") * 6})
    frame.insert(0, first, frame.pop(first))
    read = read_table(written(frame.to_string(), "printed.txt"))
    assert {name: read[name].tolist() for name in frame} == frame.to_dict("list")


def test_a_printed_frame_without_its_index_keeps_a_first_column_of_two_words():
    frame = pd.DataFrame({"when": pd.date_range("2020-01-01", periods=4, freq="25h"), "amount": [1, 5, 2, 8]})
    assert read_table(written(frame.to_string(index=False), "printed.txt")).to_dict("list") == frame.to_dict("list")
