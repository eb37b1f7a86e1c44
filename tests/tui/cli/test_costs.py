"""Costs on the command line: the total beside the best constant answer's."""

import numpy as np
import pytest
from making import json_of, output_of, treelab, written

ROWS = "x,y\n" + ('a,"<=50,000"\n' * 12 + "a,>50:K\n" * 8 + 'b,"<=50,000"\n' * 20) * 3
COSTS = ["--cost", ">50:K=5", "--cost", "<=50,000:>50:K=0.5"]


def test_every_score_has_its_total_and_the_constant_answers():
    record = json_of("fit", written(ROWS), *COSTS, "--test-size", 0.25, "--cv", 3, "--forest", 5)
    for key in ("train", "test", "cv", "oob"):
        score = record[key]
        confusion = np.array(score["confusion"])
        assert score["classes"] == ["<=50,000", ">50:K"]
        assert score["cost"] == 0.5 * confusion[0, 1] + 5 * confusion[1, 0] > 0
        assert (score["baseline_cost"], score["baseline_classes"]) == (0.5 * confusion[0].sum(), [">50:K"])
    assert "cost" not in json_of("fit", "data.csv")["train"]


def test_fit_and_predict_say_it_in_words():
    text = " ".join(output_of("fit", written(ROWS), *COSTS, "-o", "m.treelab").split())
    assert "least expected cost" in text
    assert "total cost 18 cost of always saying >50:K 48" in text
    later = written("x,y\nb,>50:K\nb,new\na,\n", "later.csv")
    notes = treelab("predict", "m.treelab", later).stderr
    assert "total cost 6, against 1 for always saying >50:K" in notes


def test_shuffling_is_judged_by_cost():
    importance = json_of("fit", written(ROWS), *COSTS, "--permutation")["importance"]["permutation"]
    assert importance["x"] > 0.3


def test_an_unknown_class_is_refused_by_name():
    assert "--cost: There is no class 'rich'" in treelab("fit", written(ROWS), "--cost", "rich=2").stderr


def test_asking_for_shares_changes_no_prediction():
    output_of("fit", written(ROWS), *COSTS, "-o", "m.treelab")
    assert ">50:K,0.6,0.4" in output_of("predict", "m.treelab", "data.csv", "--proba")


def test_the_derivation_prunes_by_cost():
    rows = ROWS + 'c,"<=50,000"\n' * 10 + "c,>50:K\n" * 10
    output_of("fit", written(rows), *COSTS, "--cp", 0.05, "-o", "m.treelab")
    text = output_of("export", "m.treelab", "--format", "markdown")
    assert "its cost over the root" in text
    assert "It says" in text


@pytest.mark.parametrize("flags", [("--count", "n"), ("--weight", "n", "--count", "none")])
def test_predict_scores_a_tally_as_fit_does(flags):
    tally = written("plan,n,left\na,12,yes\na,8,no\nb,4,yes\nb,36,no\n")
    train = json_of("fit", tally, "--target", "left", "--cost", "yes=3", "--max-depth", 1, *flags, "-o", "m.treelab")
    notes = treelab("predict", "m.treelab", tally).stderr
    assert f"accuracy {train['train']['accuracy']:.3f}" in notes
    assert "total cost 20, against 44" in notes
    assert output_of("predict", "m.treelab", written("plan,n\na,\n", "new.csv")).endswith("a,,yes\n")
