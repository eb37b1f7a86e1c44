"""The options that overrule each guess about a file and its columns."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..base.options import NAMES, SWITCH, TEXT, Domain, labelled, one_of, option, whole
from .order_syntax import ORDERS

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
# In place of a column's name: no column has the role, and none is guessed.
NO_COLUMN = "none"
# In place of a query: not even the one that a model was trained through.
NO_QUERY = "none"


def _is_encoding(name: object) -> bool:
    try:
        return isinstance(name, str) and codecs.lookup(name) is not None and isinstance("".encode(name), bytes)
    except (LookupError, ValueError):
        return False


SEPARATOR = Domain(
    "one character, or tab, space, comma, semicolon or bar",
    lambda v: v in (*SEPARATORS, "\\t") or (isinstance(v, str) and len(v) == 1 and v not in '"\r\n'),
    metavar="SEP",
)
ENCODING = Domain("an encoding that Python knows, such as utf-8 or latin-1", _is_encoding, metavar="NAME")
COLUMN = replace(TEXT, words="a column's name", metavar="COLUMN")
CONDITION = Domain(
    "a column and a value, such as part=test", lambda v: isinstance(v, str) and "=" in v, metavar="COLUMN=VALUE"
)


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    sep: str | None = option(
        None, SEPARATOR, "Reading", "The separator: a character, tab or space.", label="Separator", unset="detected"
    )
    encoding: str | None = option(
        None, ENCODING, "Reading", "The text encoding.", label="Text encoding", unset="detected"
    )
    sheet: str | None = option(
        None,
        TEXT,
        "Reading",
        "A workbook's sheet, by name or number from 1; a database's table; or a JSON key.",
        label="Sheet, table or JSON key",
        unset="detected",
    )
    query: str | None = option(
        None,
        replace(TEXT, metavar="SQL"),
        "Reading",
        "Read the result of this SELECT. A file that is no database is the table 'data'.",
        label="SQL query",
        unset="none",
    )
    header: bool | None = option(
        None,
        SWITCH,
        "Reading",
        "Whether the first row holds names.",
        "no-header",
        label="First row holds names",
        unset="detected",
    )
    skip_rows: int | None = option(
        None, whole(0), "Reading", "How many lines stand above the table.", label="Lines to skip", unset="detected"
    )
    keep_rows: bool = option(
        False,
        SWITCH,
        "Reading",
        "Keep rows that look like units, totals or captions.",
        label="Keep totals and captions",
    )
    na_values: tuple[str, ...] = option(
        (), NAMES, "Reading", "More words that stand for a blank.", label="Words for a blank", unset="the usual ones"
    )
    not_na: tuple[str, ...] = option(
        (), NAMES, "Reading", "Words such as NA that are not blanks.", label="Words that are not blank", unset="none"
    )
    keep_case: bool = option(
        False, SWITCH, "Reading", "Keep spellings apart that differ only by case.", label="Keep upper and lower case"
    )
    decimal: str | None = option(
        None,
        labelled({".": "point", ",": "comma"}),
        "Reading",
        "The decimal mark.",
        label="Decimal mark",
        unset="detected",
    )
    dayfirst: bool | None = option(
        None,
        SWITCH,
        "Reading",
        "Whether 03/04 is 3 April or March 4.",
        "monthfirst",
        label="Day before month",
        unset="detected",
    )
    first_year: int | None = option(
        None,
        whole(1, 9900),
        "Reading",
        "The earliest year that two digits stand for: with 1930, 29 is 2029.",
        label="Earliest two-digit year",
    )
    # No option, but a fact about a saved model: it was fitted under the rules of reading of treelab 0.1.0. Wherever
    # a later rule would give its files other rows, names or values, a reader keeps to the first one.
    first_rules: bool = False

    @property
    def sql(self) -> str | None:
        """The query to run, if there is one."""
        return None if self.query is None or self.query.strip() in ("", NO_QUERY) else self.query

    @property
    def separator(self) -> str | None:
        """The character that `sep` stands for."""
        if self.sep is None:
            return None
        return "\t" if self.sep == "\\t" else SEPARATORS.get(self.sep, self.sep)


@dataclass(frozen=True, kw_only=True)
class ColumnOptions:
    target: str | None = option(None, TEXT, "Columns", "The column to predict.", label="Target", unset="guessed")
    task: str | None = option(
        None,
        one_of("classification", "regression"),
        "Columns",
        "Predict a class or a number.",
        label="Task",
        unset="guessed",
    )
    features: tuple[str, ...] = option(
        (), NAMES, "Columns", "Use exactly these columns.", label="Columns to use", unset="all that are usable"
    )
    ignore: tuple[str, ...] = option(
        (), NAMES, "Columns", "Leave these columns out.", label="Columns to leave out", unset="none"
    )
    categorical: tuple[str, ...] = option(
        (), NAMES, "Columns", "Read these columns as categories.", label="Read as categories", unset="detected"
    )
    ordinal: Mapping[str, Sequence[str]] | None = option(
        None,
        ORDERS,
        "Columns",
        "Categories that have an order, such as size=low<mid<high, to be cut like numbers. A ; parts several columns.",
        label="Ordered categories",
        unset="the file's own, if any",
    )
    numeric: tuple[str, ...] = option(
        (),
        NAMES,
        "Columns",
        "Read these columns as numbers, and their words as blanks.",
        label="Read as numbers",
        unset="detected",
    )
    weight: str | None = option(
        None,
        TEXT,
        "Columns",
        "The column that holds each row's weight. Default: the file's own; none turns that off.",
        label="Weight column",
        unset="the file's own, if any",
    )
    exposure: str | None = option(
        None,
        COLUMN,
        "Columns",
        "What the target was counted over, such as years insured. The tree predicts a rate, by Poisson deviance.",
        label="Exposure column",
        unset="none",
    )
    count: str | None = option(
        None,
        COLUMN,
        "Columns",
        "How many cases each row stands for. Default: a tally's weight; none turns that off.",
        label="Count column",
        unset="a tally's, if any",
    )
    group: str | None = option(
        None,
        COLUMN,
        "Columns",
        "Rows that share a value stay together in hold-outs and folds. Default: an identifier that repeats; or none.",
        label="Group column",
        unset="guessed",
    )
    time: str | None = option(
        None,
        COLUMN,
        "Columns",
        "Hold out the latest rows by this, and run folds forward.",
        label="Time column",
        unset="none",
    )
    test_where: str | None = option(
        None,
        CONDITION,
        "Scoring",
        "Hold out the rows where a column has a value, such as part=test. The column is no feature.",
        label="Held-out rows",
        unset="none",
    )
