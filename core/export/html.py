"""One self-contained report: the tree, the scores, and each node's gains and working."""

from collections.abc import Collection, Iterator, Sequence
from html import escape
from importlib.resources import files

from ..analysis.gains import GainTable
from ..base.errors import TreelabError, counted
from ..base.progress import stage
from ..base.text import printable
from ..experiment.experiment import Experiment
from ..experiment.importance import by_impurity
from ..experiment.scores import all_scores
from ..explain.labels import Words
from ..explain.reasons import why_leaf
from ..explain.rules import rule
from ..explain.tables import Grid, gain_grid, importance_grid, score_grids, score_note
from ..explain.working import working
from ..growing.samples import samples_at
from ..pruning.plan import growing_rows
from .drawing import MOST_LEVELS, MOST_NODES
from .picture import as_picture
from .request import Export, ExportRequest

# How many features each node lists, and how many of those get their working.
MOST_FEATURES = 30
MOST_WORKED = 5


def _tag(name: str, text: str, style: str = "") -> str:
    return f"<{name}{f' class={style}' * bool(style)}>{escape(printable(text))}</{name}>"


def _row(cells: Sequence[str], tag: str, numbers: Collection[int], marked: bool = False) -> str:
    inside = "".join(_tag(tag, cell, "number" * (place in numbers)) for place, cell in enumerate(cells))
    return f"<tr{' class=marked' * marked}>{inside}</tr>"


def _table(grid: Grid) -> str:
    head = _row(grid.header, "th", grid.numbers) if grid.header else ""
    body = "".join(_row(row, "td", grid.numbers, place in grid.marked) for place, row in enumerate(grid.rows))
    return (_tag("h3", grid.title) if grid.title else "") + f"<table>{head}{body}</table>"


def _workings(words: Words, table: GainTable) -> Iterator[str]:
    for feature in table.ranked()[:MOST_WORKED]:
        if split := table.split(feature):
            lines = working(words, table, feature)
            cells = [[line.label, line.text, line.result and f"= {line.result}"] for line in lines]
            grid = Grid("", [], cells, {2}, {place for place, line in enumerate(lines) if line.final})
            summary = _tag("summary", f"Working for {words.named(split)}")
            yield f"<details{' open' * (feature == table.winner)}>{summary}{_table(grid)}</details>"


def _nodes(request: ExportRequest, experiment: Experiment) -> Iterator[str]:
    tree, training_set, words = request.single, experiment.training_set, request.words(MOST_LEVELS)
    nodes = list(tree.walk(request.cut(MOST_NODES)[0]))
    samples = samples_at(training_set, tree, nodes, growing_rows(training_set))
    with stage("Working", len(nodes)) as progress:
        for node in nodes:
            progress.advance()
            yield f'<section id="node-{node}">' + _tag(
                "h3", f"{words.branch(tree, node)} · {counted(tree.nodes.rows[node], 'row')}"
            )
            yield _tag("p", rule(request.words(), tree, node))
            if tree.is_leaf[node]:
                yield _tag("p", f"A leaf. {why_leaf(training_set, tree, node)}", "aside")
            else:
                split = tree.split(node)
                how = " by hand" * bool(tree.by_hand[node])
                yield _tag("p", f"Split{how} on {words.named(split)}. {words.surrogates(tree, node)}", "aside")
            if tree.nodes.impurity[node] > 0:
                table = GainTable(training_set, samples[node], int(tree.nodes.seed[node]))
                yield _table(gain_grid(words, table, MOST_FEATURES))
                yield from _workings(words, table)
            yield "</section>"


def as_html(request: ExportRequest) -> Export:
    experiment, model = request.experiment, request.model
    if experiment is None:
        raise TreelabError("The HTML report needs the training rows. Name their file with --data.")
    if len(model.trees) > 1:
        raise TreelabError("The HTML report explains a single tree, and this model is a forest.")
    picture, words = as_picture("svg", request, links=True), request.words()
    svg = picture.data.decode()
    scores = all_scores(
        model, experiment.train, experiment.test, None if model.edited else experiment.choices.scoring.cv
    )
    drawn_leaves = svg.count('class="node"') // 2
    lines = [
        (
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><meta name="viewport"'
            ' content="width=device-width">'
        ),
        _tag("title", f"Decision tree for {words.target}"),
        f"<style>{files(__package__).joinpath('report.css').read_text('utf-8')}</style></head><body>",
        _tag("h1", f"Decision tree for {words.target}"),
        _tag(
            "p",
            f"{experiment.table.name}, {counted(len(experiment.train), 'training row')}. {request.heading}.",
            "aside",
        ),
        f"<figure{' class=wide' * (drawn_leaves > 24)}>{svg[svg.index('<svg') :]}</figure>",
        _tag("p", " ".join(["Click a node for its gains and working.", request.blanks, *picture.notes]), "aside"),
        _tag("h2", "Scores"),
        *map(_table, score_grids(words, scores)),
        _tag("p", score_note(model, scores), "aside"),
        _table(importance_grid(words, {"by impurity": by_impurity(model)})),
        _tag("h2", "Nodes"),
        *_nodes(request, experiment),
        "</body></html>",
    ]
    return Export.of(lines, picture.notes)
