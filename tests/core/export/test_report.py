import re
from html.parser import HTMLParser

import pytest
from making import DIABETES, IRIS, TITANIC, as_csv, experiment_of, model_of, written
from treelab.core import TreelabError
from treelab.core.experiment.leaks import leak_notes
from treelab.core.export import FORMATS, ExportRequest, export
from treelab.core.growing.training_set import TrainingSet
from treelab.core.models.model import fit

NAME, LEVEL, LABEL = '<script>"x"</script>', "R&amp;D \\N <b>", "<i>it's"
AWKWARD = as_csv([(NAME, "y"), *[(LEVEL, LABEL), ("tab\x1b[2J", "b"), ("tab\x1b[2J", "b")] * 3])
CHURN = "plan,churn\n" + "monthly,Yes\n" * 46 + "monthly,No\n" * 54 + "yearly,Yes\n" * 4 + "yearly,No\n" * 96
LATER = "plan,churn\n" + "monthly,Yes\n" * 3 + "monthly,No\n" * 7 + "yearly,Yes\n" + "yearly,No\n" * 29


class Report(HTMLParser):
    def __init__(self, source, tree=None, **values):
        super().__init__()
        self.tags, self.links, self.ids, self.text = set(), [], set(), ""
        experiment = experiment_of(source, **values)
        model = fit(TrainingSet(experiment.train, experiment.choices.settings))
        self.html = export(ExportRequest(model, tree=tree, experiment=experiment), FORMATS["html"]).data.decode()
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]
        self.ids |= {value for name, value in attributes if name == "id"}

    def handle_data(self, data):
        self.text += data

    @property
    def headings(self):
        return re.findall(r"<h2.*?>(.*?)</h2>", self.html)


def test_the_report_is_whole_and_self_contained():
    report = Report(TITANIC, max_depth=2, test_size=0.25)
    assert all(
        words in report.text
        for words in ("held-out", "Confusion matrix", "Working for Sex = female", "depth limit", "less than Sex")
    )
    assert sorted(report.links) == [f"#node-{node}" for node in range(7)]


def test_the_report_keeps_text_as_text():
    report = Report(AWKWARD, encoding="utf-8")
    assert not report.tags & {"script", "b", "i"}
    assert NAME in report.text
    assert LEVEL in report.text


def test_the_report_carries_the_cautions_about_its_scores():
    copied = "refunded,y\n" + "yes,left\nno,stayed\nno,stayed\n" * 400
    model = model_of(copied, max_depth=1)
    (leak,) = leak_notes(model)
    assert str(leak) in Report(copied, max_depth=1).text
    held_out = written("k,y\nu,high.\nv,low\n", "test.csv")
    assert "never saw 'high.'" in Report("k,y\n" + "u,high\nv,low\n" * 3, max_depth=1, test=str(held_out)).text


def test_findings_come_first_and_the_arithmetic_is_folded():
    report = Report(CHURN, prune="none")
    assert report.headings == ["What was found", "Segments", "Gains", "The tree", "The arithmetic"]
    in_the_open, _, _ = report.html.partition("<details class=arithmetic>")
    assert "46% Yes" in in_the_open
    assert "Confusion matrix" not in in_the_open
    assert "Working for" not in in_the_open


def test_findings_say_when_they_are_of_training_rows():
    text = Report(CHURN, prune="none").text
    assert "churn = Yes in 25% of the training rows: 50 of 200." in text
    assert "holds 50% of the training rows, and 92% of those with churn = Yes." in text
    assert "from the training rows only" in text


def test_findings_and_the_chart_are_of_held_out_rows_where_there_are_any():
    report = Report(CHURN, prune="none", test=str(written(LATER, "later.csv")))
    assert "churn = Yes in 10% of the held-out rows: 4 of 40." in report.text
    assert "plan = monthly. It has churn = Yes in 30% of its 10 held-out rows, 3.0 times the overall" in report.text
    assert "training rows only" not in report.text
    points = re.search(r'class="leading" points="(.*?)"', report.html).group(1).split()
    (left, bottom), (x, y), (right, top) = (map(float, point.split(",")) for point in points)
    assert ((x - left) / (right - left), (y - bottom) / (top - bottom)) == pytest.approx((0.25, 0.75), abs=0.001)


