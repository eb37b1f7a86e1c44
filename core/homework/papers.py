"""The sheet and the key, as documents."""

from collections.abc import Callable, Iterator, Sequence

from ..base.text import printable
from ..export.document import Block, Document, Heading, PageBreak, Paragraph, Question
from .exercise import Exercise
from .method import method_paragraphs
from .questions import rows_table, tasks

NAME_LINE = "Name: " + "_" * 30


def _heading(kind: str, exercise: Exercise) -> Heading:
    title = exercise.training_set.settings.title(exercise.training_set.schema.regression)
    variant = "" if exercise.variant is None else f", variant {exercise.variant}"
    return Heading(f"{kind}{variant}: {title}")


def _setting(exercise: Exercise) -> list[Block]:
    dataset = exercise.training_set.dataset
    text = f"Grow a decision tree that predicts {printable(dataset.target.name)} from this table."
    if dataset.counts is not None:
        text += " Each row stands for as many rows as its count."
    if exposure := dataset.target.field.exposure:
        text += f" The target is a rate, and a row weighs in proportion to its {printable(exposure)}."
    if dataset.weights is not None:
        text += " In shares and means, each row counts by its weight."
    # An error is in the target's own units, so it may be of any size.
    precision = "three significant digits" if dataset.schema.regression else "three decimals"
    return [Paragraph(f"{text} Give figures to {precision}."), rows_table(dataset)]


def _sheet(exercise: Exercise) -> Iterator[Block]:
    yield _heading("Worksheet", exercise)
    yield Paragraph(NAME_LINE)
    yield from _setting(exercise)
    yield Heading("Method", 2)
    yield from method_paragraphs(exercise.training_set, any(column.missing for column in exercise.new_row))
    yield Heading("Questions", 2)
    for number, task in enumerate(tasks(exercise), 1):
        yield from (Question(number, *task.asks), *task.given, *task.room)


def _key(exercise: Exercise) -> Iterator[Block]:
    yield _heading("Key", exercise)
    yield from _setting(exercise)
    for number, task in enumerate(tasks(exercise), 1):
        yield from (Question(number, *task.asks), *task.given, *task.answer(exercise))


def _bound(exercises: Sequence[Exercise], pages_of: Callable[[Exercise], Iterator[Block]]) -> Document:
    """Each exercise begins on a new page."""
    blocks: list[Block] = []
    for exercise in exercises:
        if blocks:
            blocks.append(PageBreak())
        blocks += pages_of(exercise)
    return Document("", blocks)


def sheet(exercises: Sequence[Exercise]) -> Document:
    return _bound(exercises, _sheet)


def key(exercises: Sequence[Exercise]) -> Document:
    return _bound(exercises, _key)
