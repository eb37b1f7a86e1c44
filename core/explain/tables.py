"""Tables of text that the command line, the workbench and the report all show."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.gains import GainTable
from ..base.arrays import Floats
from ..base.errors import counted
from ..base.notes import Naming, Note, Setting, in_python
from ..base.text import amount, figure, printable, width
from ..data.columns import Column
from ..experiment.metrics import NAMES, Score, by_class
from ..experiment.scores import LABELS
from ..experiment.total_cost import TotalCost, pooled
from ..io.role_guesses import Role
from ..io.roles import Roles
from ..models.model import Model
from .costs import constant_answer
from .labels import Words
from .reasons import why_feature

# With more classes than this, the confusion matrix gives way to a row of figures for each of the commonest.
MOST_CLASSES = 12
MOST_CLASS_ROWS = 4 * MOST_CLASSES
MOST_IMPORTANCES = 15
# A column's sample of values: how many categories, and how many characters.
SAMPLE_LEVELS = 4
SAMPLE_LENGTH = 40
WEIGHTED_FIGURES = "Scores, weighted; the rows are true counts"


@dataclass(frozen=True)
class Grid:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    # The columns that align to the right, and the rows that stand out.
    numbers: Collection[int] = ()
    marked: Collection[int] = ()


def kind_words(column: Column) -> str:
    if column.field.ordered:
        return f"{len(column.field.levels):,} in order"
    if column.field.categorical:
        return counted(column.distinct, "category", "categories")
    return column.field.noun


def _sample_values(column: Column) -> str:
    """The first few categories, or the range."""
    field = column.field
    if field.categorical:
        joint = " < " if field.ordered else ", "
        text = joint.join(field.levels[:SAMPLE_LEVELS])
        if len(field.levels) > SAMPLE_LEVELS:
            text += f"{joint}…"
    else:
        text = " to ".join(map(field.show, column.extremes or ()))
    text = printable(text)
    return text[: SAMPLE_LENGTH - 1] + "…" if len(text) > SAMPLE_LENGTH else text


def _use_words(roles: Roles, index: int, naming: Naming) -> str:
    role = roles.by_column[index]
    if role is Role.TARGET:
        return f"target ({roles.why_target})"
    text = " and ".join(each.note.worded(naming) for each in [role, *roles.second_roles(index)])
    return text if role.is_used else f"set aside: {text}"


def column_grid(roles: Roles, naming: Naming = in_python) -> Grid:
    header = ["column", "kind", "blank", "values", "use"]
    rows = [
        [
            printable(column.name),
            kind_words(column),
            f"{column.missing:,}",
            _sample_values(column),
            _use_words(roles, index, naming),
        ]
        for index, column in enumerate(roles.columns)
    ]
    return Grid("", header, rows, numbers={header.index("blank")}, marked={roles.target})


def _more_row(left_out: int, header: Sequence[str]) -> list[str]:
    """The last row of a table of features that is cut short."""
    row = [""] * len(header)
    row[header.index("feature")] = f"… and {left_out:,} more"
    return row


def gain_grid(words: Words, table: GainTable, most: int | None = None) -> Grid:
    measures = list(table.measures.values())
    ranked = table.ranked()[:most]
    leading = ["", "feature", "split"]
    header = [*leading, *(measure.title for measure in measures), ""]
    rows = []
    for feature in ranked:
        split = table.split(feature)
        mark = "★" if feature == table.winner else ""
        brief = words.split(split) if split else ""
        figures = [figure(measure.values[feature]) if split else "" for measure in measures]
        rows.append([mark, words.feature(feature), brief, *figures, why_feature(words, table, feature).brief])
    if len(ranked) < len(table):
        rows.append(_more_row(len(table) - len(ranked), header))
    winners = [place for place, feature in enumerate(ranked) if feature == table.winner]
    return Grid("", header, rows, numbers=range(len(leading), len(leading) + len(measures)), marked=winners)


def _cost_rows(words: Words, costs: Sequence[TotalCost]) -> list[list[str]]:
    return [
        ["total cost", *(amount(cost.total) for cost in costs)],
        [f"cost of {constant_answer(words, pooled(costs))}", *(amount(cost.baseline) for cost in costs)],
    ]


def figure_grid(words: Words, scores: Mapping[str, Score]) -> Grid:
    """Scores side by side, under their titles."""
    names = [name for name in NAMES if any(name in score.figures for score in scores.values())]
    rows = [[NAMES[name], *(figure(score.figures[name]) for score in scores.values())] for name in names]
    if costs := [score.cost for score in scores.values() if score.cost]:
        rows = [*_cost_rows(words, costs), *rows]
    rows.append(["rows", *(f"{score.rows:,}" for score in scores.values())])
    title = WEIGHTED_FIGURES if any(score.weighted for score in scores.values()) else ""
    return Grid(title, ["", *scores], rows, numbers=range(1, 1 + len(scores)), marked={0})


def _confusion_grid(words: Words, label: str, score: Score) -> Grid:
    names = [words.shown(name) for name in score.classes]
    commonest_first = np.argsort(-score.confusion.sum(axis=1), kind="stable")
    true_classes = sorted(commonest_first[:MOST_CLASS_ROWS].tolist())
    if len(names) <= MOST_CLASSES:
        title = "Confusion matrix"
        corner = "truly ↓  said →"
        said_classes = true_classes
    else:
        title = "The commonest classes" if len(true_classes) < len(names) else "Each class"
        corner = "class"
        said_classes = []
    measures = by_class(score.confusion).values()
    rows = []
    for code in true_classes:
        counts = [amount(score.confusion[code, said]) for said in said_classes]
        rows.append([names[code], *counts, *(figure(measure[code]) for measure in measures)])
    header = [corner, *(names[said] for said in said_classes), "precision", "recall", "F1"]
    unit = " (sums of weights)" if score.weighted else ""
    return Grid(f"{title}, {label} rows{unit}", header, rows, numbers=range(1, len(header)))


def _residual_grid(label: str, score: Score) -> Grid:
    marks = {"least": 0, "5%": 5, "25%": 25, "median": 50, "75%": 75, "95%": 95, "greatest": 100}
    residuals, counts = score.residuals, score.residual_counts
    if counts is None:
        values = np.percentile(residuals, list(marks.values()))
    else:
        values = np.percentile(residuals, list(marks.values()), weights=counts, method="inverted_cdf")
    row = [figure(value) for value in values]
    unit = " (not weighted)" if score.weighted else ""
    return Grid(f"Residuals (truth − prediction), {label} rows{unit}", list(marks), [row], numbers=range(len(marks)))


def most_telling(scores: Mapping[str, Score]) -> str:
    """The key of the score that says most about new rows."""
    return next(key for key in ("test", "cv", "oob", "validation", "train") if key in scores)


def score_grids(words: Words, scores: Mapping[str, Score]) -> list[Grid]:
    """The figures, and the confusion matrix or residuals of the score that says most about new rows."""
    key = most_telling(scores)
    if words.schema.regression:
        detail = _residual_grid(LABELS[key], scores[key])
    else:
        detail = _confusion_grid(words, LABELS[key], scores[key])
    return [figure_grid(words, {LABELS[name]: score for name, score in scores.items()}), detail]


def score_note(model: Model, scores: Mapping[str, Score]) -> Note | None:
    """What a reader should know before trusting these scores."""
    method = _method_note(model, scores)
    if "later" not in scores:
        return method
    date = scores["later"].later_by
    rest = "the later rows of other groups" if scores["later"].is_of_other_groups else "the rest"
    later = Note(
        f"The model splits on {date}, and shuffled rows let it see the days that it is scored on. The later score ",
        f"is of one fitted on the earliest four fifths by {date} and scored on {rest}: go by that for a forecast. ",
        Setting("time", date),
        " makes every hold-out and fold run forward.",
        code="scored-later",
    )
    return Note(later, " ", method, code=later.code) if method else later


def _method_note(model: Model, scores: Mapping[str, Score]) -> Note | None:
    if model.edited:
        why = (
            "This tree was edited by hand, and cross-validation cannot repeat that: it is scored only on held-out rows."
        )
        if "test" in scores:
            return Note(why, code="edited-tree")
        remedy = (" There are none; hold some out with ", Setting("test_size"), " before editing.")
        return Note(why, *remedy, code="edited-tree-unscored")
    if "cv" in scores:
        leaves = counted(round(scores["cv"].figures["leaves"], 1), "leaf", "leaves")
        return Note(
            f"Cross-validation grows a whole tree with these settings in each fold; they have {leaves} on average.",
            code="cross-validated",
        )
    if len(scores) > 1:
        return None
    return Note(
        "A training score flatters the tree. ",
        Setting("test_size", 0.25),
        " or ",
        Setting("cv", 5),
        " scores it on rows that it has not seen.",
        code="training-score-only",
    )


def importance_grid(words: Words, columns: Mapping[str, Floats]) -> Grid:
    """The features that matter by any measure, in the order of the first."""

    def shown(importance: float) -> str:
        if words.schema.regression:
            return figure(importance)
        # Adding 0.0 turns −0.0 into 0.0.
        return f"{round(importance, 3) + 0.0:.3f}"

    by_feature = np.column_stack(list(columns.values()))
    ranked = np.argsort(-by_feature[:, 0], kind="stable").tolist()
    ranked = [feature for feature in ranked if by_feature[feature].any()]
    header = ["feature", *columns]
    rows = [[words.feature(feature), *map(shown, by_feature[feature])] for feature in ranked[:MOST_IMPORTANCES]]
    if len(ranked) > len(rows):
        rows.append(_more_row(len(ranked) - len(rows), header))
    return Grid("Importance", header, rows, numbers=range(1, len(header)))


def laid_out(grid: Grid) -> list[str]:
    """The header and the rows, padded into columns."""
    rows = [grid.header, *grid.rows] if grid.header else grid.rows
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(place: int, cell: str) -> str:
        gap = " " * (widths[place] - width(cell))
        return gap + cell if place in grid.numbers else cell + gap

    return ["  ".join(padded(place, cell) for place, cell in enumerate(row)).rstrip() for row in rows]
