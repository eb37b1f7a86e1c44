"""treelab fit"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from ...core.base.arrays import Floats
from ...core.base.notes import Note
from ...core.base.text import printable
from ...core.experiment import model_file
from ...core.experiment.experiment import Experiment
from ...core.experiment.importance import by_impurity, by_permutation
from ...core.experiment.leaks import leak_notes
from ...core.experiment.metrics import Score
from ...core.experiment.scores import all_scores
from ...core.explain.constraints import constraint_note
from ...core.explain.decision_legend import decision_legend
from ...core.explain.labels import MOST_LEVELS_DRAWN, Words
from ...core.explain.leaf_reasons import why_one_leaf
from ...core.explain.tables import importance_grid, score_grids, score_note
from ...core.export.plain import tree_lines
from ...core.export.request import ExportRequest
from ...core.growing.training_set import TrainingSet
from ...core.models import model
from ...core.settings.choices import Choices
from .flags import ALL_GROUPS, AsJson, Given, TableFile, command
from .naming import as_flag, with_flags
from .output import print_grid, print_json, print_notes
from .replacing import Force, check_model_output
from .running import watched

MOST_LINES = 200


def _score_record(score: Score) -> dict[str, Any]:
    record: dict[str, Any] = {**score.figures, "rows": score.rows, "weighted": score.weighted}
    if cost := score.cost:
        record |= {"cost": cost.total, "baseline_cost": cost.baseline, "baseline_classes": list(cost.answers)}
    if score.classes:
        record["classes"] = list(score.classes)
        record["confusion"] = score.confusion.tolist()
    return record


def _record(
    experiment: Experiment,
    fitted: model.Model,
    scores: Mapping[str, Score],
    importances: Mapping[str, Floats],
    notes: list[Note],
) -> dict[str, Any]:
    tree = fitted.trees[0]
    names = [field.name for field in fitted.schema.features]
    return {
        "target": fitted.schema.target.name,
        "task": experiment.roles.task,
        "model": fitted.title,
        "pruning": str(fitted.pruning),
        "root": names[tree.split(0).feature] if len(tree) > 1 and len(fitted.trees) == 1 else None,
        "leaves": fitted.leaves,
        "depth": max(each.depth for each in fitted.trees),
        **{key: _score_record(score) for key, score in scores.items()},
        "importance": {key: dict(zip(names, values.tolist(), strict=True)) for key, values in importances.items()},
        "notes": [with_flags(note) for note in [*experiment.notes, *notes]],
    }


def _fitted(experiment: Experiment) -> tuple[model.Model, list[Note]]:
    """The model, and the notes on how it came out."""
    training_set = TrainingSet(experiment.train, experiment.choices.settings)
    fitted = model.fit(training_set)
    one_leaf = why_one_leaf(training_set, fitted)
    notes = [one_leaf] if one_leaf else leak_notes(fitted)
    if promised := constraint_note(Words(fitted.schema), training_set, fitted):
        notes.append(promised)
    return fitted, notes


def _print_tree(request: ExportRequest) -> None:
    print(request.heading)
    for line in decision_legend(request.words(), request.model.decision):
        print(line)
    if len(request.trees) == 1:
        tree = request.single
        depth, _ = request.cut(MOST_LINES)
        print("\n".join(["", *tree_lines(request.words(MOST_LEVELS_DRAWN), tree, depth, request.event)]))
        if depth < tree.depth:
            print(f"\nShown to depth {depth} of {tree.depth}. Save it with -o, and `treelab export` prints it all.")


@command(*ALL_GROUPS)
def fit(
    file: TableFile,
    given: Given,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="MODEL", help="Save the model as a .treelab file.", readable=False),
    ] = None,
    as_json: AsJson = False,
    permutation: Annotated[
        bool, typer.Option("--permutation", help="Add importance by shuffling: on the held-out rows, if there are any.")
    ] = False,
    force: Force = False,
) -> None:
    """Grow, prune and score a tree, and print it.

    Example: treelab fit titanic.csv --test-size 0.25 -o titanic.treelab
    """
    choices = Choices().changed(given)
    experiment = watched(lambda: Experiment.open(file, choices))
    if output:
        check_model_output(output, experiment.inputs, force)
    print_notes([*experiment.notes, *experiment.roles.guesses])
    fitted, notes = watched(lambda: _fitted(experiment))
    scores = watched(lambda: all_scores(fitted, experiment.train, experiment.test, choices.scoring.cv))
    importances = {"impurity": by_impurity(fitted)}
    if permutation:
        importances["permutation"] = watched(lambda: by_permutation(fitted, experiment.test or experiment.train))
    if output:
        watched(lambda: model_file.save(model_file.Saved.of(fitted, experiment), output))
    if as_json:
        print_json(_record(experiment, fitted, scores, importances, notes))
        return
    request = ExportRequest(fitted, naming=as_flag)
    _print_tree(request)
    for grid in score_grids(request.words(), scores):
        print_grid(grid)
    if importances["impurity"].any():
        print_grid(importance_grid(request.words(), {f"by {key}": values for key, values in importances.items()}))
    for note in [*notes, score_note(fitted, scores)]:
        if note:
            print(f"\n{printable(with_flags(note))}")
