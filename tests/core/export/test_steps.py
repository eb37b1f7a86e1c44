import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from making import DIABETES, IRIS, TITANIC, WEATHER, experiment_of, mixed
from sklearn.exceptions import NotFittedError
from treelab.core import ForestClassifier, TreeClassifier, TreelabError, TreeRegressor, load, read_table
from treelab.core.explain.labels import Words
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.export.steps import Player, Story
from treelab.core.models.model import fit
from treelab.core.workbench.timeline import Timeline


def table(path, target):
    X = read_table(path)
    return X, X.pop(target)


def page_of(X, y, tree=None, **options):
    return (tree or TreeClassifier()).fit(X, y).step_through(X, y, **options).to_html()


def titles(html):
    return [unescape(title) for title in re.findall(r"</div><strong>([^<]*)</strong></div><p>", html)]


def test_the_weather_tree_grows_as_in_the_book():
    html = page_of(*table(WEATHER, "play"), TreeClassifier(algorithm="id3"))
    start, root, *others, end = titles(html)
    assert (start, end) == ("Before any split", "The finished tree: 5 leaves")
    assert root == "Step 1: split on outlook (3 branches)"
    assert len(others) == 2
    assert all(gain in html for gain in ("0.247", "0.152", "0.048", "0.029"))
    assert html.count(">temperature</label>") == 3
    assert "mild" in html


@pytest.mark.parametrize(
    ("source", "values"),
    [
        (IRIS, {}),
        (IRIS, {"prune": "early"}),
        (IRIS, {"prune": "reduced-error"}),
        (TITANIC, {"algorithm": "c45", "features": ["Sex", "Pclass", "SibSp", "Parch", "Embarked"]}),
        (TITANIC, {"max_leaf_nodes": 12, "ccp_alpha": 0.01}),
        (DIABETES, {"max_depth": 3}),
    ],
    ids=str,
)
def test_the_steps_are_the_workbench_s(source, values):
    training_set = experiment_of(source, **values).training_set
    story = Story(Words(training_set.schema), training_set, fit(training_set), most_splits=100)
    acted_on = [*story.splits, *(prune.subtree for prune in story.prunes)]
    timeline = Timeline.start(training_set).to_end()
    assert len(acted_on) == timeline.length
    panels = Player.of(story).panels
    for step, node in enumerate(acted_on, 1):
        then = timeline.at(step)
        assert node.path == then.tree.path(then.node_of(step))
        # A prune's picture still has what it takes away.
        drawn = then.tree if step <= len(story.splits) else timeline.at(step - 1).tree
        assert panels[step].diagram.count("class=box ") == len(drawn)
    assert panels[-1].diagram.count("class=box ") == len(timeline.tree)


def test_every_button_leads_to_a_step_and_no_two_showings_share_one():
    X, y = table(IRIS, "species")
    steps = TreeClassifier().fit(X, y).step_through(X, y)
    first, second = steps._repr_html_(), steps._repr_html_()
    ids = re.findall(r' id="(.*?)"', first + second)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r' for="(.*?)"', first)) <= set(re.findall(r' id="(.*?)"', first))
    assert not set(re.findall(r' name="(.*?)"', first)) & set(re.findall(r' name="(.*?)"', second))
    assert not re.search(r"<script|src=|href=|url\(|@import", first)
    assert not re.search(r"<h\d", first)


def test_every_button_keeps_the_arrow_keys_from_jupyterlab():
    buttons = re.findall("<input .*?>", page_of(*table(WEATHER, "play")))
    assert buttons
    assert all("data-lm-suppress-shortcuts" in button for button in buttons)


def test_a_large_tree_says_what_is_left_out():
    X, y = mixed(0, rows=300, classes=0)
    tree = TreeRegressor(prune="none")
    html = page_of(X, y, tree, max_splits=5)
    assert len(titles(html)) == 7
    assert f"Of the {tree.get_n_leaves() - 1:.0f} splits, the steps show the first 5." in html
    assert "leaves below" in html
    pruned = page_of(X, y, TreeRegressor(ccp_alpha=0.1), max_splits=5)
    assert "The last step sums up the pruning." in pruned
    assert "prune at" not in pruned


def test_a_split_of_many_branches_is_cut_short():
    X = pd.DataFrame({"town": pd.Categorical([f"t{row % 40}" for row in range(200)])})
    assert "28 smaller branches not drawn" in page_of(X, np.arange(200) % 2, TreeClassifier(algorithm="id3"))


def test_a_single_leaf_says_why():
    html = page_of(*table(WEATHER, "play"), TreeClassifier(min_samples_split=100))
    assert titles(html) == ["The finished tree: 1 leaf"]
    assert "a split needs 100" in html


def test_text_stays_text(tmp_path):
    name, level, label = '</script><b a="', "</style>'青绿' &amp;", "<i>是"
    X, y = pd.DataFrame({name: [level, "x"] * 3}), pd.Series([label, "否"] * 3, name="</title>")
    TreeClassifier(algorithm="id3").fit(X, y).step_through(X, y).save("steps.html")
    html = (tmp_path / "steps.html").read_text("utf-8")
    assert not re.search("</script|<b |<i>", html)
    assert html.count("</style>") == 2
    assert html.count("</title>") == 1
    assert all(text in unescape(html) for text in (name, level, label))


def test_a_split_that_was_pruned_keeps_its_column_s_values_to_itself():
    X = pd.DataFrame({"smokes": ["no"] * 30 + ["yes"] * 30, "who": ["Zoltan"] * 2 + ["Zuleika"] * 58})
    y = pd.Series(["b"] * 2 + ["a"] * 28 + ["b"] * 30)
    tree = TreeClassifier(ccp_alpha=0.1).fit(X, y)
    for html in (tree.step_through(X, y).to_html(), tree.export(format="html", X=X, y=y)):
        assert titles(html)[2:4] == ["Step 2: split on who (2 branches)", "Step 3: prune at smokes = no"]
        assert not re.search("Zoltan|Zuleika", html)
    assert "Zoltan" in tree.step_through(X, y, all_values=True).to_html()


def test_a_reopened_tree_has_the_same_steps():
    X, y = table(IRIS, "species")
    tree = TreeClassifier().fit(X, y)
    tree.save("iris.treelab")
    assert load("iris.treelab").step_through(X, y).to_html() == tree.step_through(X, y).to_html()


def test_the_report_folds_the_steps_below_the_findings_and_shows_edits():
    experiment = experiment_of(IRIS, prune="none")
    timeline = Timeline.start(experiment.training_set).to_end()
    edited = timeline.pruned_by_hand(timeline.node_of(3))
    html = export(ExportRequest(edited.model, experiment=experiment), FORMATS["html"]).data.decode()
    in_the_open, _, folded = html.partition("<details class=arithmetic><summary>Watch the tree grow")
    assert "What was found" in in_the_open
    assert titles(folded)[-1] == f"The finished tree: {edited.tree.leaves} leaves"
    assert "only the splits that it has now" in folded
    assert "onpointer" not in html


def test_what_cannot_be_stepped_through():
    X, y = table(WEATHER, "play")
    with pytest.raises(NotFittedError):
        TreeClassifier().step_through(X, y)
    with pytest.raises(TreelabError, match="is a forest"):
        page_of(X, y, ForestClassifier(1))
    with pytest.raises(TreelabError, match="max_splits"):
        page_of(X, y, max_splits=0)
    with pytest.raises(TreelabError, match="not what the model was trained on"):
        TreeClassifier().fit(X, y).step_through(X[:10], y[:10])
