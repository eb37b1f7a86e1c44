import pytest
from treelab.core.export.colours import class_colour
from treelab.tui.styled_text import SOLID, class_bar


@pytest.fixture(autouse=True)
def with_colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)


def cells_by_colour(bar):
    return {span.style: span.end - span.start for span in bar.spans}


def test_a_bar_is_solid_and_shared_by_the_classes():
    bar = class_bar([0.7, 0, 0.3], 10)
    assert bar.plain == SOLID * 10
    assert cells_by_colour(bar) == {class_colour(0): 7, class_colour(2): 3}


def test_a_rare_class_keeps_a_cell():
    assert list(cells_by_colour(class_bar([0.001, 0.998, 0.001], 6)).values()) == [1, 4, 1]


def test_classes_that_outnumber_the_cells_are_marked():
    bar = class_bar([0.1, 0.4, 0.1, 0.3, 0.1], 3)
    assert bar.plain == f"{SOLID}{SOLID}+"
    assert list(cells_by_colour(bar)) == [class_colour(1), class_colour(3)]


def test_patterns_are_for_no_color(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert class_bar([0.5, 0.5], 4).plain == "▒▒██"
