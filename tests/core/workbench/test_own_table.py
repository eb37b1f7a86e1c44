from pathlib import Path

import pytest
from making import CHINESE, WEATHER, written
from treelab.core.base.errors import TreelabError
from treelab.core.settings.choices import Choices
from treelab.core.workbench.opening import Request, open_session
from treelab.core.workbench.own_table.editing import Editing
from treelab.core.workbench.own_table.outcome import Outcome, change_between
from treelab.core.workbench.own_table.starting import pasted_draft, with_pasted_rows
from treelab.core.workbench.session import WouldDropEdits


def opened(path=WEATHER, **given):
    session = open_session(Request(path, given))
    return session, Editing(session.state.experiment)


def outcome(editing):
    return Outcome.of(editing.experiment_of(editing.draft))


def told(editing, draft):
    before = outcome(editing)
    editing.become(draft)
    return " ".join(change_between(before, outcome(editing)).sentences)


def test_a_flipped_label_changes_the_root_and_undo_takes_it_back():
    session, editing = opened(algorithm="id3")
    assert "root changed: it now splits on humidity" in told(editing, editing.draft.with_next_value(2, 4))
    assert editing.unsaved
    editing.undo()
    assert not editing.unsaved
    assert outcome(editing).experiment.table is session.state.experiment.table
    editing.redo()
    assert editing.draft.rows[2][4] == "no"


def test_a_change_below_the_root_and_none_at_all_are_told():
    _, editing = opened(algorithm="id3")
    assert told(editing, editing.draft.with_cell(0, 1, "mild")) == "The gains moved, but the tree is the same."
    assert "The root stays. At outlook = rainy" in told(editing, editing.draft.with_cell(13, 3, "false"))


def test_a_slip_that_turns_numbers_into_categories_is_told():
    _, editing = opened(written("x,y\n1.5,2.5\n2.5,3.25\n4,7.5\n"))
    assert "y is now read as categories" in told(editing, editing.draft.with_cell(0, 1, "two"))


@pytest.mark.parametrize("algorithm", ["id3", "c45", "c45-textbook", "cart"])
def test_every_algorithm_follows_chinese_text_with_a_blank(algorithm):
    _, editing = opened(written(CHINESE), algorithm=algorithm)
    assert told(editing, editing.draft.with_cell(0, 1, "").without_row(1))
    assert len(outcome(editing).experiment.table) == len(editing.draft.rows)


@pytest.mark.parametrize(
    "text",
    [
        "size\tbuy\nbig\tyes\nsmall\tno\nbig\tyes",
        "size,buy\rbig,yes\rsmall,no\rbig,yes\r",
        "size  buy\nbig   yes\nsmall no\nbig   yes\n",
        "| size | buy |\n|---|---|\n| big | yes |\n| small | no |\n| big | yes |\n",
    ],
)
def test_pasted_text_becomes_a_table(text):
    draft, _ = pasted_draft(text, Choices())
    assert draft.names == ("size", "buy")
    assert draft.rows == (("big", "yes"), ("small", "no"), ("big", "yes"))
    assert with_pasted_rows(draft, text).rows == draft.rows * 2
    with pytest.raises(TreelabError, match="have 3 cells"):
        with_pasted_rows(draft, "a,b,c\nd,e,f")


def test_an_unfinished_table_says_what_it_lacks():
    editing = Editing()
    for column, lack in [(0, "needs rows"), (2, "a value under class")]:
        with pytest.raises(TreelabError, match=lack):
            outcome(editing)
        editing.become(editing.draft.with_cell(0, column, "a"))
    assert outcome(editing).timeline.tree.leaves == 1


def test_untouched_cells_keep_their_text():
    text = 'code,price,note,y\n007,2.50,=1+1,a\n010,1e3,"two\nlines, ""quoted""",b\n011,NA,Café ,a\n'
    _, editing = opened(written(text))
    editing.become(editing.draft.with_cell(2, 3, "b"))
    assert "formulas" in str(editing.save(Path("out.csv")))
    assert Path("out.csv").read_text("utf-8") == text.removesuffix("a\n") + "b\n"
    assert not editing.unsaved


def test_choices_follow_their_rows_and_columns():
    _, editing = opened(features=("WINDY", "outlook"), validation_rows="4,5", prune="early")
    editing.become(editing.draft.with_name(3, "wind").with_name(4, "go").without_row(3).with_empty_row(0))
    editing.become(editing.draft.without_column(0).with_empty_column(4))
    choices = outcome(editing).experiment.choices
    assert (choices.columns.features, choices.columns.target) == (("wind", "x1"), "go")
    assert choices.scoring.validation_rows == "4"


