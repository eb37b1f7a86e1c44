import pickle

import pytest
from treelab.core import TreelabError
from treelab.core.base.notes import Act, Note, Setting
from treelab.tui.cli.naming import with_flags
from treelab.tui.naming import on_screen


def test_each_front_end_names_a_setting_its_own_way():
    note = Note("Raise ", Setting("max_depth"), ", or give ", Setting("prune", "none"), ".", code="example")
    assert str(note) == "Raise max_depth, or give prune='none'."
    assert with_flags(note) == "Raise --max-depth, or give --prune none."


def test_the_workbench_names_an_act_by_its_key():
    assert on_screen(Note(Act("undo"), " brings them back.", code="example")) == "u brings them back."


def test_the_setting_that_overrules_can_be_left_unsaid():
    note = Note("Row 1 is the header.", code="example", overruled_by=Setting("header", True)).about("a.csv")
    assert with_flags(note) == "a.csv: Row 1 is the header (--header overrules)."
    assert note.text() == "a.csv: Row 1 is the header."


def test_an_error_keeps_its_note_on_the_way_from_another_process():
    error = TreelabError("Lower ", Setting("max_depth"), code="example")
    assert pickle.loads(pickle.dumps(error)).note == error.note


@pytest.mark.parametrize(
    ("setting", "flags"),
    [
        (Setting("header", True), "--header"),
        (Setting("header", False), "--no-header"),
        (Setting("dayfirst", False), "--monthfirst"),
        (Setting("dayfirst"), "--dayfirst or --monthfirst"),
        (Setting("na_values", ("NA",)), "--na-values NA"),
        (Setting("seed", 0), "--seed 0"),
        (Setting("raw"), "--raw"),
    ],
)
def test_a_setting_as_flags(setting, flags):
    assert with_flags(setting) == flags


def test_a_note_that_mentions_what_overrules_it_says_so_once():
    note = Note("Merged (", Setting("keep_case"), " keeps them)", code="example", overruled_by=Setting("keep_case"))
    assert with_flags(note) == "Merged (--keep-case keeps them)"
