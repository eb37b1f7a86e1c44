import re
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest
import xlsxwriter
import xlwt
from making import model_of
from pyarrow import parquet
from python_calamine import CalamineWorkbook
from treelab.core import TreelabError
from treelab.core.export.predictions import Wanted, predict_table
from treelab.core.io import size
from treelab.core.io.options import ReadOptions
from treelab.core.io.sources import Source
from treelab.core.io.table import Table
from treelab.core.io.writing import write_table

BODY = [[30 + row, 120 + row, 70 + row, "ab"[row % 2]] for row in range(8)]
NAMES = ["age", "high", "low", "y"]


def xlsx(rows, merged=(), more=None):
    """A cell is a value, or a value and its format. `merged` holds first row, first column, last row, last column."""
    with xlsxwriter.Workbook("book.xlsx", {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet("data")
        for area in merged:
            sheet.merge_range(*area, "")
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                value, code = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.write(row, column, value, book.add_format({"num_format": code}))
        if more:
            more(book, sheet)
    return Path("book.xlsx")


def ods(**sheets):
    tables = "".join(f'<table:table table:name="{name}">{rows}</table:table>' for name, rows in sheets.items())
    styles = (
        '<number:number-style style:name="N1"><number:number number:min-integer-digits="3"/></number:number-style>'
        '<style:style style:name="code" style:data-style-name="N1"/>'
    )
    with zipfile.ZipFile("book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:document-content>{styles}{tables}</office:document-content>")
    return Path("book.ods")


def ods_row(*cells):
    return f"<table:table-row>{''.join(cells)}</table:table-row>"


def ods_cell(value, kind="float", more=""):
    holder = "string-value" if kind == "string" else "value"
    return f'<table:table-cell office:value-type="{kind}" office:{holder}="{value}" {more}></table:table-cell>'


def rewritten(path, change, part="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile("changed.xlsx", "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return Path("changed.xlsx")


def texts(path, known=(), **options):
    sheet = Source.open(path).sheet(ReadOptions(**options), known)
    return {name: cells.texts(0, len(cells)) for name, cells in zip(sheet.names, sheet.cells, strict=True)}


def predicted(path, name):
    table = Table.read(Source.open(path), ReadOptions(), {"x"})
    output, _ = predict_table(model_of("x,y\n1,a\n1,a\n5,b\n5,b\n", prune="none"), table, Wanted())
    with Path(name).open("wb") as stream:
        write_table(output, stream, Path(name), raw=False)
    return Path(name)


def test_merged_cells_share_their_value_but_a_title_and_a_footnote_do_not():
    rows = [["Sales"], ["region", "units", "y"], ["north", 1, "a"], ["", 2, "b"], ["south", 3, "a"], ["", 4, "b"]]
    path = xlsx([*rows, [], ["Made up"]], [(0, 0, 0, 2), (2, 0, 3, 0), (4, 0, 5, 0), (7, 0, 7, 2)])
    assert texts(path)["region"] == ["north", "north", "south", "south"]
    assert texts(path, first_rules=True)["region"] == ["north", "", "south", ""]


@pytest.mark.parametrize(
    ("header", "merged", "names"),
    [
        ([["age", "bp", "", "y"], ["", "high", "low"]], [(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 1, 3)], "bp high,bp low"),
        ([["age", "bp", "", "y"], ["", "high", "low"]], [(0, 1, 0, 2)], "bp high,bp low"),
        ([["Survey"], ["", "bp"], NAMES], [(0, 0, 0, 3), (1, 1, 1, 2)], "bp high,bp low"),
        ([["age", "bp", "", "y"], ["", 2011, 2021]], [(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 1, 3)], "bp 2011,bp 2021"),
        ([["age", 2020, "", "y"], ["", "Q1", "Q2"]], [(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 1, 3)], "2020 Q1,2020 Q2"),
        (
            [["age", "blood", "", "y"], ["", "bp"], ["", "high", "low"]],
            [(0, 0, 2, 0), (0, 1, 0, 2), (1, 1, 1, 2), (0, 3, 2, 3)],
            "blood bp high,blood bp low",
        ),
        ([NAMES, []], [(0, column, 1, column) for column in range(4)], "high,low"),
        ([["age", "bp", "", "y"]], [(0, 1, 0, 2)], "bp,bp_2"),
        ([["Survey"], NAMES], [(0, 0, 0, 1)], "high,low"),
    ],
)
def test_a_merged_header_names_every_column(header, merged, names):
    columns = texts(xlsx(header + BODY, merged))
    assert list(columns) == ["age", *names.split(","), "y"]
    assert len(columns["age"]) == len(BODY)


def test_the_upper_row_of_a_header_can_be_skipped_and_a_model_remembers_that():
    path = xlsx([["", "bp"], NAMES, *BODY], [(0, 1, 0, 2)])
    assert list(texts(path, skip_rows=1)) == list(texts(path, known={"high", "low"})) == NAMES


def test_a_hidden_sheet_is_read_only_if_it_is_asked_for():
    def hide(book, _):
        sheet = book.add_worksheet("lookup")
        sheet.write_column(0, 0, ["key", *range(100)])
        sheet.hide()

    path = xlsx([NAMES, *BODY], more=hide)
    assert list(texts(path)) == NAMES
    assert list(texts(path, sheet="lookup")) == list(texts(path, first_rules=True)) == ["key"]


@pytest.mark.parametrize(
    ("value", "code", "text", "at_first"),
    [
        (0.07, "0%", "7%", "0.07"),
        (0.12345, "0.0%;[Red]-0.0%", "12.345%", "0.12345"),
        (84, '0"%"', "84", "84"),
        (84, "0\\%", "84", "84"),
        (501, "00000", "00501", "501"),
        (1234, "000\\-000", "001-234", "1234"),
        (1.5, "000", "1.5", "1.5"),
        (5, "0.00", "5", "5"),
        (time(17, 5), "h:mm", "17:05:00", "17:05:00"),
    ],
)
def test_a_format_that_changes_a_cells_meaning(value, code, text, at_first):
    path = xlsx([["y", "x"], ["a", (value, code)]])
    assert texts(path)["x"] == [text]
    assert texts(path, first_rules=True)["x"] == [at_first]


def test_formats_are_found_where_cells_give_no_place():
    path = xlsx([["y", "x"], ["a", (0.5, "0%")]])
    assert texts(rewritten(path, lambda markup: re.sub(rb' r="\w+"', b"", markup)))["x"] == ["50%"]


def test_xls_has_formats_and_merged_cells():
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for column, name in enumerate(["region", "rate", "code"]):
        sheet.write(0, column, name)
    sheet.write_merge(1, 2, 0, 0, "north")
    for row in (1, 2):
        sheet.write(row, 1, row / 4, xlwt.easyxf(num_format_str="0%"))
        sheet.write(row, 2, row, xlwt.easyxf(num_format_str="000"))
    book.save("book.xls")
    assert texts(Path("book.xls")) == {"region": ["north"] * 2, "rate": ["25%", "50%"], "code": ["001", "002"]}


def test_ods_has_formats_and_merged_cells_and_a_stray_cell_harms_only_its_own_sheet():
    code = ods_cell(7, more='table:style-name="code"')
    data = (
        ods_row(*(ods_cell(name, "string") for name in ("region", "rate", "code")))
        + ods_row(ods_cell("north", "string", 'table:number-rows-spanned="2"'), ods_cell(0.25, "percentage"), code)
        + ods_row("<table:covered-table-cell/>", ods_cell(0.5, "percentage"), code)
    )
    gap = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    stray = ods_row(ods_cell(1)) + gap + ods_row('<table:table-cell table:number-columns-repeated="999"/>', ods_cell(1))
    path = ods(notes=stray, data=data)
    assert texts(path) == {"region": ["north"] * 2, "rate": ["25%", "50%"], "code": ["007"] * 2}
    with pytest.raises(TreelabError, match=r"'notes'.*row 1,000,002 and column 1,000"):
        texts(path, sheet="notes")


def test_a_stray_cell_harms_only_its_own_sheet():
    path = xlsx([NAMES, *BODY], more=lambda book, _: book.add_worksheet("notes").write("XFD1048576", "x"))
    assert list(texts(path)) == NAMES
    with pytest.raises(TreelabError, match=r"'notes'.*stray"):
        texts(path, sheet="notes")


def test_a_sheets_declared_size_is_not_believed():
    path = xlsx([NAMES, *BODY], more=lambda _, sheet: sheet.write("CA1000000", "x"))
    with pytest.raises(TreelabError, match="row 1,000,000 and column 79"):
        texts(rewritten(path, lambda markup: markup.replace(b"A1:CA1000000", b"A1:D9")))
    path = xlsx([NAMES, *BODY], more=lambda book, sheet: sheet.write_blank("XFD1048576", None, book.add_format()))
    assert list(texts(path)) == NAMES


def test_what_unpacks_to_more_than_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr(size, "free_memory", lambda: 50_000_000)
    with pytest.raises(TreelabError, match="its text is too large"):
        texts(xlsx([["note"], *[["x" * 30_000]] * 400]))
    path = rewritten(xlsx([NAMES, *BODY]), lambda markup: markup + b" " * 11_000_000)
    with pytest.raises(TreelabError, match="unpacks to 11 MB"):
        texts(path)
    with zipfile.ZipFile(path) as archive:
        true_size = archive.getinfo("xl/worksheets/sheet1.xml").file_size
    path.write_bytes(path.read_bytes().replace(true_size.to_bytes(4, "little"), (2000).to_bytes(4, "little")))
    with pytest.raises(TreelabError, match="not a workbook that can be read"):
        texts(path)


def test_predicting_to_a_workbook_keeps_every_cells_type():
    formats = {
        date(2021, 3, 4): "d mmm yy",
        datetime(2021, 3, 4, 5, 6): "d/m/yy h:mm",
        time(17, 5): "h:mm",
        timedelta(hours=50): "[h]:mm",
        0.84: "0%",
        501: "00000",
        True: "General",
        "12": "@",
        "=1+1": "General",
    }
    names = [f"as {place}" for place in range(len(formats))]
    path = xlsx([["", "x", "", *names], ["", 1, "", *formats.items()], ["", 5, "", *[12] * len(formats)]])
    predicted(path, "out.xlsx")
    _, first, second = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert first == [1, *formats, "a"]
    assert second == [5, *[12] * len(formats), "b"]
    written = texts(Path("out.xlsx"), {"x"})
    assert {name: written[name] for name in ["x", *names]} == texts(path, {"x"})


def test_a_sheet_with_no_table_points_to_the_others():
    def hide(book, _):
        sheet = book.add_worksheet("rows")
        sheet.write_column(0, 0, ["key", 1, 2])
        sheet.hide()

    with pytest.raises(TreelabError, match=r"no rows.*also 'rows' \(hidden\)"):
        texts(xlsx([["Cover"]], more=hide))


def test_a_column_that_is_partly_formatted_as_percent_keeps_one_scale():
    half = (0.5, "0%")
    path = xlsx([["y", "most", "few"], ["a", half, half], ["b", half, 0.25], ["a", 0.25, 0.25]])
    assert texts(path) == {"y": ["a", "b", "a"], "most": ["50%", "50%", "25%"], "few": ["0.5", "0.25", "0.25"]}


def test_dates_and_times_pass_between_a_workbook_and_parquet():
    noon, midnight = datetime(2021, 3, 4, 12), datetime(2021, 3, 5)
    rows = [[1, (noon, "d/m/yy h:mm"), (time(17, 5), "h:mm")], [5, (midnight, "d/m/yy h:mm")]]
    path = predicted(xlsx([["x", "when", "at"], *rows]), "out.parquet")
    columns = parquet.read_table(path).to_pydict()
    assert (columns["when"], columns["at"]) == ([noon, midnight], [time(17, 5), None])
    book = CalamineWorkbook.from_path(predicted(path, "out.xlsx"))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1][:2] == [1, noon]
