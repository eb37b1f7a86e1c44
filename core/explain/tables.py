"""Tables of text that the command line, the workbench and the report all show."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.gains import GainTable
from ..base.arrays import Floats
from ..base.errors import counted
from ..base.text import amount, figure, printable, width
from ..data.columns import Column, ColumnKind
from ..experiment.metrics import NAMES, Score, by_class
from ..experiment.scores import LABELS
from ..io.roles import Roles
from ..models.model import Model
from .labels import Words
from .reasons import why_feature

MOST_CLASSES = 12
MOST_IMPORTANCES = 15


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    # The columns that align to the right, and the rows that stand out.
    numbers: Collection[int] = ()
    marked: Collection[int] = ()


def kind_words(column: Column) -> str:
    if column.field.categorical:
        return counted(column.distinct, "category", "categories")
    return "date" if column.field.kind is ColumnKind.DATE else "number"


def column_grid(roles: Roles) -> Grid:
    rows = []
    for index, (column, reason) in enumerate(zip(roles.columns, roles.reasons, strict=True)):
        field = column.field
        values = (
            ", ".join(field.levels[:4]) + ", …" * (len(field.levels) > 4)
            if field.categorical
            else " to ".join(map(field.show, column.extremes or ()))
        )
        role = (
            f"target ({roles.why_target})"
            if index == roles.target
            else reason
            if reason == "weight"
            else f"set aside: {reason}"
            if reason
            else "feature"
        )
        shown = printable(values)
        rows.append(
            [
                printable(column.name),
                kind_words(column),
                f"{column.missing:,}",
                shown[:39] + "…" if len(shown) > 40 else shown,
                role,
            ]
        )
    return Grid("", ["column", "kind", "blank", "values", "use"], rows, {2}, {roles.target})


def gain_grid(words: Words, table: GainTable, most: int | None = None) -> Grid:
    measures, ranked = list(table.measures.values()), table.ranked()[:most]
    rows = []
    for feature in ranked:
        split = table.split(feature)
        figures = [figure(measure.values[feature]) if split else "" for measure in measures]
        mark = "★" if feature == table.winner else ""
        rows.append(
            [
                mark,
                words.feature(feature),
                words.split(split) if split else "",
                *figures,
                why_feature(words, table, feature).brief,
            ]
        )
    if len(ranked) < len(table):
        rows.append(["", f"… and {len(table) - len(ranked):,} more", *[""] * (len(measures) + 2)])
    header = ["", "feature", "split", *(measure.title for measure in measures), ""]
    return Grid(
        "", header, rows, range(3, 3 + len(measures)), [place for place, f in enumerate(ranked) if f == table.winner]
    )


def figure_grid(scores: Mapping[str, Score]) -> Grid:
    """Scores side by side, under their titles."""
    names = [name for name in NAMES if any(name in score.figures for score in scores.values())]
    rows = [[NAMES[name], *(figure(score.figures[name]) for score in scores.values())] for name in names]
    rows.append(["rows", *(f"{score.rows:,}" for score in scores.values())])
    return Grid("", ["", *scores], rows, range(1, 1 + len(scores)), {0})


def _confusion_grid(words: Words, label: str, score: Score) -> Grid:
    names, measures = [words.shown(name) for name in score.classes], by_class(score.confusion)
    shown = np.sort(np.argsort(-score.confusion.sum(axis=1), kind="stable")[: 4 * MOST_CLASSES])
    columns = shown if len(names) <= MOST_CLASSES else shown[:0]
    rows = [
        [names[c], *(amount(n) for n in score.confusion[c, columns]), *(figure(m[c]) for m in measures.values())]
        for c in shown
    ]
    header = ["truly ↓  said →" if len(columns) else "class", *(names[c] for c in columns), "precision", "recall", "F1"]
    title = "Confusion matrix" if len(columns) else "The commonest classes" if len(shown) < len(names) else "Each class"
    return Grid(f"{title}, {label} rows", header, rows, range(1, len(header)))


def _residual_grid(label: str, score: Score) -> Grid:
    marks = {"least": 0, "5%": 5, "25%": 25, "median": 50, "75%": 75, "95%": 95, "greatest": 100}
    row = [figure(value) for value in np.percentile(score.residuals, list(marks.values()))]
    return Grid(f"Residuals (truth − prediction), {label} rows", list(marks), [row], range(len(marks)))


def most_telling(scores: Mapping[str, Score]) -> str:
    return next(key for key in ("test", "cv", "oob", "train") if key in scores)


def score_grids(words: Words, scores: Mapping[str, Score]) -> list[Grid]:
    """The figures, and the confusion matrix or residuals of the score that says most about new rows."""
    key = most_telling(scores)
    detail = (
        _residual_grid(LABELS[key], scores[key])
        if words.schema.regression
        else _confusion_grid(words, LABELS[key], scores[key])
    )
    return [figure_grid({LABELS[name]: score for name, score in scores.items()}), detail]


def score_note(model: Model, scores: Mapping[str, Score]) -> str:
    if model.edited:
        note = (
            "This tree was edited by hand, and cross-validation cannot repeat that: it is scored only on held-out rows."
        )
        return note if "test" in scores else f"{note} There are none; hold some out with --test-size before editing."
    if "cv" in scores:
        return (
            "Cross-validation grows a whole tree with these settings in each fold; they have"
            f" {amount(round(scores['cv'].figures['leaves'], 1))} leaves on average."
        )
    return (
        ""
        if len(scores) > 1
        else "A training score flatters the tree. --test-size 0.25 or --cv 5 scores it on rows that it has not seen."
    )


def importance_grid(words: Words, columns: Mapping[str, Floats]) -> Grid:
    stacked = np.array(list(columns.values()))
    order = [feature for feature in np.argsort(-stacked[0], kind="stable").tolist() if stacked[:, feature].any()]
    rows = [
        [
            words.feature(feature),
            *(
                figure(value) if words.schema.regression else f"{round(value, 3) + 0.0:.3f}"
                for value in stacked[:, feature]
            ),
        ]
        for feature in order[:MOST_IMPORTANCES]
    ]
    if len(order) > len(rows):
        rows.append([f"… and {len(order) - len(rows):,} more", *[""] * len(columns)])
    return Grid("Importance", ["feature", *columns], rows, range(1, 1 + len(columns)))


def laid_out(grid: Grid) -> list[str]:
    """The header and the rows, padded into columns."""
    rows = [grid.header, *grid.rows] if grid.header else grid.rows
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(place: int, cell: str) -> str:
        gap = " " * (widths[place] - width(cell))
        return gap + cell if place in grid.numbers else cell + gap

    return ["  ".join(padded(place, cell) for place, cell in enumerate(row)).rstrip() for row in rows]
