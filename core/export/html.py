"""One self-contained report: the tree, the scores, and each node's gains and working."""

from collections.abc import Collection, Iterator, Sequence
from html import escape
from importlib.resources import files

from ..analysis.gains import GainTable
from ..base.errors import TreelabError, counted
from ..base.notes import Note, Setting
from ..base.progress import stage
from ..base.text import printable
from ..experiment.experiment import Experiment
from ..experiment.importance import by_impurity
from ..experiment.leaks import leak_notes
from ..experiment.scores import all_scores
from ..experiment.unseen_classes import UNSEEN_CLASSES
from ..explain.labels import MOST_LEVELS_DRAWN, Words, size_of
from ..explain.leaf_reasons import why_leaf, why_one_leaf
from ..explain.rules import rule_of
from ..explain.tables import Grid, gain_grid, importance_grid, score_grids, score_note
from ..explain.working import working
from ..explain.working_grids import working_grids
from ..growing.samples import samples_at
from ..growing.training_set import TrainingSet
from ..models.model import Model
from ..pruning.held_back import growing_rows
from ..tree.node import Node
from .drawing import MOST_NODES
from .picture import as_picture
from .request import Export, ExportRequest

# How many features each node lists, and how many of those get their working.
MOST_FEATURES = 30
MOST_WORKED = 5
# A picture with more leaves than this scrolls sideways, where a smaller one shrinks to the page.
MOST_LEAVES_TO_FIT = 24
WITHHELD_NOTE = Note(
    "The values of columns that the tree does not use are left out, so their branches go by number.",
    code="values-withheld",
    overruled_by=Setting("all_values"),
)
HEAD = (
    '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
)


def _element(name: str, html: str, style: str = "") -> str:
    attribute = f" class={style}" if style else ""
    return f"<{name}{attribute}>{html}</{name}>"


def _text(name: str, text: str, style: str = "") -> str:
    """An element that shows the text as it is, whatever it holds."""
    return _element(name, escape(printable(text)), style)


def _row(cells: Sequence[str], tag: str, numbers: Collection[int], marked: bool = False) -> str:
    inside = "".join(_text(tag, cell, "number" if place in numbers else "") for place, cell in enumerate(cells))
    return _element("tr", inside, "marked" if marked else "")


def _table(grid: Grid) -> str:
    title = _text("h3", grid.title) if grid.title else ""
    head = _row(grid.header, "th", grid.numbers) if grid.header else ""
    body = "".join(_row(row, "td", grid.numbers, place in grid.marked) for place, row in enumerate(grid.rows))
    return title + _element("table", head + body)


def _figure(svg: str) -> str:
    drawn_leaves = svg.count('class="node"') // 2
    without_xml_prologue = svg[svg.index("<svg") :]
    return _element("figure", without_xml_prologue, "wide" if drawn_leaves > MOST_LEAVES_TO_FIT else "")


def _workings(words: Words, table: GainTable) -> Iterator[str]:
    """The arithmetic for the best few features, folded but for the winner's."""
    for feature in table.ranked()[:MOST_WORKED]:
        split = table.split(feature)
        if split is None:
            continue
        tables = "".join(map(_table, working_grids(working(words, table, feature))))
        opening = "<details open>" if feature == table.winner else "<details>"
        summary = _text("summary", f"Working for {words.named(split)}")
        yield f"{opening}{summary}{tables}</details>"


def _outcome(request: ExportRequest, training_set: TrainingSet, node: Node) -> str:
    """Why the node is a leaf, or how it is split."""
    words = request.words(MOST_LEVELS_DRAWN)
    if node.split is None:
        return f"A leaf. {why_leaf(training_set, request.single, node.id).worded(request.naming)}"
    verb = "Split by hand" if node.by_hand else "Split"
    return f"{verb} on {words.named(node.split)}. {words.surrogates_of(node)}"


def _node_sections(request: ExportRequest, training_set: TrainingSet) -> Iterator[str]:
    tree = request.single
    words = request.words(MOST_LEVELS_DRAWN)
    nodes = list(tree.root.walk(request.cut(MOST_NODES).depth))
    samples = samples_at(training_set, tree, [node.id for node in nodes], growing_rows(training_set))
    with stage("Working", len(nodes)) as progress:
        for node in nodes:
            progress.advance()
            heading = _text("h3", f"{words.branch_to(node)} · {size_of(node)}")
            yield f'<section id="node-{node.id}">{heading}'
            yield _text("p", rule_of(request.words(), node))
            yield _text("p", _outcome(request, training_set, node), "aside")
            if node.impurity > 0:
                table = GainTable(training_set, samples[node.id], node.seed)
                yield _table(gain_grid(words, table, MOST_FEATURES))
                yield from _workings(words, table)
            yield "</section>"


def _cautions(model: Model, experiment: Experiment) -> list[Note]:
    """What whoever fitted the model was told about its scores. The report's reader needs that too."""
    unseen = [note for note in experiment.notes if note.code == UNSEEN_CLASSES]
    one_leaf = why_one_leaf(experiment.training_set, model)
    return [*unseen, one_leaf] if one_leaf else [*unseen, *leak_notes(model)]


def _scores(request: ExportRequest, experiment: Experiment) -> Iterator[str]:
    model, words = request.model, request.words()
    # Cross-validation cannot repeat an edit.
    folds = None if model.edited else experiment.choices.scoring.cv
    scores = all_scores(model, experiment.train, experiment.test, folds)
    yield from map(_table, score_grids(words, scores))
    yield _text("p", words.say(score_note(model, scores) or ""), "aside")
    for note in _cautions(model, experiment):
        yield _text("p", words.say(note))
    yield _table(importance_grid(words, {"by impurity": by_impurity(model)}))


def as_html(request: ExportRequest) -> Export:
    experiment = request.experiment
    if experiment is None:
        raise TreelabError(
            "The HTML report needs the training rows. Name their file with ", Setting("data"), ".", code="needs-rows"
        )
    if len(request.model.trees) > 1:
        raise TreelabError("The HTML report explains a single tree, and this model is a forest.", code="needs-one-tree")
    words = request.words()
    picture = as_picture("svg", request, links=True)
    title = f"Decision tree for {words.target}"
    source = f"{experiment.table.name}, {counted(experiment.train.case_count, 'training row')}"
    caption = ["Click a node for its gains and working.", *request.legend, *map(words.say, picture.notes)]
    stylesheet = files(__package__).joinpath("report.css").read_text("utf-8")
    lines = [
        HEAD,
        _text("title", title),
        f"<style>{stylesheet}</style></head><body>",
        _text("h1", title),
        _text("p", f"{source}. {request.heading}.", "aside"),
        _figure(picture.data.decode()),
        _text("p", " ".join(caption), "aside"),
        _text("h2", "Scores"),
        *_scores(request, experiment),
        _text("h2", "Nodes"),
        *([_text("p", words.say(WITHHELD_NOTE), "aside")] if request.withheld else []),
        *_node_sections(request, experiment.training_set),
        "</body></html>",
    ]
    return Export.of(lines, picture.notes)
