"""Pictures that stand by themselves, and the event's rate in every view of the tree."""

import re
from xml.etree import ElementTree

import pytest
from making import DIABETES, IRIS, TITANIC, as_csv, model_of
from treelab.core.explain.event_rates import rate_text
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.export.tree_figure import tree_figure

CHURN = "plan,churn\n" + "monthly,Yes\n" * 46 + "monthly,No\n" * 54 + "yearly,Yes\n" * 3 + "yearly,No\n" * 97
LEAST_POINTS = 6.5


def text_of(name, model, **options):
    return export(ExportRequest(model, **options), FORMATS[name]).data.decode()


def figure_of(model, **options):
    request = ExportRequest(model, **options)
    return tree_figure(request, request.event)


def printed_size(model, **options):
    """The picture's sides in inches, the shorter first, and its text's size in points."""
    svg = ElementTree.fromstring(text_of("svg", model, **options))
    sides = sorted(float(svg.get(side).removesuffix("pt")) / 72 for side in ("width", "height"))
    scale = float(re.match(r"scale\(([\d.]+)", svg[0].get("transform")).group(1))
    return *sides, 11 * scale


@pytest.mark.parametrize("name", ["text", "rules", "dot", "svg", "mermaid"])
def test_with_an_event_a_leaf_shows_its_rate(name):
    with_event = text_of(name, model_of(CHURN, prune="none", event="Yes")).replace("#37;", "%")
    assert "46% Yes" in with_event
    assert "3% Yes" in with_event
    assert "% Yes" not in text_of(name, model_of(CHURN, prune="none")).replace("#37;", "%")


def test_inner_nodes_show_it_too_and_weights_are_named():
    assert "all rows  [200 rows, 24% Yes]" in text_of("text", model_of(CHURN, prune="none", event="Yes"))
    weighted = model_of(CHURN, prune="none", event="Yes", class_weight={"Yes": 3})
    assert "[100 rows, 46% Yes (72% by weight)]  → Yes" in text_of("text", weighted)


def test_among_several_classes_another_answer_keeps_its_share():
    assert "[50 rows, 0% virginica]  → setosa (100%)" in text_of("text", model_of(IRIS, event="virginica"))


@pytest.mark.parametrize(("rate", "text"), [(0, "0%"), (0.00046, "0.046%"), (0.046, "4.6%"), (0.0999, "10%")])
def test_a_rare_event_keeps_its_digits(rate, text):
    assert rate_text(rate) == text


def test_the_shade_deepens_with_the_rate():
    figure = figure_of(model_of(CHURN, prune="none", event="Yes"))
    root, monthly, yearly = (sum(bytes.fromhex(box.fill[1:])) for box in figure.boxes)
    assert monthly < root < yearly
    deepest = figure.shading.swatches[-1]
    assert (deepest.text, deepest.fill) == ("46%", figure.boxes[1].fill)


@pytest.mark.parametrize(("criterion", "spread"), [("squared_error", "15,811"), ("absolute_error", "15,000")])
def test_a_spread_is_in_the_target_s_units(criterion, spread):
    prices = as_csv([("x", "price"), *((1, price) for price in (80_000, 90_000, 110_000, 120_000))])
    (root,) = figure_of(model_of(prices, task="regression", features=["x"], criterion=criterion)).boxes
    assert root.lines == ["price = 100,000", f"4 rows, spread {spread}"]


def test_a_branch_is_named_as_in_the_rules():
    model = model_of(TITANIC, features=["Fare"], max_depth=2, prune="none")
    edges = [" ".join(box.edge) for box in figure_of(model).boxes if model.trees[0].node(box.node).is_leaf]
    assert edges == re.findall(r"if (.*) then", text_of("rules", model))


@pytest.mark.parametrize("source", [TITANIC, DIABETES], ids=lambda path: path.stem)
def test_a_large_tree_fits_a_page_and_stays_legible(source):
    model = model_of(source, prune="none", max_depth=6)
    shorter, longer, points = printed_size(model)
    assert shorter <= 7.25
    assert longer <= 9.65
    assert points >= LEAST_POINTS
    _, longer, points = printed_size(model, depth=5)
    assert longer > 20
    assert points == 11


def test_what_is_left_out_is_marked():
    model = model_of(TITANIC, prune="none", max_depth=6)
    boxes = figure_of(model).boxes
    ends = [box for box in boxes if box.node not in {other.parent for other in boxes}]
    below = [int(re.search(r"(\d+) leaves below", box.lines[-1]).group(1)) if box.is_cut else 1 for box in ends]
    assert sum(below) == model.trees[0].leaves


def test_of_many_branches_the_largest_are_drawn():
    rows = [(f"town {number}", "ab"[number % 2]) for number in range(40) for _ in range(2 + number // 10)]
    root, *children = figure_of(model_of(as_csv([("k", "y"), *rows]), algorithm="id3", features=["k"])).boxes
    assert f"… {40 - len(children)} smaller branches not drawn" in " ".join(root.lines)
    assert "k = town 39" in [box.lines[0] for box in children]


@pytest.mark.parametrize(
    ("values", "legend"),
    [
        ({"threshold": 0.4}, "The answer is Yes wherever its share is at least 40%."),
        ({"cost": "Yes=5"}, "least expected cost: taking Yes for No costs 5, and any other mistake costs 1."),
    ],
)
def test_costs_or_a_threshold_bring_the_rate_and_say_why_a_minority_is_said(values, legend):
    text = text_of("text", model_of(CHURN, prune="none", **values))
    assert "[100 rows, 46% Yes]  → Yes" in text
    assert legend in text


def test_a_minority_among_several_classes_has_its_own_share_and_the_palest_fill():
    model = model_of("k,y\n" + "u,a\n" * 7 + "u,b\n" * 2 + "u,c\n", cost="c=20", features=["k"])
    (root,) = figure_of(model).boxes
    assert root.lines[0] == "y = c (10%)"
    assert min(bytes.fromhex(root.fill[1:])) > 230


def test_a_chain_of_splits_is_drawn_whole_since_its_leaves_stand_on_different_levels():
    rows = [(step, "ab"[step % 2]) for step in range(7) for _ in range(2 ** (7 - step))]
    model = model_of(as_csv([("a rather long name", "y"), *rows]), prune="none")
    figure = figure_of(model)
    assert (len(figure.boxes), figure.notes) == (13, [])
    _, _, points = printed_size(model)
    assert points >= LEAST_POINTS
