import math
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from making import WEATHER, as_csv, experiment_of, written
from treelab.core.export.document import RENDERERS, Table, to_markdown
from treelab.core.homework import papers
from treelab.core.homework.exercise import as_it_stands
from treelab.core.homework.pruning import pruned_by
from treelab.core.homework.variants import draw_variants
from treelab.core.tree.routing import Rows, predictions

SAMPLES = WEATHER.parent


def without_table(document):
    table = next(block for block in document.blocks if isinstance(block, Table))
    return replace(document, blocks=[block for block in document.blocks if block is not table])


@pytest.mark.parametrize(
    ("sample", "values"),
    [
        *(("titanic", {"algorithm": name}) for name in ("id3", "c45", "c45-textbook", "cart")),
        ("titanic", {"one_hot": True}),
        ("diabetes", {}),
    ],
)
def test_the_sheet_is_the_same_whatever_the_answers_are(sample, values):
    """Shuffling the target changes the gains and the tree. Outside the table, the sheet must not change by a letter."""
    experiment = experiment_of(SAMPLES / f"{sample}.csv", **values)
    generator = np.random.default_rng(0)
    source = experiment.train.take(np.arange(14, 30))
    source = replace(source, features=source.features[:4])
    sheets, keys, shapes = set(), set(), set()
    for _ in range(8):
        shuffled = replace(source, target=source.target.take(generator.permutation(len(source))))
        exercise = as_it_stands(shuffled, experiment.choices.settings)
        sheet = without_table(papers.sheet([exercise]))
        sheets.add(tuple(render(sheet) for render in RENDERERS.values()))
        keys.add(to_markdown(without_table(papers.key([exercise]))))
        shapes.add((exercise.root_gains.winner, len(exercise.tree)))
    assert (len(sheets), len(keys)) == (1, 8)
    assert len({winner for winner, _ in shapes}) > 1
    assert len({size for _, size in shapes}) > 1


def grids(markdown):
    """Each table in the text, as a record for each row."""
    found = []
    for text in re.findall(r"(?:^\|.*\n)+", markdown.replace("**", ""), re.MULTILINE):
        header, _, *rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines()]
        found.append([dict(zip(header, row, strict=True)) for row in rows])
    return found


def entropy(rows, column):
    return -sum(n / len(rows) * math.log2(n / len(rows)) for n in Counter(row[column] for row in rows).values())


def parts(rows, feature):
    return {value: [row for row in rows if row[feature] == value] for value in {row[feature] for row in rows}}


def gain(rows, feature):
    after = sum(len(part) / len(rows) * entropy(part, "play") for part in parts(rows, feature).values())
    return entropy(rows, "play") - after


def worked(rows, features, by_ratio):
    """The winner and each feature's figure, by the rules on the sheet."""
    gains = {name: gain(rows, name) for name in features if len(parts(rows, name)) > 1}
    if not by_ratio:
        return max(gains, key=gains.get), gains
    ratios = {name: gains[name] / entropy(rows, name) for name in gains}
    average = sum(gains.values()) / len(gains)
    return max((name for name in gains if gains[name] >= average - 1e-9), key=ratios.get), ratios