def test_held_out_rows_that_miss_a_segment_or_hold_no_event():
    report = Report(CHURN, prune="none", test=str(written("plan,churn\nyearly,No\nyearly,No\n", "later.csv")))
    assert "46% of its 100 training rows; no held-out row falls there." in report.text
    assert not re.search(r"\bnan\b", report.html)


def test_a_slight_leaf_is_no_headline():
    text = Report(CHURN + "trial,Yes\n", prune="none").text
    assert re.search(r"highest-ranked segment with at least 2% of the training rows is leaf \d: plan = monthly", text)


def test_regression_speaks_in_the_target_s_units():
    homes = "rooms,price\n" + "2,90000\n2,110000\n5,290000\n5,310000\n" * 3
    later = written("rooms,price\n2,100000\n5,320000\n5,340000\n", "later.csv")
    report = Report(homes, task="regression", prune="none", test=str(later))
    assert "where rooms > 3.5. Its 2 held-out rows average 330,000, and the tree puts it at 300,000" in report.text
    assert "typically off by 25,820 (RMSE)" in report.text
    assert "Gains" not in report.headings


def test_several_classes_each_get_a_sentence_unless_one_is_the_event():
    assert "says setosa is leaf 1" in Report(IRIS, max_depth=2).text
    assert "Gains" in Report(IRIS, max_depth=2, event="virginica").headings


@pytest.mark.parametrize("source", [CHURN, IRIS, DIABETES], ids=["event", "classes", "regression"])
def test_a_single_leaf_has_no_segments(source):
    report = Report(source, min_samples_split=1000)
    assert report.headings == ["What was found", "The tree", "The arithmetic"]
    assert re.search("no split|finds no group", report.text)


def test_a_forest_s_tree_is_told_from_the_forest():
    report = Report(CHURN, tree=2, forest=3)
    assert "Tree 2 of 3 in a forest for churn" in report.text
    assert "the forest is right" in report.text
    assert "Working for" not in report.text
    assert report.links == []
    with pytest.raises(TreelabError, match="Pick it with"):
        Report(CHURN, forest=3)


def test_every_drawn_node_leads_to_its_working():
    report = Report(TITANIC, prune="none", features=["Sex", "Age", "Fare"])
    assert report.links
    assert {link.removeprefix("#") for link in report.links} <= report.ids
    assert re.search(r"\d+ more segments", report.text)


def test_costs_are_stated_with_their_total():
    text = Report(CHURN, prune="none", cost="Yes=5", test=str(written(LATER, "later.csv"))).text
    assert "taking Yes for No costs 5" in text
    assert "On the held-out rows, the tree has a total cost of 12, against 36 for always saying Yes." in text
    assert "says Yes for 25% of the rows, rightly in 30% of them, and so finds 75% of all such cases." in text


def test_validation_rows_are_said_to_have_pruned_only_if_they_did():
    assert "also pruned it" not in Report(TITANIC, validation_rows="1-200", max_depth=2).text
    assert "also pruned it" in Report(TITANIC, validation_rows="1-200", max_depth=2, prune="reduced-error").text


def test_the_findings_say_which_rows_the_pruning_took():
    assert "Pruning held 297 training rows back" in Report(TITANIC, max_depth=2, prune="reduced-error").text
    later = str(written(LATER, "later.csv"))
    assert "also chose the pruning" in Report(CHURN, prune="reduced-error", validation=later, test=later).text


def test_a_weighted_mean_is_called_one():
    assert re.search(r"Overall, \w+ averages .* rows \(by weight\)", Report(DIABETES, weight="age", test_size=0.3).text)


def test_held_out_rows_that_weigh_nothing_give_no_figure():
    rows = "".join(f"{kind},1,train,{kind}\n" * 3 + f"{kind},{int(kind != 'a')},test,{kind}\n" for kind in "abc")
    assert "nan%" not in Report("x,w,part,y\n" + rows, weight="w", count="none", test_where="part=test").text
