import pinning
import pytest

CASES = pinning.cases()


@pytest.fixture(scope="module")
def pinned():
    return pinning.pinned()


@pytest.mark.parametrize("name", CASES)
def test_the_tree_is_the_pinned_one_node_for_node(name, pinned, compiled):
    assert pinning.node_lines(*CASES[name]) == pinned[name]


def test_surrogates_are_among_the_pinned_tests(pinned):
    root = pinned["penguins algorithm=cart missing=surrogate prune=none"][0]
    assert root.count(";") >= 3
