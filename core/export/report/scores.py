"""The report's tables of scores and importance, folded."""

from collections.abc import Iterator

from ...experiment.importance import by_impurity
from ...explain.tables import importance_grid, score_grids, score_note
from ..markup import folded, table_element, text_element
from .study import Study


def scores_section(study: Study) -> Iterator[str]:
    model, words = study.request.model, study.words
    parts = [table_element(grid) for grid in score_grids(words, study.scores)]
    if note := score_note(model, study.scores):
        parts.append(text_element("p", words.say(note), "aside"))
    if model.used:
        parts.append(table_element(importance_grid(words, {"by impurity": by_impurity(model)})))
    yield text_element("h2", "The arithmetic", "arithmetic")
    yield folded("Scores of the whole forest" if study.is_of_forest else "Scores", parts, "arithmetic")
