import pytest
from treelab.core.base.notes import Act, Note, Setting
from treelab.core.settings.choices import OPTIONS
from treelab.tui.naming import in_form, in_workbench, on_screen


@pytest.mark.parametrize(
    ("mention", "words"),
    [
        (Act("undo"), "u"),
        (Setting("max_depth"), "“Depth limit” [press a]"),
        (Setting("one_hot", True), "“One category per split: yes” [press a]"),
        (Setting("dayfirst"), "“Day before month” [press d, then r]"),
        (Setting("depth"), "the command line's --depth"),
    ],
)
def test_a_mention_is_worded_by_its_key_or_its_form(mention, words):
    assert in_workbench(mention) == words


def test_every_option_has_a_form():
    assert [name for name in OPTIONS if in_workbench(Setting(name)) == in_form(Setting(name))] == []


def test_the_way_to_a_form_is_told_once_and_from_the_readers_screen():
    note = Note("Give ", Setting("encoding"), " or ", Setting("not_na"), ".", code="example")
    assert on_screen(note) == "Give “Text encoding” [press d, then r] or “Words that are not blank”."
    assert on_screen(note, pressed=("d",)) == "Give “Text encoding” [press r] or “Words that are not blank”."
