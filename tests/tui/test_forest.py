import re

import pytest
from driving import workbench
from making import DIABETES, IRIS, TITANIC, experiment_of
from treelab.core.experiment.scores import usual_scores
from treelab.core.growing.training_set import TrainingSet
from treelab.core.models.model import fit
from treelab.core.workbench.forest_errors import errors_by_size


@pytest.mark.parametrize("path", [TITANIC, DIABETES])
def test_the_errors_at_each_size_are_those_of_a_forest_of_that_size(path):
    experiment = experiment_of(path, max_depth=2, test_size=0.25)
    forests = {size: fit(TrainingSet(experiment.train, experiment.forest_settings(size))) for size in (2, 4)}
    errors = errors_by_size(experiment, forests[4])
    for size, forest in forests.items():
        scores = usual_scores(forest, experiment.train, experiment.test, None)
        for key in ("oob", "test"):
            name, value = scores[key].headline
            assert errors[key][size - 1] == pytest.approx(value if name == "RMSE" else 1 - value)


async def test_the_trees_vote_on_one_row_after_another():
    async with workbench(IRIS, forest=6) as screen:
        assert re.search(r"▲ versicolor +\d\d% +[1-5] ", await screen.press("f"))
        await screen.press("number_sign")
        text = await screen.enter(1)
        assert "The forest says setosa · truly setosa" in text
        assert re.search(r"● setosa +100% +6", text)
        assert "● ● ● ● ● ●" in text
        assert re.search(r"━━ out-of-bag 0\.\d+", text)
        assert "◆ 2 trees" in await screen.press("n")
        assert "vote on row 150" in await screen.press("left")
        await screen.press("number_sign")
        assert "truly versicolor" in await screen.enter(51)


async def test_a_small_screen_turns_between_votes_scores_and_maps():
    async with workbench(DIABETES, (80, 24), forest=4, max_depth=2) as screen:
        text = await screen.press("f")
        assert re.search(r"answer +trees", text)
        assert "↑ RMSE" in text
        assert "Tree 1 of 4" in await screen.press("2")
        text = await screen.press("5 n")
        assert all(words in text for words in ("Tree 2 alone", "The mean of 4 trees"))
        for keys in ("", "up"):
            left, right = re.findall(r"↑ (\w+)", await screen.press(keys))[:2]
            assert left == right


async def test_a_forest_over_time_says_why_it_has_no_error_curve():
    async with workbench(DIABETES, forest=2, max_depth=1, time="age") as screen:
        assert "No tree has rows that are a fair test" in await screen.press("f")


async def test_trees_that_are_only_a_root():
    async with workbench(IRIS, forest=2, min_samples_leaf=100) as screen:
        assert "The forest says" in await screen.press("f")
        assert "The mean of 2 trees" in await screen.press("5")
        assert "◀ this row" in await screen.press("escape w")
        assert "◆ 1 leaf" in await screen.press("escape z")
