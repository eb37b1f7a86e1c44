"""What a model file means never changes, whatever later releases add or take as their defaults."""

import json
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from making import ROOT, TITANIC, WEATHER, experiment_of, written
from treelab.core import TreelabError, load, read_table
from treelab.core.data.columns import Field
from treelab.core.experiment import model_file
from treelab.core.experiment.model_file import LabelType, Saved, layout, version_1
from treelab.core.experiment.reopening import reopen
from treelab.core.growing.samples import recounted
from treelab.core.growing.training_set import TrainingSet
from treelab.core.models.model import fit
from treelab.core.pruning.held_back import growing_rows
from treelab.core.pruning.record import UNFINISHED, ChosenBy, Method, PruningRecord, Scale, Strength
from treelab.core.settings.choices import OPTIONS

FILES = ROOT / "tests" / "files"


def record_of(name):
    return json.loads((FILES / f"{name}.treelab").read_bytes())


def loaded(record):
    return model_file.load(written(json.dumps(record), "m.treelab"))


def saved_again(saved):
    model_file.save(saved, Path("again.treelab"))
    return model_file.load(Path("again.treelab"))


def test_every_option_has_a_pinned_value_for_files_that_lack_it():
    pinned = [*version_1.DEFAULTS, *layout.ADDED_OPTIONS, *layout.UNSAVED_OPTIONS]
    assert sorted(OPTIONS) == sorted(pinned), "Give a new option its line in ADDED_OPTIONS."


def test_every_part_of_a_column_and_of_a_pruning_is_read():
    # A new field fails here: read it with a meaning for files that lack it, and then list it as added.
    added = {"ordered", "exposure", "unit", "clock", "first_year", "limits", "extent"}
    added |= {"ranking", "too_few_rows", "named_rows"}
    record = record_of("version-2")
    stored = {Field: record["target"], PruningRecord: record["pruning"], Strength: record["pruning"]["strength"]}
    assert {each.name for kind, keys in stored.items() for each in fields(kind) if each.name not in keys} == added


def test_a_version_2_file_opens_whole():
    path = FILES / "version-2.treelab"
    saved = model_file.load(path)
    nodes = saved.model.trees[0].nodes
    given = {name: value for name, value in saved.choices.given.items() if name not in layout.ADDED_OPTIONS}
    assert given == {"missing": "surrogate", "class_weight": {"1": 2.0}, "cp": 0.01, "test_size": 0.25}
    assert saved.model.pruning == PruningRecord(Method.COST_COMPLEXITY, strength=Strength(0.01, Scale.CP))
    assert (nodes.rows[0], nodes.counts[0].tolist(), nodes.value[0].tolist()) == (668, [412, 256], [412, 512])
    assert saved.labels == [0, 1]
    titanic = read_table(TITANIC)
    assert (load(path).predict(titanic) == titanic.Survived).sum() == 744


def test_a_new_file_holds_every_option():
    experiment = experiment_of(WEATHER)
    record = json.loads(model_file.encoded(Saved.of(fit(experiment.training_set), experiment), Path()))
    assert set(record["choices"]) == set(OPTIONS) - {"jobs"}
    del record["choices"]["confidence"]
    with pytest.raises(TreelabError, match="lacks 'confidence'"):
        loaded(record)


def test_a_file_that_lacks_a_newer_option_gets_the_pinned_value_and_not_the_default(monkeypatch):
    monkeypatch.setitem(layout.ADDED_OPTIONS, "confidence", 0.1)
    record = record_of("version-2")
    assert json.loads(model_file.encoded(loaded(record), Path()))["needs"] == ["confidence"]
    del record["choices"]["confidence"]
    assert loaded(record).choices.settings.confidence == 0.1
    assert json.loads(model_file.encoded(loaded(record), Path()))["needs"] == []


def test_a_setting_left_to_the_algorithm_keeps_what_it_came_to():
    record = record_of("version-2")
    assert loaded(record).choices.settings.criterion is None
    record["resolved"]["criterion"] = "entropy"
    assert loaded(record).choices.settings.criterion == "entropy"


