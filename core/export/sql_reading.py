"""The part of the SQL that reads a row's cells as treelab would, or else stops the query."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ..data.clock import HOUR, MINUTE, Clock
from ..data.columns import EXACT, ColumnKind
from ..io.inference.blanks_and_levels import GAP_WORDS, blank_words
from ..io.inference.numbers import PLAIN
from ..io.options import ReadOptions
from ..tree.tree import Tree
from .sql_categories import category_clauses
from .sql_cells import DIGITS, Cell
from .sql_literals import category, date, double, name, strings

LEGEND = (
    "-- The first CASE is the model. Below it, x reads each cell as treelab would, whichever type its column has.",
    '-- A cell that it cannot read stops the query. SQLite calls that "integer overflow".',
)
# A float's NaN is a blank, whichever words are.
NOT_A_NUMBER = {"nan", "-nan"}
INFINITIES = ("inf", "-inf", "infinity", "-infinity")
AFTER_EVERY_DATE = "9999-99"


def _blank_clause(cell: Cell, reading: ReadOptions) -> str:
    words = sorted(blank_words(reading) | GAP_WORDS | NOT_A_NUMBER)
    return f"WHEN {cell.text} IS NULL OR {cell.text} IN ({strings(words)}) THEN NULL"


def _number_clauses(cell: Cell, cuts: Collection[float], reading: ReadOptions) -> Iterator[str]:
    value = f"CAST({cell.stored} AS DOUBLE PRECISION)"
    if any(isinstance(cut, int) and abs(cut) >= EXACT for cut in cuts):
        # A float would merge whole numbers this large. SQLite adds to their text exactly, and the others refuse to.
        value = f"{cell.stored} + 0"
    for word in reading.na_values:
        # A blank that is written -999 may come back as -999.0.
        if PLAIN.fullmatch(word) and word[-1].isdigit():
            value = f"NULLIF({value}, {word})"
    refusal = cell.refusal("is not a plain number")
    yield _blank_clause(cell, reading)
    for text, limit in cell.field.limits:
        yield f"WHEN {cell.text} = {category(cell.field, text)} THEN {double(limit)}"
    if cell.field.decimal == ",":
        # Where the comma is the decimal mark, the text 1.234 is over a thousand.
        yield f"WHEN {cell.text} LIKE '%.___' AND NOT {cell.is_not_text} THEN {refusal}"
    yield f"WHEN {cell.is_plain_number} THEN {value}"
    if cuts and all(0 <= cut < 1 for cut in cuts):
        yield f"WHEN {cell.text} = 'true' THEN 1 WHEN {cell.text} = 'false' THEN 0"
    # SQLite casts the text 'inf' to 0.
    yield f"WHEN {cell.text} IN ({strings(INFINITIES)}) THEN COALESCE(NULLIF({value}, 0), {refusal})"
    yield f"ELSE {refusal}"


def _date_clauses(cell: Cell, cuts: Collection[float], reading: ReadOptions) -> Iterator[str]:
    """A date becomes ISO 8601 text in UTC, which sorts as time does."""
    text = cell.text
    has_iso_shape = f"({text} LIKE '____-__-__' OR {text} LIKE '____-__-__ __:__%')"
    has_month = f"SUBSTR({text}, 6, 2) BETWEEN '01' AND '12'"
    has_no_zone = f"LTRIM(SUBSTR({text}, 17), '{DIGITS}:.') = ''"
    yield _blank_clause(cell, reading)
    yield f"WHEN {has_iso_shape} AND {has_month} AND {has_no_zone} THEN SUBSTR({text}, 1, {len(date(0))})"
    yield f"WHEN NOT ({cell.has_date_type}) THEN {cell.text_refusal('is neither a date nor ISO 8601 text in UTC')}"
    # Its text follows the session's time zone and date style, but a comparison does not.
    yield "-- A time with a zone, or in another style, stands as the first of the model's cuts that it does not pass."
    for cut in map(date, sorted(cuts)):
        yield f"WHEN {cell.stored} <= '{cut}+00' THEN '{cut}'"
    yield f"ELSE '{AFTER_EVERY_DATE}'"


def _time_clauses(cell: Cell, reading: ReadOptions) -> Iterator[str]:
    """17:05 or 1:02:03.5 becomes seconds. That is also the text of a time, and of an interval without days."""
    text = cell.text
    # From the first colon on. The engines share no function that finds a character.
    rest = f"LTRIM({text}, '{DIGITS}')"
    first = f"CAST(SUBSTR({text}, 1, LENGTH({text}) - LENGTH({rest})) AS DOUBLE PRECISION)"
    second = f"CAST(SUBSTR({rest}, 2, 2) AS DOUBLE PRECISION)"
    last = f"CAST(SUBSTR({rest}, 5) AS DOUBLE PRECISION)"
    # The text without its digits, such as '::.'.
    marks = text
    for digit in DIGITS:
        marks = f"REPLACE({marks}, '{digit}', '')"
    refusal = cell.refusal("is not a time such as 17:05 or 1:02:03")
    yield _blank_clause(cell, reading)
    yield f"WHEN {text} = {rest} OR {marks} NOT IN (':', '::', ':.', '::.') THEN {refusal}"
    if cell.field.clock is Clock.STOPWATCH:
        # An engine that loads 3:45 as a time takes it for hours and minutes.
        yield f"WHEN {cell.has_time_type} THEN {cell.refusal('must be loaded as text')}"
        yield f"WHEN {rest} LIKE ':__' THEN {first} * {MINUTE} + {second}"
    else:
        yield f"WHEN {rest} LIKE ':__' THEN {first} * {HOUR} + {second} * {MINUTE}"
    yield f"WHEN {rest} LIKE ':__._%' THEN {first} * {MINUTE} + CAST(SUBSTR({rest}, 2) AS DOUBLE PRECISION)"
    yield f"WHEN {rest} LIKE ':__:__%' THEN {first} * {HOUR} + {second} * {MINUTE} + {last}"
    yield f"ELSE {refusal}"


def _value(cell: Cell, cuts: Collection[float], reading: ReadOptions) -> str:
    if cell.field.categorical:
        clauses = list(category_clauses(cell))
    elif cell.field.kind is ColumnKind.DATE:
        clauses = list(_date_clauses(cell, cuts, reading))
    elif cell.field.clock:
        clauses = list(_time_clauses(cell, reading))
    else:
        clauses = list(_number_clauses(cell, cuts, reading))
    if len(clauses) == 1:
        return clauses[0].removeprefix("ELSE ")
    return "\n        ".join(["CASE", *clauses]) + "\n      END"


def _cuts_by_feature(trees: Sequence[Tree]) -> dict[int, set[float]]:
    cuts: dict[int, set[float]] = defaultdict(set)
    for tree in trees:
        for node in tree:
            for split in node.splits:
                if split.is_cut:
                    cuts[split.feature].add(split.threshold)
    return cuts


def read_row(trees: Sequence[Tree], reading: ReadOptions) -> list[str]:
    """The FROM clause that gives the trees' features as x. A tree that is one leaf needs none."""
    fields = trees[0].schema.features
    cells = {feature: Cell(fields[feature]) for feature in sorted({used for tree in trees for used in tree.used})}
    if not cells:
        return []
    cuts = _cuts_by_feature(trees)
    values = [f"{_value(cell, cuts[feature], reading)} AS {name(cell.field.name)}" for feature, cell in cells.items()]
    texts = [f"{cell.as_text} AS {name(cell.field.name)}" for cell in cells.values()]
    return [
        "  FROM (",
        # DISTINCT keeps an engine from copying each reading into every condition that uses it.
        "    SELECT DISTINCT",
        ",\n".join(f"      {value}" for value in values),
        "    FROM (",
        "      SELECT",
        ",\n".join(f"        {text}" for text in texts),
        "    ) AS cell",
        "  ) AS x",
    ]