def test_the_marker_of_held_out_rows_follows_its_column():
    _, editing = opened(test_where="WINDY = true")
    editing.become(editing.draft.with_name(3, "wind"))
    experiment = outcome(editing).experiment
    assert (experiment.choices.columns.test_where, len(experiment.test)) == ("wind=true", 6)
    editing.become(editing.draft.without_column(3))
    assert outcome(editing).experiment.test is None


@pytest.mark.parametrize("name", [" ", "play"])
def test_a_name_must_be_there_and_be_new(name):
    with pytest.raises(TreelabError, match=r"needs a name|already"):
        opened()[1].draft.with_name(0, name)


def test_a_tree_from_an_edited_table_reopens_on_its_own_rows():
    session, editing = opened(algorithm="id3")
    Path("mine-table.csv").write_text("another's", "utf-8")
    editing.become(editing.draft.with_next_value(2, 4))
    session.take(editing.experiment_of(editing.draft), finish=True)
    session.change({"keep_case": True})
    session.save(Path("mine.treelab"))
    session.save(Path("mine.treelab"))
    assert sorted(path.name for path in Path().glob("mine*.csv")) == ["mine-table-2.csv", "mine-table.csv"]
    assert not editing.unsaved
    again = open_session(Request(Path("mine.treelab")))
    assert again.take_notices() == []
    assert again.timeline.tree.root.counts == session.timeline.tree.root.counts == [6, 8]


def test_an_edited_table_drops_edits_by_hand_only_when_allowed():
    session, editing = opened()
    session.split_on(1)
    with pytest.raises(WouldDropEdits):
        session.take(editing.experiment_of(editing.draft.without_row(0)))
    assert session.timeline.tree.edited


def test_the_draft_follows_the_session_but_keeps_edits_that_it_never_took():
    session, editing = opened()
    editing.become(editing.draft.without_row(0))
    session.change({"algorithm": "id3"})
    editing.follow(session.state.experiment)
    assert (len(editing.draft.rows), editing.draft.choices.settings.algorithm) == (13, "id3")
    session.take(editing.experiment_of(editing.draft))
    editing.note_in_session(editing.draft, session.state.experiment)
    session.undo()
    editing.follow(session.state.experiment)
    assert len(editing.draft.rows) == 14


def test_a_file_that_another_program_changed_is_not_saved_over():
    _, editing = opened()
    editing.save(Path("mine.csv"))
    assert editing.draft.files.path_to_save_over == Path("mine.csv")
    Path("mine.csv").write_text("changed", "utf-8")
    assert editing.draft.files.path_to_save_over is None


def test_a_large_table_is_refused_with_the_limit():
    with pytest.raises(TreelabError, match="up to 5,000 rows"):
        pasted_draft("x,y\n" + "1,a\n" * 5001, Choices())


STEPS = "x,y\n1.5,no\n2,no\n3,no\n4,no\n5,yes\n6,yes\n7,yes\n"


def test_a_constraint_follows_its_column_through_a_rename():
    _, editing = opened(written(STEPS), monotone={"x": "+"})
    assert editing.draft.with_name(0, "age").choices.settings.monotone == {"age": "+"}


def test_a_label_that_turns_the_event_round_is_told():
    _, editing = opened(written(STEPS), monotone={"x": "+"})
    assert "The event is now no" in told(editing, editing.draft.with_next_value(3, 1))


def test_another_target_says_which_settings_it_drops():
    session, _ = opened(threshold=0.3, cost="no=3")
    session.change({"target": "outlook"})
    dropped = [str(note).split()[0] for note in session.take_notices() if note.code == "setting-reset"]
    assert sorted(dropped) == ["cost", "threshold"]


def test_a_model_with_a_query_is_not_replaced_unasked_by_one_on_its_edited_rows():
    session, editing = opened(written(STEPS), query="SELECT x * 2 AS twice, y FROM data")
    session.save(Path("m.treelab"))
    assert session.saves.path_for(session.state) == Path("m.treelab")
    session.take(editing.experiment_of(editing.draft.with_next_value(0, 1)))
    assert session.saves.path_for(session.state) is None
    session.save(Path("edited.treelab"))
    assert "query-dropped" in [note.code for note in session.take_notices()]


def test_the_editor_too_says_what_another_target_drops_and_takes_a_named_event_as_meant():
    _, editing = opened(threshold=0.3)
    assert "event is now" not in told(editing, editing.draft.with_choices({"event": "yes"}))
    assert "Dropped with the old target: “Event class”, “Threshold" in told(editing, editing.draft.with_target(3))