@pytest.mark.parametrize(
    ("label_type", "names", "labels"),
    [
        (None, ("0", "1"), [0, 1]),
        (None, ("False", "True"), ["False", "True"]),
        (LabelType.TEXT, ("0", "1"), ["0", "1"]),
        (LabelType.FLOAT, ("0", "1"), [0.0, 1.0]),
        (LabelType.BOOLEAN, ("False", "True"), [False, True]),
    ],
)
def test_labels_keep_their_type(label_type, names, labels):
    experiment = experiment_of("x,y\n" + f"1,{names[0]}\n9,{names[1]}\n" * 3, task="classification")
    saved = saved_again(Saved(fit(experiment.training_set), experiment.choices, label_type=label_type))
    assert list(map(repr, saved.labels)) == list(map(repr, labels))


@pytest.mark.parametrize(
    ("words", "choices", "record"),
    [
        ("none", {}, PruningRecord(Method.NONE)),
        ("not finished", {}, UNFINISHED),
        ("pessimistic, confidence 0.25", {}, PruningRecord(Method.PESSIMISTIC, confidence=0.25)),
        (
            "reduced-error, on 1,200 training rows held back",
            {},
            PruningRecord(Method.REDUCED_ERROR, held_back_rows=1200),
        ),
        ("cost-complexity, cp = 0.01", {"cp": 0.01}, Strength(0.01, Scale.CP)),
        ("cost-complexity, α = 0.123457", {"ccp_alpha": 0.1234567}, Strength(0.1234567)),
        (
            "cost-complexity, α = 1.5e-05 by 10-fold cross-validation",
            {},
            Strength(1.5e-5, Scale.ALPHA, ChosenBy.CROSS_VALIDATION, 10),
        ),
        (
            "cost-complexity, α = 0 by a validation fifth of the training rows",
            {},
            Strength(0, Scale.ALPHA, ChosenBy.VALIDATION_FIFTH),
        ),
    ],
)
def test_version_1_pruning_words_become_the_record(words, choices, record):
    if isinstance(record, Strength):
        record = PruningRecord(Method.COST_COMPLEXITY, strength=record)
    saved = loaded(record_of("version-1") | {"pruning": words, "choices": choices})
    assert (saved.model.pruning, str(saved.model.pruning)) == (record, words)
    assert saved_again(saved).model.pruning == record


@pytest.mark.parametrize(
    ("name", "rows_known", "counts_known"),
    [
        ("balanced", True, True),
        ("class-weights", True, True),
        ("regression", True, True),
        ("forest", True, False),
        ("row-weights", False, False),
    ],
)
def test_version_1_true_counts_are_worked_out_or_unknown_until_reopened(name, rows_known, counts_known):
    path = FILES / f"version-1-{name}.treelab"
    saved = model_file.load(path)
    experiment, reopened, _ = reopen(saved, path)
    for model in (saved.model, saved_again(saved).model):
        assert (not model.rows_are_weights, model.counts_known) == (rows_known, counts_known)
        assert str(model.pruning) == record_of(path.stem)["pruning"]
    assert reopened.counts_known
    training_set = TrainingSet(experiment.train, saved.choices.settings)
    for number, (old, counted) in enumerate(zip(saved.model.trees, reopened.trees, strict=True)):
        if saved.choices.settings.forest:
            truth = fit(training_set).trees[number].folded().nodes
        else:
            # Today's default may prune otherwise, so the old splits are counted.
            truth = recounted(training_set, old, growing_rows(training_set)).nodes
        assert counted.nodes.rows == pytest.approx(truth.rows)
        assert counted.nodes.counts == pytest.approx(truth.counts)
        assert counted.nodes.weight == pytest.approx(truth.weight)
        assert counted.answers == pytest.approx(old.answers, rel=1e-12)
        assert counts_known or np.isnan(old.nodes.counts).all()


def test_version_1_weights_that_left_no_trace_in_the_choices_do_not_pass_for_counts():
    record = record_of("version-1-balanced")
    del record["choices"]["class_weight"]
    assert not loaded(record).model.counts_known
