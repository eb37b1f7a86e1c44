"""The sheet and the key, as documents."""

from collections.abc import Callable, Iterator, Sequence

from ..base.text import printable
from ..data.columns import show_number
from ..data.dataset import Dataset
from ..explain.tables import Grid
from ..export.document import Block, Document, Heading, PageBreak, Paragraph, Question, Table
from .exercise import Exercise
from .method import method_paragraphs
from .questions import cell, tasks

NAME_LINE = "Name: " + "_" * 30


def _table(dataset: Dataset) -> Table:
    columns = [*dataset.features, dataset.target]
    tallies = {"count": dataset.counts, "weight": dataset.weights}
    shown = {name: values.tolist() for name, values in tallies.items() if values is not None}
    header = ["row", *(printable(column.name) for column in columns), *shown]
    rows = [
        [
            str(dataset.rows[row] + 1),
            *(cell(column, row) for column in columns),
            *(show_number(values[row]) for values in shown.values()),
        ]
        for row in range(len(dataset))
    ]
    words = {place for place, column in enumerate(columns, 1) if column.field.categorical}
    return Table(Grid("", header, rows, numbers=set(range(len(header))) - words))


def _heading(kind: str, exercise: Exercise) -> Heading:
    title = exercise.training_set.settings.title(exercise.training_set.schema.regression)
    variant = "" if exercise.variant is None else f", variant {exercise.variant}"
    return Heading(f"{kind}{variant}: {title}")


def _setting(exercise: Exercise) -> list[Block]:
    dataset = exercise.training_set.dataset
    text = f"Grow a decision tree that predicts {printable(dataset.target.name)} from this table."
    if dataset.counts is not None:
        text += " Each row stands for as many rows as its count."
    if dataset.weights is not None:
        text += " In shares and means, each row counts by its weight."
    return [Paragraph(f"{text} Give figures to three decimals."), _table(dataset)]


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
