"""One self-contained report: the tree, the scores, and each node's gains and working."""

from collections.abc import Iterator
from importlib.resources import files

from ..analysis.gains import GainTable
from ..base.errors import counted
from ..base.notes import Note, Setting
from ..base.progress import stage
from ..experiment.experiment import Experiment
from ..experiment.importance import by_impurity
from ..experiment.leaks import leak_notes
from ..experiment.scores import all_scores
from ..experiment.unseen_classes import UNSEEN_CLASSES
from ..explain.labels import MOST_LEVELS_DRAWN, Words, size_of
from ..explain.leaf_reasons import why_leaf, why_one_leaf
from ..explain.rules import rule_of
from ..explain.tables import gain_grid, importance_grid, score_grids, score_note
from ..explain.working import working
from ..explain.working_grids import working_grids
from ..growing.samples import samples_at
from ..growing.training_set import TrainingSet
from ..models.model import Model
from ..pruning.held_back import growing_rows
from ..tree.node import Node
from .dot import graph_lines, layout_attributes
from .drawing import MOST_NODES
from .markup import HEAD, element, table_element, text_element
from .picture import run_graphviz, svg_element
from .request import Export, ExportRequest
from .tree_figure import tree_figure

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


def _figure(svg: str) -> str:
    drawn_leaves = svg.count('class="node"') // 2
    return element("figure", svg, "wide" if drawn_leaves > MOST_LEAVES_TO_FIT else "")


def _workings(words: Words, table: GainTable) -> Iterator[str]:
    """The arithmetic for the best few features, folded but for the winner's."""
    for feature in table.ranked()[:MOST_WORKED]:
        split = table.split(feature)
        if split is None:
            continue
        tables = "".join(map(table_element, working_grids(working(words, table, feature))))
        opening = "<details open>" if feature == table.winner else "<details>"
        summary = text_element("summary", f"Working for {words.named(split)}")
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
            heading = text_element("h3", f"{words.branch_to(node)} · {size_of(node)}")
            yield f'<section id="node-{node.id}">{heading}'
            yield text_element("p", rule_of(request.words(), node))
            yield text_element("p", _outcome(request, training_set, node), "aside")
            if node.impurity > 0:
                table = GainTable(training_set, samples[node.id], node.seed)
                yield table_element(gain_grid(words, table, MOST_FEATURES))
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
    yield from map(table_element, score_grids(words, scores))
    yield text_element("p", words.say(score_note(model, scores) or ""), "aside")
    for note in _cautions(model, experiment):
        yield text_element("p", words.say(note))
    yield table_element(importance_grid(words, {"by impurity": by_impurity(model)}))


def as_html(request: ExportRequest) -> Export:
    experiment = request.explained("The HTML report")
    words = request.words()
    figure = tree_figure(request, request.event)
    picture = run_graphviz(
        "svg", Export.of(graph_lines(figure.boxes, layout_attributes(figure), links=True), figure.notes)
    )
    title = f"Decision tree for {words.target}"
    source = f"{experiment.table.name}, {counted(experiment.train.case_count, 'training row')}"
    caption = ["Click a node for its gains and working.", *request.legend, *map(words.say, picture.notes)]
    stylesheet = files(__package__).joinpath("report.css").read_text("utf-8")
    lines = [
        HEAD,
        text_element("title", title),
        f"<style>{stylesheet}</style></head><body>",
        text_element("h1", title),
        text_element("p", f"{source}. {request.heading}.", "aside"),
        _figure(svg_element(picture)),
        text_element("p", " ".join(caption), "aside"),
        text_element("h2", "Scores"),
        *_scores(request, experiment),
        text_element("h2", "Nodes"),
        *([text_element("p", words.say(WITHHELD_NOTE), "aside")] if request.withheld else []),
        *_node_sections(request, experiment.training_set),
        "</body></html>",
    ]
    return Export.of(lines, picture.notes)
