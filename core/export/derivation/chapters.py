"""The derivation's chapters: the rows, the measure, growing, pruning and the tree."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...base.errors import counted, listing
from ...base.notes import Note, Setting
from ...base.text import amount, printable
from ...explain.constraints import constraint_note
from ...explain.decision_legend import decision_legend
from ...explain.labels import MOST_LEVELS_DRAWN, WEIGHTS_LEGEND, Words
from ...explain.tables import Grid
from ...growing.training_set import TrainingSet
from ...pruning.held_back import growing_rows
from ...pruning.record import Method
from ...pruning.steps import STOP_AFTER
from ..document import Block, Document, Drawing, Heading, Paragraph, Table
from ..request import ExportRequest
from .definitions import definitions
from .disclosure import is_textbook_sized, named_rivals
from .growth import MOST_FEATURES, MOST_WORKED, Growth
from .history import History, history_of
from .outline import Outline
from .pruning import pruning_sections


def _names(words: Words, features: Iterable[int]) -> str:
    return listing([words.feature(feature) for feature in sorted(features)])


def _withheld_notes(words: Words) -> list[Note]:
    if not words.withheld:
        return []
    text = (
        f"No values are shown of {_names(words, words.withheld)}, which the tree does not use: branches go by number."
    )
    return [Note(text, code="values-withheld", overruled_by=Setting("all_values"))]


def _named_notes(words: Words, named: frozenset[int]) -> list[Note]:
    if not named:
        return []
    text = f"The working names the categories of {_names(words, named)}, which the table of rows leaves out as unused."
    return [Note(text, code="rivals-named", overruled_by=Setting("all_values"))]


def _rows_grid(words: Words, training_set: TrainingSet, features: Sequence[int]) -> Grid:
    dataset = training_set.dataset
    columns = [dataset.features[feature] for feature in features]
    amounts = {"count": dataset.counts, "weight": dataset.weights}
    given = {name: values for name, values in amounts.items() if values is not None}
    rows = []
    for row in growing_rows(training_set).rows.tolist():
        target = dataset.target.show(row)
        answer = target if words.schema.regression else words.shown(target)
        cells = [*(column.show(row) for column in columns), *(amount(values[row]) for values in given.values())]
        rows.append([str(dataset.rows[row] + 1), *map(printable, cells), answer])
    return Grid("", ["row", *map(words.feature, features), *given, words.target], rows, numbers={0})


def _rows(request: ExportRequest, words: Words, training_set: TrainingSet) -> Iterator[Block]:
    """A row's own cells say more than counts do, so even the rivals that are named stay out of the table."""
    features = [feature for feature in range(len(words.schema.features)) if feature not in request.withheld]
    if not is_textbook_sized(training_set.dataset) or len(features) > MOST_FEATURES:
        return
    yield Heading("The rows")
    if request.withheld:
        yield Paragraph(f"The columns that the tree does not use are left out: {_names(words, request.withheld)}.")
    yield Table(_rows_grid(words, training_set, features))


def _measure(request: ExportRequest, training_set: TrainingSet) -> Iterator[Block]:
    yield Heading("The measure")
    yield from definitions(training_set)
    words = request.words()
    if promised := constraint_note(words, training_set, request.model):
        yield Paragraph(words.say(promised))
    yield from map(Paragraph, decision_legend(words, request.model.decision))
    if training_set.schema.with_blanks:
        yield Paragraph(request.blanks)
    if request.single.root.is_weighted:
        yield Paragraph(WEIGHTS_LEGEND)


def _outline(request: ExportRequest, words: Words, history: History | None) -> Outline:
    """The tree as it grew, if all of it can be shown; or else what pruning left of it."""
    if history is not None:
        as_grown = Outline.of(request, history.grown)
        if as_grown.is_whole and words.withheld.isdisjoint(history.grown.used):
            return as_grown
    return Outline(request)


def _growing(words: Words, training_set: TrainingSet, outline: Outline, history: History | None) -> Iterator[Block]:
    yield Heading("Growing")
    if history is not None and outline.tree is not history.grown:
        yield Paragraph("These are the nodes that pruning left.")
    if not is_textbook_sized(training_set.dataset) and len(words.schema.features) > MOST_WORKED:
        yield Paragraph(f"At each node, the best {MOST_WORKED} features get their working.")
    yield from Growth(words, training_set, outline).sections()


def _ending(request: ExportRequest, words: Words, outline: Outline, history: History | None) -> Iterator[Block]:
    record = request.model.pruning
    is_as_grown = history is not None and outline.tree is history.grown
    if is_as_grown:
        yield Heading("The tree before pruning")
        yield outline.drawing
    if record.method not in (Method.NONE, Method.EARLY):
        yield Heading("Pruning")
        yield Paragraph(f"Pruning: {record}.")
        if history is not None:
            yield from pruning_sections(words, history, outline, request.single.leaves)
        elif request.model.edited:
            yield Paragraph("The tree was edited by hand, so its pruning cannot be retraced.")
        elif not any(node.stop in STOP_AFTER.values() for node in request.single):
            yield Paragraph("It took nothing away.")
    yield Heading("The tree")
    # Pruning may have moved nodes, so the text's numbers no longer hold.
    yield Drawing(Outline(request).boxes) if is_as_grown else outline.drawing


def derivation(request: ExportRequest) -> tuple[Document, list[Note]]:
    experiment = request.explained("The derivation")
    training_set = experiment.training_set
    named = named_rivals(training_set.dataset, request.withheld)
    words = replace(request.words(MOST_LEVELS_DRAWN), withheld=request.withheld - named)
    history = history_of(training_set, request.model)
    outline = _outline(request, words, history)
    omissions = [*outline.notes, *_withheld_notes(words)]
    source = f"{experiment.table.name}, {counted(experiment.train.case_count, 'training row')}"
    blocks = [
        Paragraph(f"{source}. {request.heading}."),
        # Whoever reads the page cannot change a setting, so the notes go without theirs.
        *(Paragraph(note.text(request.naming)) for note in omissions),
        *_rows(request, words, training_set),
        *_measure(request, training_set),
        *_growing(words, training_set, outline, history),
        *_ending(request, words, outline, history),
    ]
    return Document(f"Deriving the decision tree for {words.target}", blocks), [*omissions, *_named_notes(words, named)]
