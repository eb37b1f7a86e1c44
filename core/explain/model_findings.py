"""What a whole model rests on and how well it does, in sentences. Each says which rows its figures are of."""

from collections.abc import Mapping

import numpy as np

from ..base.errors import counted
from ..base.text import amount, percent
from ..experiment.importance import by_impurity
from ..experiment.metrics import Score
from ..models.model import Model
from .costs import constant_answer
from .labels import Words
from .tables import most_telling
from .units import distance_text

MOST_FEATURES = 3
# The rows behind each score.
ROWS = {
    "test": "On the held-out rows",
    "cv": "In cross-validation",
    "oob": "On rows that its trees had not drawn",
    "validation": "On the validation rows",
    "train": "On the training rows",
}


def _subject(model: Model) -> str:
    return "the forest" if len(model.trees) > 1 else "the tree"


def feature_findings(words: Words, model: Model) -> list[str]:
    shares = by_impurity(model)
    leading = [feature for feature in np.argsort(-shares, kind="stable").tolist() if shares[feature] > 0]
    if not leading:
        return []
    first, *others = leading[:MOST_FEATURES]
    gains = f"what {_subject(model)}'s splits gain on the training rows"
    text = f"{words.feature(first)} matters most, with {percent(shares[first])} of {gains}"
    following = " and ".join(f"{words.feature(feature)} ({percent(shares[feature])})" for feature in others)
    return [f"{text}, followed by {following}." if others else f"{text}."]


def _opening(model: Model, key: str, score: Score) -> str:
    weighted = ", by weight" if score.weighted else ""
    pruned = ", which also pruned it" if key == "validation" and model.pruning.named_rows else ""
    return f"{ROWS[key]}{pruned}{weighted}, {_subject(model)}"


def _error(words: Words, score: Score) -> str:
    error, baseline = (distance_text(words, score.figures[name]) for name in ("rmse", "baseline_rmse"))
    return f"is typically off by {error} (RMSE), against {baseline} for always guessing the mean."


def _accuracy(score: Score) -> str:
    figures = score.figures
    return (
        f"is right {figures['accuracy']:.1%} of the time, "
        f"against {figures['baseline']:.1%} for always saying the commonest class."
    )


def _outcome(words: Words, score: Score) -> str:
    """Where mistakes have costs, the tree gives up accuracy on purpose, so the cost leads."""
    if score.cost:
        baseline = f"{amount(score.cost.baseline)} for {constant_answer(words, score.cost)}"
        return f"has a total cost of {amount(score.cost.total)}, against {baseline}. It {_accuracy(score)}"
    return _error(words, score) if words.schema.regression else _accuracy(score)


def _selection(words: Words, score: Score, event: int) -> str:
    """Whom the model's answers pick out."""
    name, confusion = words.outcome(event), score.confusion
    said, actual, found = confusion[:, event].sum(), confusion[event].sum(), confusion[event, event]
    if said <= 0:
        return f"never says {name}."
    text = f"says {name} for {percent(said / confusion.sum())} of the rows, rightly in {percent(found / said)} of them"
    return f"{text}, and so finds {percent(found / actual)} of all such cases." if actual > 0 else f"{text}."


def _later(words: Words, score: Score) -> str:
    rows = f"the latest {counted(score.rows, 'row')} by {words.shown(score.later_by)}"
    if score.is_of_other_groups:
        rows += " of groups that it had not seen"
    return (
        f"For a forecast, go by this: fitted on earlier rows and tried on {rows}, such a model {_outcome(words, score)}"
    )


def score_findings(words: Words, model: Model, scores: Mapping[str, Score], event: int | None) -> list[str]:
    """By the score that says most about new rows."""
    key = most_telling(scores)
    score = scores[key]
    opening = _opening(model, key, score)
    findings = [f"{opening} {_outcome(words, score)}"]
    if event is not None:
        findings.append(f"There it {_selection(words, score, event)}")
    if "later" in scores:
        findings.append(_later(words, scores["later"]))
    return findings