@pytest.mark.parametrize("algorithm", ["id3", "c45-textbook"])
def test_a_student_who_works_the_sheet_reaches_the_key(algorithm):
    """From the printed sheet to the printed key, with none of treelab's arithmetic."""
    experiment = experiment_of(WEATHER, algorithm=algorithm)
    by_ratio = algorithm != "id3"
    for exercise in draw_variants(experiment.train, experiment.choices, 5).exercises:
        rows, _, [new_row] = grids(to_markdown(papers.sheet([exercise])))
        key = to_markdown(papers.key([exercise]))
        features = list(new_row)
        assert all(any(row[name] != new_row[name] for name in features) for row in rows)
        assert re.search(rf"H\(D\) = .* {entropy(rows, 'play'):.3f}\$", key)

        expected, waiting = [], [rows]
        while waiting:
            here = waiting.pop()
            if entropy(here, "play") > 0 and len({tuple(map(row.get, features)) for row in here}) > 1:
                winner, figures = worked(here, features, by_ratio)
                expected.append(sorted((name, f"{abs(value):.3f}") for name, value in figures.items()))
                waiting += parts(here, winner).values()
            elif entropy(here, "play") > 0:
                # Its table shows that no feature can split it.
                expected.append([])
        measure = "ratio" if by_ratio else "gain"
        printed = [
            sorted((line["feature"], f"{float(line[measure]):.3f}") for line in grid if line[measure] != "–")
            for grid in grids(key)
            if "best split" in grid[0]
        ]
        assert sorted(printed) == sorted(expected)

        while entropy(rows, "play") > 0 and len({tuple(map(row.get, features)) for row in rows}) > 1:
            winner, _ = worked(rows, features, by_ratio)
            if new_row[winner] not in parts(rows, winner):
                break
            rows = parts(rows, winner)[new_row[winner]]
        [(answer, _)] = Counter(row["play"] for row in rows).most_common(1)
        assert key.endswith(f"**play = {answer}**\n")


def test_a_table_with_every_mix_of_categories_asks_about_a_blank():
    rows = [["a", "b", "y"], ["p", "u", "no"], ["p", "v", "no"], ["q", "u", "no"], ["q", "v", "yes"]]
    experiment = experiment_of(written(as_csv(rows)), algorithm="id3")
    sheet = to_markdown(papers.sheet([as_it_stands(experiment.train, experiment.choices.settings)]))
    [new_row] = grids(sheet)[-1]
    assert list(new_row.values()).count("(blank)") == 1
    assert "enters every branch" in sheet


@pytest.mark.parametrize("method", ["early", "reduced-error"])
def test_the_pruning_question_goes_from_trial_to_trial_to_the_pruned_tree(method):
    experiment = experiment_of(SAMPLES / "titanic.csv", algorithm="id3", prune=method)
    verdicts = set()
    for exercise in draw_variants(experiment.train, experiment.choices, 5).exercises:
        pruned, trials = pruned_by(exercise.pruning, exercise.training_set, exercise.tree)
        losses = [(trial.effect.loss_with, trial.effect.loss_without) for trial in trials]
        assert [trial.is_kept for trial in trials] == [with_it < without for with_it, without in losses]
        verdicts |= {trial.is_kept for trial in trials}
        validation = exercise.training_set.dataset.validation
        said = predictions(pruned, Rows.of([pruned], validation.features, len(validation)))
        assert (said != validation.target.coded_as(pruned.schema.target)).sum() == min(losses[-1])

        sheet = to_markdown(papers.sheet([exercise]))
        rows, _, [new_row], validation_rows = grids(sheet)
        assert [row["row"] for row in validation_rows] == [str(len(rows) + n) for n in range(1, 7)]
        assert all(any(row[name] != new_row[name] for name in new_row) for row in validation_rows)
        assert "with split" not in sheet
        assert to_markdown(papers.key([exercise])).count("with split") == len(trials)
    assert verdicts == {True, False}


def test_a_sheet_on_rates_states_the_weights_and_the_rule_that_its_key_follows():
    table = "area,years,claims\na,3,5\na,1,0\nb,2,1\nb,0.5,1\nc,2,0\n"
    experiment = experiment_of(table, exposure="years", prune="none")
    exercises = [as_it_stands(experiment.train, experiment.choices.settings)]
    sheet, key = to_markdown(papers.sheet(exercises)), to_markdown(papers.key(exercises))
    assert all(words in sheet for words in ("claims / years", "1.66667 ", "count above zero", "row's weight"))
    assert len(re.findall(r"\\sum\s*w", key)) == len(re.findall(r"\{ln\}", key)) > 0
