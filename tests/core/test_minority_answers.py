import pytest
from making import experiment_of
from treelab.core.workbench.session import Session


def story(classes, **settings):
    session = Session(experiment_of("x,y\n" + "".join(f"{n % 2},{y}\n" for n, y in enumerate(classes)), **settings))
    session.prune()
    return str(session.view().story)


@pytest.mark.parametrize(
    ("classes", "settings", "why"),
    [
        ("aaaaaaabbb", {"cost": "b=5"}, "It says b, as saying b costs 7 × 1 = 7, and saying a costs 3 × 5 = 15."),
        ("aaaaaaabbb", {"threshold": 0.3}, "It says b, as the share of b, 30.0%, reaches the threshold of 30.0%."),
        (
            "aaaaaaabbb",
            {"threshold": 0.7001, "event": "a"},
            "It says b, as the share of a, 70.00%, is below the threshold of 70.01%.",
        ),
        (
            "aaaaabbbcc",
            {"threshold": 0.5, "event": "c", "cost": "b=2"},
            "20.0%, is below the threshold of 50.0%; saying b costs 5 × 1 + 2 × 1 = 7, and saying a costs 3 × 2 + 2",
        ),
    ],
)
def test_a_leaf_gives_the_arithmetic_for_a_minority_class(classes, settings, why):
    assert why in story(classes, **settings)


def test_the_commonest_class_needs_no_reason():
    assert story("aaaaaaabbb", cost="b=2") == story("aaaaaaabbb")
