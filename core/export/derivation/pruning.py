"""What pruning did, step by step."""

from collections.abc import Iterator, Mapping

from ...analysis.validation_effect import validation_effect
from ...base.errors import counted
from ...base.progress import checkpoint
from ...explain.labels import Words
from ...explain.prunes import prune_working
from ...pruning.steps import Action
from ..document import Block, Heading, Paragraph, Working
from .history import History
from .measures import trial_lines
from .outline import Outline


def _numbers_in_grown(history: History, outline: Outline) -> dict[int, int]:
    """The outline's numbers, by each node's id in the grown tree."""
    if outline.tree is history.grown:
        return outline.numbers
    pruned, in_grown = history.after(len(history))
    return {int(in_grown[pruned.find(node.path)]): outline.numbers[node.id] for node in outline.nodes}


def _steps_at(history: History, numbers: Mapping[int, int]) -> dict[int, int]:
    """The steps that act on a numbered node, each with that number."""
    return {step: numbers[node] for step, node in enumerate(history.steps.node.tolist()) if node in numbers}


def _step(words: Words, history: History, step: int, number: int) -> Iterator[Block]:
    training_set = history.training_set
    prune = history.prune(step)
    yield Heading(f"Step {step + 1}: node {number}, {words.branch_to(prune.subtree)}", 2)
    yield Paragraph(f"Its subtree has {counted(prune.leaves, 'leaf', 'leaves')}. {prune.summary}")
    lines = prune_working(training_set, prune)
    if prune.action is Action.REDUCED_ERROR and (effect := validation_effect(training_set, prune.tree, prune.node)):
        lines += trial_lines(training_set.criterion, effect)
    yield Working(lines)


def pruning_sections(words: Words, history: History, outline: Outline, leaves_left: int) -> Iterator[Block]:
    steps = _steps_at(history, _numbers_in_grown(history, outline))
    text = f"The tree grew to {history.grown.leaves:,} leaves, and pruning left {leaves_left:,}"
    text += f" in {counted(len(history), 'step')}."
    if len(steps) < len(history):
        text += f" Only the steps at the nodes above are shown: {len(steps):,} of them."
    yield Paragraph(text)
    for step, number in steps.items():
        checkpoint()
        yield from _step(words, history, step, number)
