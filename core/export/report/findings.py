"""The report's opening: what was found, in sentences, and what to beware of."""

from collections.abc import Iterator
from pathlib import Path

from ...base.errors import counted
from ...base.notes import Note
from ...experiment.leaks import leak_notes
from ...experiment.reopening import TEST_FILE_CHANGED
from ...experiment.unseen_classes import UNSEEN_CLASSES
from ...explain.constraints import constraint_note
from ...explain.decision_legend import decision_legend
from ...explain.leaf_findings import class_findings, event_findings, value_findings
from ...explain.leaf_reasons import why_one_leaf
from ...explain.model_findings import feature_findings, score_findings
from ...explain.tables import most_telling
from ..markup import element, text_element
from .study import Study


def _leaf_findings(study: Study) -> list[str]:
    if study.segments:
        return event_findings(study.words, study.segments, study.sign_off)
    if study.tree.schema.regression:
        return value_findings(study.words, study.tree, study.held_out, study.held_out_means)
    return class_findings(study.words, study.tree, study.held_out)


def _forest_preface(study: Study) -> str:
    forest = counted(len(study.request.model.trees), "tree")
    return (
        f"The model is a forest of {forest}, which answer together. The segments, the chart and the picture are "
        "of one tree and the training rows that it drew; the scores are of the whole forest."
    )


def _was_pruned_by_test_rows(study: Study) -> bool:
    scoring = study.experiment.choices.scoring
    if not (scoring.test and scoring.validation and study.request.model.pruning.named_rows):
        return False
    return Path(scoring.test).resolve() == Path(scoring.validation).resolve()


def _held_back(study: Study) -> list[str]:
    if rows := study.request.model.pruning.held_back_rows:
        return [f"Pruning held {counted(rows, 'training row')} back. The segments' training figures leave those out."]
    return []


def _basis(study: Study) -> str:
    """How far the findings hold for new rows."""
    if study.experiment.test and _was_pruned_by_test_rows(study):
        return "The held-out rows also chose the pruning, so their figures flatter the model."
    if study.experiment.test:
        return "Held-out rows had no part in growing the model, so their figures are the guide to new rows."
    if most_telling(study.scores) == "train":
        return (
            "No rows were held out. Every figure is from the training rows only, which flatter the model: "
            "expect it to do worse on new rows."
        )
    return (
        "No rows were held out. The segments' figures are from the training rows only, "
        "and tend to be more extreme than new rows will give."
    )


def _cautions(study: Study) -> list[Note]:
    """What whoever fitted the model was told about its scores. The report's reader needs that too."""
    model, experiment = study.request.model, study.experiment
    on_rows = [note for note in experiment.notes if note.code in (UNSEEN_CLASSES, TEST_FILE_CHANGED)]
    one_leaf = why_one_leaf(experiment.training_set, model)
    return [*on_rows, one_leaf] if one_leaf else [*on_rows, *leak_notes(model)]


def findings_section(study: Study) -> Iterator[str]:
    words, model = study.words, study.request.model
    promised = constraint_note(words, study.experiment.training_set, model)
    findings = [
        *_leaf_findings(study),
        *feature_findings(words, model),
        *decision_legend(words, model.decision),
        *([words.say(promised)] if promised else []),
        *score_findings(words, model, study.scores, study.event),
        *_held_back(study),
    ]
    yield text_element("h2", "What was found")
    if study.is_of_forest:
        yield text_element("p", _forest_preface(study))
    yield element("ul", "".join(text_element("li", finding) for finding in findings), "findings")
    yield text_element("p", _basis(study), "aside" if study.experiment.test else "caution")
    for note in _cautions(study):
        yield text_element("p", words.say(note), "caution")
