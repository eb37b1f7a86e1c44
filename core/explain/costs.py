"""Total costs, in words."""

from ..base.notes import Note
from ..base.text import amount
from ..experiment.total_cost import TotalCost
from .labels import Words


def constant_answer(words: Words, cost: TotalCost) -> str:
    """Such as 'always saying bad'."""
    return f"always saying {' or '.join(map(words.shown, cost.answers))}"


def cost_words(words: Words, cost: TotalCost) -> str:
    return f"cost {amount(cost.total)}, against {amount(cost.baseline)} for {constant_answer(words, cost)}"


def cost_note(words: Words, cost: TotalCost) -> Note:
    return Note(f"total {cost_words(words, cost)}", code="total-cost")
